#include "core/dataset/shard_names.h"

#include <absl/strings/numbers.h>

namespace rs {

std::optional<ShardName> ShardName::of(const Path& file) {
  constexpr const char* kNumerals = "0123456789";
  const std::string& path = file.native();
  const std::size_t of = path.rfind("-of-");
  if (of == std::string::npos || of == 0 || path.find('/', of) != std::string::npos) return std::nullopt;
  const std::size_t start = path.find_last_not_of(kNumerals, of - 1) + 1;
  ShardName name{.prefix = path.substr(0, start), .rest = path.substr(of), .width = of - start};
  const std::string total = name.rest.substr(4, name.rest.find_first_not_of(kNumerals, 4) - 4);
  const bool numbered =
      absl::SimpleAtoi(path.substr(start, name.width), &name.number) && absl::SimpleAtoi(total, &name.total);
  return numbered ? std::optional(name) : std::nullopt;
}

Path ShardName::withNumber(std::uint64_t other) const {
  return fmt::format("{}{:0{}}{}", prefix, other, width, rest);
}

void ShardFamilies::add(const Path& file, bool founds) {
  const auto name = ShardName::of(file);
  if (name && (founds || families.contains({name->prefix, name->total})))
    families.try_emplace({name->prefix, name->total}, Family{*name}).first->second.present.add(name->number);
}

std::vector<MissingShards> ShardFamilies::missing() const {
  std::vector<MissingShards> missing;
  for (const auto& [key, family] : families) {
    const ShardName& name = family.name;
    const std::uint64_t first = family.present.contains(name.total) && !family.present.contains(0) ? 1 : 0;
    const RecordSet absent = RecordSet({first, first + name.total}).without(family.present);
    if (!absent.empty()) missing.push_back({name.withNumber(absent.ranges()[0].begin), absent, name.total});
  }
  return missing;
}

}  // namespace rs
