#include "core/checks/compare/near_copies.h"

#include <absl/container/flat_hash_set.h>

#include "core/checks/compare/picture_signatures.h"
#include "core/profile/profiler.h"

namespace rs {
namespace {

class SignatureWatcher final : public RecordWatcher {
 public:
  explicit SignatureWatcher(const Readings& readings) : readings_(readings) {}

  [[nodiscard]] std::unique_ptr<RecordWatcher> fork() const override {
    return std::make_unique<SignatureWatcher>(readings_);
  }
  [[nodiscard]] bool accepts(const RecordWatcher& /*other*/) const override { return true; }

  void add(const ScannedRecord& scanned) override {
    const Feature* main = scanned.values.empty() ? nullptr : readings_.mainPicture(*scanned.example);
    const auto value = std::ranges::find_if(
        scanned.values, [&](const ClassifiedValue& each) { return main != nullptr && each.feature->key == main->key; });
    if (value != scanned.values.end()) signatures.add(*value, scanned.id.bits);
  }

  void merge(RecordWatcher& other) override {
    signatures.merge(static_cast<SignatureWatcher&>(other).signatures, [](std::uint64_t owner) { return owner; });
  }

  PictureSignatures signatures;

 private:
  const Readings& readings_;
};

struct Copies {
  RecordBitmap records;
  std::vector<std::string> pairs;
};

}  // namespace

Result<Findings> findNearCopies(const Dataset& dataset, const RecordSet& records, const Readings& readings,
                                const ScanOptions& options) {
  constexpr std::size_t kMaxTwins = 5;
  constexpr std::size_t kNamedPairs = 5;
  const auto watcher = std::make_shared<SignatureWatcher>(readings);
  if (const auto read = profileRecords(dataset, records, readings, options, watcher); !read) return fail(read);
  using Signature = PictureSignatures::Signature;
  const auto splitOfOwner = [&](const Signature* each) {
    return splitOf(dataset.shard(RecordId{each->owner}.file()).file.path);
  };
  std::vector<std::pair<const Signature*, const Signature*>> pairs;
  // Many alike are a scene or a template, and no one picture.
  absl::flat_hash_set<const Signature*> crowded;
  const auto note = [&](std::span<const Signature* const> twins, const Signature& later) {
    const auto across =
        std::ranges::find_if(twins, [&](const Signature* each) { return splitOfOwner(each) != splitOfOwner(&later); });
    pairs.emplace_back(across != twins.end() ? *across : twins[0], &later);
    if (twins.size() == kMaxTwins) crowded.insert(twins.begin(), twins.end());
  };
  watcher->signatures.forEachMatch(
      kMaxTwins, options.stop, [](const Signature&, const Signature&) { return true; }, note);
  Copies leaks;
  Copies repeats;
  for (const auto& [earlier, later] : pairs) {
    if (crowded.contains(earlier)) crowded.insert(later);
    Copies& copies = splitOfOwner(earlier) != splitOfOwner(later) && !crowded.contains(later) ? leaks : repeats;
    const std::array both{dataset.numberOf({earlier->owner}), dataset.numberOf({later->owner})};
    for (const std::uint64_t record : both) copies.records.add(record);
    if (copies.pairs.size() < kNamedPairs) copies.pairs.push_back(fmt::format("{} and {}", both[0], both[1]));
  }
  Findings findings;
  const auto add = [&](const Copies& copies, Finding finding) {
    if (copies.pairs.empty()) return;
    finding.message = fmt::format("{} have the same or nearly the same picture as {}. Pairs: {}{}.",
                                  counted(copies.records.size(), "record"),
                                  finding.rule == Rule::Leak ? "one of another split" : "another",
                                  fmt::join(copies.pairs, "; "), copies.pairs.size() == kNamedPairs ? "; …" : "");
    finding.count = copies.records.size();
    finding.records = copies.records.listed();
    findings.push_back(std::move(finding));
  };
  add(leaks, {.rule = Rule::Leak,
              .severity = Severity::Warning,
              .effect = "A model that learns from one is tested on what it has seen, and scores too well.",
              .fix = "Drop them from one side, as `repair --drop-leaks train` does."});
  add(repeats, {.rule = Rule::Duplicate,
                .effect = "They weigh more in training, and may land on both sides of a split.",
                .fix = "Look at them in the gallery, tag those that should go, and drop them in a repair."});
  if (watcher->signatures.leftOut() > 0) findings.push_back(tooManyPictures(watcher->signatures.leftOut()));
  return findings;
}

Finding tooManyPictures(std::uint64_t leftOut) {
  return {.rule = Rule::NotJudged,
          .severity = Severity::Warning,
          .message = fmt::format("Only the first {} pictures were searched for near copies, and not the last {}.",
                                 grouped(PictureSignatures::kCapacity), grouped(leftOut)),
          .fix = "Take a part of the files at a time."};
}

}  // namespace rs
