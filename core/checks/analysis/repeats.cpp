#include "core/checks/analysis/repeats.h"

#include "core/base/text.h"
#include "core/example/fingerprint.h"
#include "core/profile/profile.h"

namespace rs {

Result<Repeats> repeatsAmong(FingerprintSorter& fingerprints, const Dataset& dataset, const std::stop_token& stop) {
  Repeats repeats;
  std::optional<Fingerprint> original;
  const auto see = [&](const Fingerprint& each) {
    if (!original || original->hash != each.hash) {
      original = each;
      return;
    }
    const std::uint64_t record = dataset.numberOf({each.owner});
    repeats.records.add(record);
    if (record < repeats.first)
      std::tie(repeats.first, repeats.original) = std::pair(record, dataset.numberOf({original->owner}));
  };
  return fingerprints.forEach(see, stop).map([&] { return std::move(repeats); });
}

Result<Repeats> findRepeats(const Dataset& dataset, const RecordSet& records, const ScanOptions& options) {
  FingerprintSorter sorter;
  const auto work = [&](Piece& piece) -> Delivery {
    const auto own = std::make_shared<FingerprintSorter>();
    Example example;
    piece.forEach([&](const Record& record) {
      if (record.damage != nullptr) return;
      example.parse(record.payload);
      own->add({fingerprintOf(example), dataset.idOf(record.number).bits});
    });
    return [&sorter, own] { sorter.merge(*own); };
  };
  return scan(dataset, records, work, options).and_then([&] { return repeatsAmong(sorter, dataset, options.stop); });
}

Finding duplicateFinding(std::uint64_t count, RecordSet records, std::uint64_t original, const Profile& profile) {
  return {.rule = Rule::Duplicate,
          .message = fmt::format(
              "The keys and values of an earlier record are repeated in {} of {}. Record {} repeats record {}.",
              grouped(count), counted(profile.records - profile.damaged, "record"), grouped(records.ranges()[0].begin),
              grouped(original)),
          .effect = "They weigh more in training, and may land on both sides of a split.",
          .fix =
              "Unless equal records are natural in this data, look for an input that was written twice. Compare "
              "two splits to see whether they share records.",
          .count = count,
          .records = std::move(records)};
}

}  // namespace rs
