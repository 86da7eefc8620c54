#include "core/compare/compare.h"

#include <cmath>

#include "core/base/text.h"
#include "core/compare/drift.h"
#include "core/diagnose/survey.h"
#include "core/media/key_words.h"

namespace rs {
namespace {

constexpr std::string_view kSameRecord = "record";
constexpr std::string_view kSamePicture = "picture";
constexpr std::string_view kOnlySameRecord = "record, with no picture";

struct Print {
  std::uint64_t hash = 0;
  std::uint64_t record = 0;

  auto operator<=>(const Print&) const = default;
};

/// Nothing for a value that many honest records share: a small array, or a blank.
std::optional<std::uint64_t> pictureHash(const StudiedBytes& value) {
  constexpr std::size_t kSmallest = 64;
  const Reading& reading = value.studied->reading;
  const Bytes bytes = reading.kind == Kind::List ? value.feature->run : value.value;
  const bool picture =
      reading.display == Display::Picture || reading.display == Display::Sound || reading.shape.size() > 1;
  if (!picture || bytes.size() < kSmallest) return std::nullopt;
  const Bytes pixels = bytes.substr(value.studied->contentOffset.value_or(0));
  constexpr std::size_t kPeriod = 24;
  if (pixels.size() <= kPeriod || pixels.substr(kPeriod) == pixels.substr(0, pixels.size() - kPeriod))
    return std::nullopt;
  return hashOfLong(bytes);
}

/// The first dataset's hashes: of its records, and of its pictures. Sorted once it has been scanned.
struct Prints {
  static constexpr std::size_t kMost = 12'000'000;

  std::vector<Print> records;
  std::vector<Print> pictures;
  /// The first record that found no room.
  std::optional<std::uint64_t> leftOutFrom;
};

class PrintTaker final : public PieceWatcher {
 public:
  explicit PrintTaker(Prints& all) : all_(all) {}

  void meet(Bytes /*key*/) override {}

  void see(const ScannedRecord& scanned) override {
    own_.records.push_back({scanned.hash, scanned.record.number});
    for (const StudiedBytes& value : scanned.studied) {
      if (const auto hash = pictureHash(value)) own_.pictures.push_back({*hash, scanned.record.number});
    }
  }

  void merge(std::size_t /*fileGroup*/) override {
    if (own_.records.empty() || all_.leftOutFrom) return;
    if (all_.records.size() + all_.pictures.size() > Prints::kMost) {
      all_.leftOutFrom = own_.records[0].record;
      return;
    }
    all_.records.insert(all_.records.end(), own_.records.begin(), own_.records.end());
    all_.pictures.insert(all_.pictures.end(), own_.pictures.begin(), own_.pictures.end());
  }

 private:
  Prints& all_;
  Prints own_;
};

struct Leaks {
  Flags flags;
  std::vector<LeakedPair> pairs;
};

class LeakFinder final : public PieceWatcher {
 public:
  LeakFinder(const Prints& prints, Leaks& all) : prints_(prints), all_(all) {}

  void meet(Bytes key) override {
    if (namesMask(wordsOf(key))) masks_.emplace(key);
  }

  void see(const ScannedRecord& scanned) override {
    // A picture that more records than this have stands for "no picture".
    constexpr std::size_t kMostTwins = 4;
    const std::uint64_t record = scanned.record.number;
    bool paired = false;
    for (const StudiedBytes& value : scanned.studied) {
      const Bytes key = value.feature->key;
      const auto hash = masks_.contains(key) ? std::nullopt : pictureHash(value);
      const auto twins = hash ? twinsOf(prints_.pictures, *hash) : std::span<const Print>();
      if (twins.empty() || twins.size() > kMostTwins) continue;
      raise(kSamePicture, key, record, twins[0].record);
      if (!std::exchange(paired, true)) own_.pairs.push_back({twins[0].record, record, std::string(key)});
    }
    const auto twins = twinsOf(prints_.records, scanned.hash);
    if (twins.empty()) return;
    raise(kSameRecord, "", record, twins[0].record);
    if (paired) return;
    raise(kOnlySameRecord, "", record, twins[0].record);
    own_.pairs.push_back({twins[0].record, record});
  }

  void merge(std::size_t fileGroup) override {
    all_.flags.merge(own_.flags, fileGroup);
    own_.pairs.resize(std::min(own_.pairs.size(), Comparison::kMostPairs - all_.pairs.size()));
    std::ranges::move(own_.pairs, std::back_inserter(all_.pairs));
  }

 private:
  static std::span<const Print> twinsOf(const std::vector<Print>& prints, std::uint64_t hash) {
    return std::ranges::equal_range(prints, hash, {}, &Print::hash);
  }

  void raise(std::string_view fault, Bytes key, std::uint64_t record, std::uint64_t twin) {
    own_.flags.raise(fault, key, record, [twin] { return fmt::format("record {} of the first", twin); });
  }

  const Prints& prints_;
  Leaks& all_;
  Leaks own_;
  std::set<std::string, std::less<>> masks_;
};

/// How many of the second dataset's records an honest split would have in common with the first. It goes by how often
/// the first repeats itself, and by how few different records its features can make.
double naturalRepeats(const Prints& prints, const Profile& first, const Profile& second) {
  const std::vector<Print>& records = prints.records;
  double twinned = 0;
  for (std::size_t at = 0; at < records.size(); ++at) {
    const bool twin = (at > 0 && records[at - 1].hash == records[at].hash) ||
                      (at + 1 < records.size() && records[at + 1].hash == records[at].hash);
    twinned += twin ? 1 : 0;
  }
  double alike = first.features.empty() ? 0 : 1;
  for (const FeatureProfile& feature : first.features) {
    const auto count = static_cast<double>(feature.values.count);
    // The chance that two values are equal, less that of picking the same one twice.
    if (count > 1 && feature.present == first.examples)
      alike *= std::max(0.0, (feature.values.collision * count - 1) / (count - 1));
  }
  const auto size = static_cast<double>(std::max<std::size_t>(records.size(), 1));
  const bool onlyScalars = std::ranges::all_of(first.features, [&](const FeatureProfile& each) {
    return each.recordLengths().most <= 1 && each.present == first.examples;
  });
  return static_cast<double>(second.records) *
         std::max(twinned / size, onlyScalars && size > 1 ? std::min(1.0, alike * size) : 0);
}

void addLeakFindings(const Prints& prints, const Leaks& leaks, Comparison& comparison) {
  const auto add = [&](const Offenders& odd, const std::string& what) -> Finding& {
    return comparison.findings.emplace_back(Finding{
        .rule = "leak",
        .severity = Severity::Warning,
        .message = fmt::format("{} of the second dataset's {} {} the first. Record {} of the second matches {}.",
                               grouped(odd.tally.count), counted(comparison.second->records, "record"), what,
                               odd.records.ranges().front().begin, odd.detail),
        .effect = "A model that learns from one is tested on what it has seen, and scores too well.",
        .fix = "Remove repeats before splitting, and split by source, not by record.",
        .count = odd.tally.count,
        .records = odd.records});
  };
  for (const auto& [key, odd] : leaks.flags.of(kSamePicture))
    add(odd, fmt::format("{} the same {} as a record of", odd.tally.count == 1 ? "has" : "have", ticked(key))).feature =
        key;
  comparison.pairs = leaks.pairs;
  if (leaks.flags.of(kOnlySameRecord, "").tally.count > 0) {
    const Offenders& same = leaks.flags.of(kSameRecord, "");
    const double natural = naturalRepeats(prints, *comparison.first, *comparison.second);
    Finding& finding = add(same, same.tally.count == 1 ? "is also in" : "are also in");
    if (static_cast<double>(same.tally.count) <= natural + 4 * std::sqrt(natural)) {
      finding.severity = Severity::Note;
      finding.message += " Equal records are natural in this data, and a random split would share about as many.";
    }
  }
  if (prints.leftOutFrom) {
    comparison.findings.push_back(
        {.rule = "leak",
         .message =
             fmt::format("To bound memory, leaks were looked for only from the first dataset's records before {}.",
                         grouped(*prints.leftOutFrom)),
         .fix = "Name the smaller dataset first."});
  }
}

Result<ProfilePtr> profileOfSide(const ComparedSide& side, const ScanOptions& options, double from, double share,
                                 decltype(ProfileOptions::watch) watch) {
  ScanOptions scanning = options;
  if (options.onProgress) scanning.onProgress = [&](double done) { options.onProgress(from + done * share); };
  auto profile = profileRecords(side.dataset, side.records, {scanning, side.readings, std::move(watch)});
  if (!profile) return fail(profile);
  if (options.stop.stop_requested()) return fail("stopped before every record was compared");
  if (profile->records == profile->damaged)
    return fail("{} has no undamaged record to compare", fmt::join(side.dataset.fileList().names, ", "));
  return std::make_shared<const Profile>(std::move(*profile));
}

}  // namespace

Result<Comparison> compareDatasets(const ComparedSide& first, const ComparedSide& second, const ScanOptions& options) {
  const double share =
      static_cast<double>(first.records.size()) / static_cast<double>(first.records.size() + second.records.size() + 1);
  Prints prints;
  prints.records.reserve(std::min<std::uint64_t>(first.records.size(), Prints::kMost + Prints::kMost / 8));
  const auto before = profileOfSide(first, options, 0, share, [&] { return std::make_unique<PrintTaker>(prints); });
  if (!before) return fail(before);
  std::ranges::sort(prints.records);
  std::ranges::sort(prints.pictures);
  prints.pictures.erase(std::ranges::unique(prints.pictures).begin(), prints.pictures.end());

  Leaks leaks;
  const auto after =
      profileOfSide(second, options, share, 1 - share, [&] { return std::make_unique<LeakFinder>(prints, leaks); });
  if (!after) return fail(after);
  Comparison comparison{*before, *after};
  addLeakFindings(prints, leaks, comparison);
  std::ranges::move(driftFindings(**before, **after), std::back_inserter(comparison.findings));
  sortBySeverity(comparison.findings);
  return comparison;
}

}  // namespace rs
