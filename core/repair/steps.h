// What a repair is asked to do, as a list. Plain values, usable on any thread.
#pragma once

#include "core/checks/finding.h"

namespace rs {

struct RepairStep {
  /// In the order in which they are applied.
  enum class Kind : std::uint8_t { Keep, DropLeaks, Fix, KeepObjects, Set, Drop, Rename, Shuffle, Shards };

  Kind kind = Kind::Keep;
  /// As it is typed after its option.
  std::string text;

  /// "Drop the key `id`". Printable.
  [[nodiscard]] std::string title() const;
  bool operator==(const RepairStep&) const = default;
};

struct RepairOption {
  const char* name;
  const char* value;
  const char* help;
};

/// In the order of `RepairStep::Kind`.
inline constexpr std::array<RepairOption, 9> kRepairOptions{{
    {"--where", "EXPR", "Keep only the records that match"},
    {"--drop-leaks", "SPLIT|PATH", "Drop the records that are also in this split or dataset"},
    {"--fix", "RULE[:KEY]", "Mend what a rule finds, or else drop those records"},
    {"--keep-objects", "TEST", "Keep only the objects that meet a test, in every list that describes them"},
    {"--set", "KEY=EXPR", "Give a feature new values"},
    {"--drop", "KEY", "Remove a feature"},
    {"--rename", "OLD=NEW", "Give a feature another key"},
    {"--shuffle", "SEED", "Shuffle each split; the same seed gives the same order"},
    {"--shards", "N", "Write each split as this many files of even size"},
}};

/// Mostly keeps the order among steps of one kind.
void sortSteps(std::vector<RepairStep>& steps);
/// The step that answers a finding, if any does.
std::optional<RepairStep> stepFor(const Finding& finding);
/// Whether `--fix` changes a finding's records, where it can, and does not only drop them.
bool hasMend(const Finding& finding);
/// For a shell, with `words` before the steps.
std::string repairCommand(std::vector<std::string> words, std::span<const RepairStep> steps);

}  // namespace rs
