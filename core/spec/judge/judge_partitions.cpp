#include <algorithm>
#include <numeric>

#include "core/base/text.h"
#include "core/spec/judge/after_parse.h"

namespace rs {
namespace {

using Ints = std::vector<std::int64_t>;
using PartitionKind = Partition::Kind;

/// Wraps round, as TensorFlow's sums do.
std::int64_t wrappingSum(std::int64_t one, std::int64_t other) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(one) + static_cast<std::uint64_t>(other));
}

std::int64_t totalOf(const Ints& numbers) {
  return std::accumulate(numbers.begin(), numbers.end(), std::int64_t{0}, wrappingSum);
}

/// Why these numbers do not cut `count` items into rows; empty if they do.
std::string partitionFlaw(PartitionKind kind, const Ints& numbers, std::int64_t count) {
  using enum Partition::Kind;
  if (std::ranges::any_of(numbers, [](std::int64_t number) { return number < 0; })) return "has a negative number";
  if (kind != RowLengths && !std::ranges::is_sorted(numbers)) return "is not in ascending order";
  if (kind == RowSplits && numbers.empty()) return "is empty";
  if ((kind == RowSplits || kind == RowStarts) && !numbers.empty() && numbers[0] != 0) return "does not start at 0";
  std::int64_t covered = numbers.empty() ? 0 : numbers.back();
  if (kind == RowLengths) covered = totalOf(numbers);
  if (kind == ValueRowIds) covered = std::ssize(numbers);
  if (kind == RowStarts && !numbers.empty()) covered = std::max(covered, count);
  return covered == count ? "" : fmt::format("accounts for {} where there are {}", covered, count);
}

std::int64_t rowsOf(PartitionKind kind, const Ints& numbers) {
  if (numbers.empty()) return 0;
  if (kind == PartitionKind::ValueRowIds) return std::max<std::int64_t>(0, wrappingSum(std::ranges::max(numbers), 1));
  return std::ssize(numbers) - (kind == PartitionKind::RowSplits ? 1 : 0);
}

/// For a batch or a list, TensorFlow joins the steps into one partition and checks only that.
Ints joinedPartition(PartitionKind kind, const IntSteps& steps, const Ints& counts) {
  Ints joined;
  if (kind == PartitionKind::RowSplits) joined.push_back(0);
  std::int64_t offset = 0;
  for (std::size_t step = 0; step < steps.size(); ++step) {
    for (std::size_t at = kind == PartitionKind::RowSplits ? 1 : 0; at < steps[step].size(); ++at)
      joined.push_back(wrappingSum(steps[step][at], offset));
    if (kind == PartitionKind::ValueRowIds) {
      offset = wrappingSum(offset, rowsOf(kind, steps[step]));
    } else if (kind != PartitionKind::RowLengths && step < counts.size()) {
      offset = wrappingSum(offset, counts[step]);
    }
  }
  return joined;
}

ValueVerdict partitionVerdict(bool fails, std::string cause) {
  return {fails ? Fault::BadPartition : Fault::UncheckedPartition, std::move(cause)};
}

/// The innermost rows are made by a reshape, which fails whether or not the feature is validated.
ValueVerdict judgeUniform(std::int64_t length, bool checked, Ints& counts) {
  ValueVerdict verdict;
  const bool fails = checked && totalOf(counts) % length != 0;
  for (std::int64_t& count : counts) {
    if (count % length != 0)
      verdict.add(partitionVerdict(fails, fmt::format("{} cannot be cut into rows of {}", count, length)));
    count /= length;
  }
  return verdict;
}

ValueVerdict judgeRows(const Partition& partition, const FeatureSpec& feature, bool batched, const IntSteps& steps,
                       Ints& counts) {
  using enum Partition::Kind;
  const PartitionKind kind = partition.kind;
  const bool joins = batched || feature.isList;
  // Offsets are added step by step, which broadcasts a lone number over the steps, and fails on any other misfit.
  const bool offset = kind != RowLengths && kind != ValueRowIds;
  const bool broadcasts = offset && steps.size() == 1 && rowsOf(kind, steps[0]) <= 1;
  const Ints whole =
      joins ? joinedPartition(kind, broadcasts ? IntSteps(counts.size(), steps[0]) : steps, counts) : steps.at(0);
  bool fails = feature.validated && !(kind == RowStarts && whole.empty()) &&
               !partitionFlaw(kind, whole, totalOf(counts)).empty();
  // Row ids are counted, which fails on a negative one in any case.
  fails |= kind == ValueRowIds && !whole.empty() && std::ranges::min(whole) < 0;
  ValueVerdict verdict;
  if (steps.size() != counts.size()) {
    verdict = partitionVerdict(fails || (offset && !broadcasts) || (feature.validated && batched),
                               fmt::format("{} has {}, and the values have {}", quoteName(partition.key),
                                           counted(steps.size(), "step"), counts.size()));
  }
  counts.resize(steps.size());
  for (std::size_t step = 0; step < steps.size(); ++step) {
    const bool nothing = joins && steps[step].empty() && counts[step] == 0;
    if (const std::string flaw = partitionFlaw(kind, steps[step], counts[step]); !flaw.empty() && !nothing) {
      const std::string where = feature.isList ? fmt::format("in step {}, ", step) : "";
      verdict.add(partitionVerdict(fails, fmt::format("{}{} {}", where, quoteName(partition.key), flaw)));
    }
    counts[step] = rowsOf(kind, steps[step]);
  }
  return verdict;
}

ValueVerdict judgeSparse(const FeatureSpec& feature, std::int64_t count,
                         absl::FunctionRef<IntSteps(const std::string&)> stepsOf) {
  ValueVerdict verdict;
  std::optional<std::size_t> first;
  for (const Partition& axis : feature.partitions) {
    const Ints indices = stepsOf(axis.key).at(0);
    first = first.value_or(indices.size());
    if (std::ssize(indices) != count) {
      verdict.add(partitionVerdict(feature.validated || indices.size() != first,
                                   fmt::format("{} has {} for {}", quoteName(axis.key),
                                               counted(indices.size(), "index", "indices"), counted(count, "value"))));
    } else if (indices.size() != first) {
      verdict.add(partitionVerdict(true, "its index features differ in length"));
    }
    const auto outside = std::ranges::find_if(
        indices, [&](std::int64_t index) { return index < 0 || (axis.size >= 0 && index >= axis.size); });
    if (outside != indices.end()) {
      verdict.add(partitionVerdict(
          false, fmt::format("{} has the index {}, which is out of bounds{}", quoteName(axis.key), *outside,
                             axis.size >= 0 ? fmt::format(" for the size {}", axis.size) : "")));
    }
  }
  return verdict;
}

}  // namespace

ValueVerdict judgePartitions(const FeatureSpec& feature, bool batched, Ints counts,
                             absl::FunctionRef<IntSteps(const std::string&)> stepsOf) {
  if (feature.partitions[0].kind == PartitionKind::SparseIndex) return judgeSparse(feature, totalOf(counts), stepsOf);
  ValueVerdict verdict;
  bool dense = true;
  for (auto partition = feature.partitions.rbegin(); partition != feature.partitions.rend(); ++partition) {
    dense &= partition->kind == PartitionKind::Uniform;
    verdict.add(partition->kind == PartitionKind::Uniform
                    ? judgeUniform(partition->size, dense || feature.validated, counts)
                    : judgeRows(*partition, feature, batched, stepsOf(partition->key), counts));
  }
  return verdict;
}

}  // namespace rs
