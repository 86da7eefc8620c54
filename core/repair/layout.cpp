#include "core/repair/layout.h"

#include <re2/re2.h>

#include "core/dataset/places.h"

namespace rs {
namespace {

/// The parts of a name around its shard number, or around the place for one.
std::pair<std::string, std::string> aroundShardNumber(const std::string& name) {
  static const RE2 kOfTotal(R"((?s)(.*?)[-_.]?\d+-of-\d+(.*))", RE2::Latin1);
  static const RE2 kNumbered(R"((?s)(.*)[-_.]\d+((?:\.[A-Za-z_]+)*))", RE2::Latin1);
  static const RE2 kNamesPart(R"((?is).*(fold|split|class|v|version))", RE2::Latin1);
  static const RE2 kUnnumbered(R"((?is)(.*?)((?:\.gz|\.zz|\.zlib|\.snappy)?))", RE2::Latin1);
  std::pair<std::string, std::string> parts;
  if (!RE2::FullMatch(name, kOfTotal, &parts.first, &parts.second) &&
      (!RE2::FullMatch(name, kNumbered, &parts.first, &parts.second) || RE2::FullMatch(parts.first, kNamesPart)))
    RE2::FullMatch(name, kUnnumbered, &parts.first, &parts.second);
  return parts;
}

}  // namespace

Path commonFolderOf(const Dataset& dataset) {
  std::string common = wholeName(dataset.shard(0).file.path);
  for (const auto& shard : dataset.shards())
    common.erase(std::ranges::mismatch(common, wholeName(shard->file.path)).in1, common.end());
  return common.substr(0, common.rfind('/') + 1);
}

std::vector<CopiedSplit> layOutCopy(const Dataset& dataset, std::size_t shards) {
  const std::size_t start = commonFolderOf(dataset).native().size();
  std::vector<CopiedSplit> splits;
  std::map<std::tuple<Path, std::string, std::string>, std::size_t> places;
  for (std::size_t number = 0; number < dataset.shards().size(); ++number) {
    const Shard& shard = dataset.shard(number);
    if (!shard.holdsRecords() || shard.isStray()) continue;
    // No name of an object in a bucket may lead out of the folder.
    Path name = (Path("/") / wholeName(shard.file.path).substr(start)).lexically_normal().relative_path();
    if (name == "-") name = "records.tfrecord";
    const auto [before, after] = aroundShardNumber(name.filename());
    const auto [place, isNew] = places.try_emplace({name.parent_path(), before, after}, splits.size());
    CopiedSplit& split = isNew ? splits.emplace_back() : splits[place->second];
    split.shards.push_back(number);
    if (shards == 0) split.files.push_back({name, shard.index.compression});
    while (split.files.size() < shards) {
      split.files.push_back({name.parent_path() / fmt::format("{}{}{:05}-of-{:05}{}", before, before.empty() ? "" : "-",
                                                              split.files.size(), shards, after)});
    }
    for (CopiedFile& file : std::span(split.files).first(shard.index.records() > 0 ? shards : 0))
      file.compression = shard.index.compression;
  }
  return splits;
}

}  // namespace rs
