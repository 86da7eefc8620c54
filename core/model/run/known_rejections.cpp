#include "core/model/run/known_rejections.h"

namespace rs {
namespace {

/// What follows the parse costs a decode to judge, and its errors quote the value.
std::unique_ptr<const ParseSpec> parsingAlone(ParseSpec spec) {
  for (FeatureSpec& feature : spec.features) {
    feature.decoding.reset();
    feature.ops.clear();
    feature.partitions.clear();
  }
  return std::make_unique<const ParseSpec>(std::move(spec));
}

}  // namespace

std::optional<std::string> KnownRejections::Kind::take() {
  constexpr std::size_t kAskedAtFirst = 8;
  constexpr std::size_t kRecordsPerCheck = 512;
  const std::size_t place = records++;
  return place < kAskedAtFirst || place % kRecordsPerCheck == 0 ? std::nullopt : std::optional(message);
}

void KnownRejections::Kind::learn(const std::optional<std::string>& error) {
  const auto isNamed = [&](const std::string& key) { return error->find(key) != std::string::npos; };
  refuted = !error || std::ranges::none_of(keys, isNamed) || (!message.empty() && message != *error);
  message = error.value_or("");
}

KnownRejections::KnownRejections(ParseSpec spec) : spec_(parsingAlone(std::move(spec))), judge_(*spec_) {}

KnownRejections::Kind* KnownRejections::kindOf(Bytes payload) {
  constexpr std::size_t kMaxKinds = 10'000;
  if (spec_->features.empty() || !judge_.judge(payload)) return nullptr;
  std::string faults;
  std::vector<std::string> keys;
  for (std::size_t place = 0; const ParsedEntry& entry : judge_.entries()) {
    const FeatureSpec& feature = spec_->features[place++];
    if (entry.fault == Fault::None) continue;
    // The message about a feature list has the number of the step.
    if (entry.fault > Fault::WrongCount || feature.isList) return nullptr;
    faults += fmt::format("{} {} {} {};", place, static_cast<int>(entry.fault), typeName(entry.type), entry.count);
    keys.push_back(feature.key);
  }
  if (faults.empty() || (kinds_.size() == kMaxKinds && !kinds_.contains(faults))) return nullptr;
  Kind& kind = kinds_.try_emplace(faults, Kind{std::move(keys)}).first->second;
  return kind.refuted ? nullptr : &kind;
}

}  // namespace rs
