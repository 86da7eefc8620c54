#include "core/checks/compare/leaks.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/base/record_bitmap.h"
#include "core/base/text.h"
#include "core/checks/compare/chance_matches.h"
#include "core/checks/compare/near_copies.h"
#include "core/checks/compare/picture_signatures.h"
#include "core/media/infer/key_words.h"

namespace rs {
namespace {

/// A fingerprint's owner. Packed, those of the first dataset sort before those of the second, and by record.
struct Owner {
  static constexpr int kKeyBits = 16;

  static Owner of(const Fingerprint& fingerprint) {
    const std::uint64_t bits = fingerprint.owner;
    return {bits >> 63 != 0, bits << 1 >> (kKeyBits + 1), static_cast<std::uint16_t>(bits)};
  }
  [[nodiscard]] std::uint64_t packed() const { return std::uint64_t{second} << 63 | record << kKeyBits | key; }

  bool second = false;
  std::uint64_t record = 0;
  std::uint16_t key = 0;
};

/// Nothing for a value that many honest records share: a small array, or a blank.
std::optional<std::uint64_t> pictureHash(const ClassifiedValue& value) {
  constexpr std::size_t kMinSize = 64;
  const Reading& reading = value.info->reading;
  const Bytes bytes = reading.kind == Kind::List ? value.feature->run : value.value;
  const bool picture =
      reading.display == Display::Picture || reading.display == Display::Sound || reading.shape.size() > 1;
  if (!picture || bytes.size() < kMinSize) return std::nullopt;
  const Bytes pixels = bytes.substr(value.info->contentOffset.value_or(0));
  constexpr std::size_t kPeriod = 24;
  if (pixels.size() <= kPeriod || pixels.substr(kPeriod) == pixels.substr(0, pixels.size() - kPeriod))
    return std::nullopt;
  return hashOfLong(bytes);
}

/// The first dataset's records that have one hash.
struct Holders {
  std::uint64_t count = 0;
  std::uint64_t first = 0;
  std::uint64_t last = 0;
};

/// Calls `held` once for each hash of the first dataset, and `matched` for each owner of it in the second.
Status forEachMatch(FingerprintSorter& sorter, const std::stop_token& stop,
                    absl::FunctionRef<void(const Holders&)> held,
                    absl::FunctionRef<void(const Holders&, const Owner&)> matched) {
  std::uint64_t hash = 0;
  Holders holders;
  const auto endHash = [&] {
    if (holders.count > 0) held(std::exchange(holders, {}));
  };
  const auto see = [&](const Fingerprint& each) {
    if (std::exchange(hash, each.hash) != each.hash) endHash();
    const Owner owner = Owner::of(each);
    if (owner.second) {
      if (holders.count > 0) matched(holders, owner);
    } else if (holders.count == 0) {
      holders = {1, owner.record, owner.record};
    } else if (std::exchange(holders.last, owner.record) != owner.record) {
      ++holders.count;
    }
  };
  return sorter.forEach(see, stop).map(endHash);
}

/// Records of the second dataset that match the first.
struct Matches {
  void add(std::uint64_t record, std::uint64_t twin) {
    records.add(record);
    earliest = std::min(earliest, {record, twin});
  }

  RecordBitmap records;
  /// The first of them, and what it matches.
  std::pair<std::uint64_t, std::uint64_t> earliest{UINT64_MAX, 0};
};

/// The pairs of the second dataset's first records, one for each.
class FirstPairs {
 public:
  void add(std::uint64_t record, std::uint64_t twin, const std::string* key) {
    if (pairs_.size() == Comparison::kMaxPairs && record > pairs_.rbegin()->first) return;
    pairs_.try_emplace(record, LeakedPair{twin, record, key != nullptr ? std::optional(*key) : std::nullopt});
    if (pairs_.size() > Comparison::kMaxPairs) pairs_.erase(std::prev(pairs_.end()));
  }
  void moveTo(std::vector<LeakedPair>& list) {
    for (auto& [record, pair] : pairs_) list.push_back(std::move(pair));
  }

 private:
  std::map<std::uint64_t, LeakedPair> pairs_;
};

/// The fewest records that must hold a picture for it to be a placeholder, which stands for "no picture". Oversampling
/// also puts a picture in several records, but does so to many pictures alike.
std::uint64_t placeholderThreshold(const std::map<std::uint64_t, std::uint64_t>& picturesByHolders) {
  constexpr std::uint64_t kMinHolders = 5;
  constexpr std::uint64_t kMaxPlaceholders = 3;
  const std::ranges::subrange common(picturesByHolders.lower_bound(kMinHolders), picturesByHolders.end());
  std::uint64_t count = 0;
  for (const auto& [holders, pictures] : common) count += pictures;
  std::uint64_t seen = 0;
  for (const auto& [holders, pictures] : common) {
    seen += pictures;
    if (count > kMaxPlaceholders && seen * 2 >= count) return 10 * holders;
  }
  return kMinHolders;
}

Finding leakFinding(const Matches& matches, const Profile& second, const std::string& what) {
  return {.rule = Rule::Leak,
          .severity = Severity::Warning,
          .message = fmt::format(
              "{} of the second dataset's {} {} the first. Record {} of the second matches record {} of the first.",
              grouped(matches.records.size()), counted(second.records, "record"), what, matches.earliest.first,
              matches.earliest.second),
          .effect = "A model that learns from one is tested on what it has seen, and scores too well.",
          .fix = "Remove repeats before splitting, and split by source, not by record.",
          .count = matches.records.size(),
          .records = matches.records.listed()};
}

Finding placeholderFinding(const std::string& key, const Matches& matches) {
  return {
      .rule = Rule::NotJudged,
      .message = fmt::format("In {} of the second dataset, {} is a value that many records of the first have. It was "
                             "taken for a placeholder, and not judged as a leak.",
                             counted(matches.records.size(), "record"), quoteName(key)),
      .fix = fmt::format("Look at record {} of the second, and make sure that it holds a placeholder.",
                         matches.earliest.first),
      .feature = key,
      .count = matches.records.size(),
      .records = matches.records.listed()};
}

}  // namespace

class LeakFinder::Watcher final : public RecordWatcher {
 public:
  Watcher(const Dataset& dataset, bool second) : dataset_(dataset), second_(second) {}

  [[nodiscard]] std::unique_ptr<RecordWatcher> fork() const override {
    return std::make_unique<Watcher>(dataset_, second_);
  }
  [[nodiscard]] bool accepts(const RecordWatcher& /*other*/) const override { return true; }

  void add(const ScannedRecord& scanned) override {
    for (const Bytes key : scanned.newKeys) {
      if (namesMask(wordsOf(key))) masks_.emplace(key);
    }
    Owner owner{second_, dataset_.numberOf(scanned.id)};
    records.add({scanned.fingerprint, owner.packed()});
    Bytes lastKey;
    for (const ClassifiedValue& value : scanned.values) {
      const Bytes key = value.feature->key;
      const auto hash = masks_.contains(key) ? std::nullopt : pictureHash(value);
      if (!hash) continue;
      // Only the second's keys are named, and it has at most as many as a profile takes.
      if (second_) owner.key = keys.add(key);
      pictures.add({*hash, owner.packed()});
      // Of an episode's frames, the first stands for all.
      if (std::exchange(lastKey, key) != key) signatures.add(value, owner.packed());
    }
  }

  void merge(RecordWatcher& other) override {
    auto& theirs = static_cast<Watcher&>(other);
    records.merge(theirs.records);
    const auto renumbered = [&](std::uint64_t packed) {
      Owner owner = Owner::of({0, packed});
      if (owner.second) owner.key = keys.add(theirs.keys.keys()[owner.key]);
      return owner.packed();
    };
    pictures.merge(theirs.pictures,
                   [&](Fingerprint picture) { return Fingerprint{picture.hash, renumbered(picture.owner)}; });
    signatures.merge(theirs.signatures, renumbered);
  }

  void addRecords(FingerprintSorter& fingerprints) {
    records.merge(fingerprints, [this](Fingerprint each) {
      return Fingerprint{each.hash, Owner{second_, dataset_.numberOf({each.owner})}.packed()};
    });
  }

  FingerprintSorter records;
  FingerprintSorter pictures;
  PictureSignatures signatures;
  /// Numbers the keys of `pictures`.
  KeyTable keys;

 private:
  const Dataset& dataset_;
  bool second_;
  std::set<std::string, std::less<>> masks_;
};

std::shared_ptr<RecordWatcher> LeakFinder::watcher(const Dataset& dataset, bool second) {
  return watchers_[second] = std::make_shared<Watcher>(dataset, second);
}

void LeakFinder::addRecords(FingerprintSorter& fingerprints, bool second) {
  watchers_[second]->addRecords(fingerprints);
}

Status LeakFinder::report(Comparison& comparison, const std::stop_token& stop) {
  Watcher& both = *watchers_[0];
  both.merge(*std::exchange(watchers_[1], nullptr));
  const Profile& first = *comparison.first;
  const Profile& second = *comparison.second;
  std::map<std::uint64_t, std::uint64_t> picturesByHolders;
  Status read = forEachMatch(
      both.pictures, stop, [&](const Holders& holders) { ++picturesByHolders[holders.count]; },
      [](const Holders&, const Owner&) {});
  const std::uint64_t threshold = placeholderThreshold(picturesByHolders);

  std::map<std::string, Matches> samePicture;
  std::map<std::string, Matches> placeholders;
  RecordBitmap paired;
  FirstPairs pairs;
  const auto matchPicture = [&](const Holders& holders, const Owner& owner) {
    const std::string& key = both.keys.keys()[owner.key];
    if (holders.count >= threshold) return placeholders[key].add(owner.record, holders.first);
    samePicture[key].add(owner.record, holders.first);
    paired.add(owner.record);
    pairs.add(owner.record, holders.first, &key);
  };
  if (read) read = forEachMatch(both.pictures, stop, [](const Holders&) {}, matchPicture);

  using Signature = PictureSignatures::Signature;
  std::set<std::string> nearly;
  const auto crosses = [](const Signature& earlier, const Signature& later) {
    return !Owner::of({0, earlier.owner}).second && Owner::of({0, later.owner}).second;
  };
  both.signatures.forEachMatch(
      threshold, stop, crosses, [&](std::span<const Signature* const> twins, const Signature& later) {
        const Owner owner = Owner::of({0, later.owner});
        // Many alike are a scene or a template, and no one picture.
        if (twins.size() >= threshold || std::ranges::count(twins, later.hash, &Signature::hash) > 0) return;
        nearly.insert(both.keys.keys()[owner.key]);
        matchPicture({1, Owner::of({0, twins[0]->owner}).record}, owner);
      });

  Matches sameRecord;
  Repetition repetition;
  bool anyUnpaired = false;
  const auto countRepetition = [&](const Holders& holders) {
    ++repetition.distinct;
    repetition.unique += holders.count == 1 ? 1 : 0;
  };
  const auto matchRecord = [&](const Holders& holders, const Owner& owner) {
    sameRecord.add(owner.record, holders.first);
    anyUnpaired |= !paired.contains(owner.record);
    pairs.add(owner.record, holders.first, nullptr);
  };
  if (read) read = forEachMatch(both.records, stop, countRepetition, matchRecord);
  if (!read) return read;

  pairs.moveTo(comparison.pairs);
  Findings& findings = comparison.findings;
  for (const auto& [key, matches] : samePicture) {
    const std::string what =
        fmt::format("{} the same{} {} as a record of", matches.records.size() == 1 ? "has" : "have",
                    nearly.contains(key) ? ", or nearly the same," : "", quoteName(key));
    findings.emplace_back(leakFinding(matches, second, what)).feature = key;
  }
  if (anyUnpaired) {
    const std::uint64_t count = sameRecord.records.size();
    Finding& finding =
        findings.emplace_back(leakFinding(sameRecord, second, count == 1 ? "is also in" : "are also in"));
    if (chanceExplains(count, second.records - second.damaged, first, repetition)) {
      finding.severity = Severity::Note;
      finding.message += " These records have so few possible values that a random split would share about as many.";
    }
  }
  if (both.signatures.leftOut() > 0) findings.push_back(tooManyPictures(both.signatures.leftOut()));
  for (const auto& [key, matches] : placeholders) findings.push_back(placeholderFinding(key, matches));
  return {};
}

}  // namespace rs
