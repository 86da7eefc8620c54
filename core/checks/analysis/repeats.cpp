#include "core/checks/analysis/repeats.h"

#include "core/base/text.h"
#include "core/example/fingerprint.h"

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

Finding duplicateFinding(const Repeats& repeats, std::uint64_t sound) {
  return {
      .rule = Rule::Duplicate,
      .message = fmt::format(
          "The keys and values of an earlier record are repeated in {} of {}. Record {} repeats record {}.",
          grouped(repeats.records.size()), counted(sound, "record"), grouped(repeats.first), grouped(repeats.original)),
      .effect = "They weigh more in training, and may land on both sides of a split.",
      .fix =
          "Unless equal records are natural in this data, look for an input that was written twice. Compare "
          "two splits to see whether they share records.",
      .count = repeats.records.size(),
      .records = repeats.records.listed()};
}

}  // namespace rs
