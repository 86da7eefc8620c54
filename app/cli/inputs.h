// The options that name a dataset and choose records from it, shared by the subcommands. Main thread only.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "app/cli/command.h"
#include "core/dataset/dataset.h"

namespace rs {

struct Chosen {
  DatasetPtr dataset;
  RecordSet records;
};

struct Inputs {
  std::vector<std::string> paths;
  bool json = false;
  std::optional<std::string> records;
  std::optional<std::string> where;

  /// Declares PATH… and --json.
  void addTo(Command& command, Need need = Need::Required);
  /// Declares the options that `chosenRecords` reads.
  void addSelectionTo(Command& command);

  /// Warns of damage on stderr, and fails if no file holds records. With `lastNeeded`, indexing of a large dataset
  /// stops once it has reached that record.
  [[nodiscard]] Result<DatasetPtr> open(std::uint64_t lastNeeded = UINT64_MAX) const;
  /// Verifies every byte and leaves whatever is wrong to the caller.
  [[nodiscard]] Result<DatasetPtr> openToCheck() const;

  /// All records, unless options narrow them.
  [[nodiscard]] Result<RecordSet> chosenRecords(const Dataset& dataset) const;
  /// As `open`, then `chosenRecords`. `verifyAgain` ignores the index cache.
  [[nodiscard]] Result<Chosen> openChosen(bool verifyAgain = false) const;
};

/// With a slip such as `-o train-*`, the name is that of a shard.
Status refuseToReplaceWithPng(const std::string& path);

}  // namespace rs
