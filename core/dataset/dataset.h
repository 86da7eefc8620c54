// Several files as one run of numbered records. Immutable, so usable on any thread; indexing and growth make new ones.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/dataset/file_list.h"
#include "core/dataset/record_id.h"
#include "core/records/file_index.h"

namespace rs {

struct Shard {
  ListedFile file;
  FileIndex index;
  /// Why the file could not be read; empty if it could.
  std::string problem;
  /// The mapping that was indexed, if it is kept for the first scan.
  FilePtr mapping;
  /// Set if each record is several frames. The marks of `index` then only lie near their records.
  std::shared_ptr<const RecordLayout> frames;

  [[nodiscard]] bool holdsRecords() const { return problem.empty() && !index.foreign; }
  /// A file that lay in the folder and is neither records nor named like them.
  [[nodiscard]] bool isStray() const { return !file.expected && (index.foreign || index.version.size == 0); }
  /// After reading the file: false if it was cut or rewritten meanwhile. An open file keeps its content if it is
  /// deleted or replaced.
  [[nodiscard]] bool stillHolds() const;
};

class Dataset {
 public:
  /// `shards` are the first of `list`'s files. While they are indexed, only the last of them is partly so; in a look at
  /// remote files, any may be.
  Dataset(std::shared_ptr<const FileList> list, std::vector<std::shared_ptr<const Shard>> shards, double progress = 1);

  [[nodiscard]] const FileList& fileList() const { return *list_; }
  [[nodiscard]] const std::shared_ptr<const FileList>& sharedFileList() const { return list_; }
  [[nodiscard]] const std::vector<std::shared_ptr<const Shard>>& shards() const { return shards_; }
  [[nodiscard]] const Shard& shard(std::size_t number) const { return *shards_[number]; }

  /// False while indexing goes on, or if it was stopped. Numbers already given do not change as it goes on.
  [[nodiscard]] bool complete() const { return countedShards_ == list_->files.size(); }
  /// How many files are indexed to their end, counting from the first.
  [[nodiscard]] std::size_t countedShards() const { return countedShards_; }
  /// The records from here on come after a file that is not counted, so their numbers are not the true ones.
  [[nodiscard]] std::uint64_t numberedRecords() const {
    return firstRecords_[std::min(countedShards_ + 1, shards_.size())];
  }
  /// Its number; or, if that is not known, the number of its file and its number in that: "512:3".
  [[nodiscard]] std::string labelOf(std::uint64_t record) const;
  /// The share of bytes indexed, from 0 to 1.
  [[nodiscard]] double progress() const { return progress_; }

  [[nodiscard]] std::uint64_t recordCount() const { return firstRecords_.back(); }
  [[nodiscard]] RecordSet allRecords() const { return RecordSet({0, recordCount()}); }
  [[nodiscard]] Range recordsOf(std::size_t shard) const { return {firstRecords_[shard], firstRecords_[shard + 1]}; }
  /// `record` must exist.
  [[nodiscard]] std::size_t shardOf(std::uint64_t record) const;
  [[nodiscard]] RecordId idOf(std::uint64_t record) const;
  [[nodiscard]] std::uint64_t numberOf(RecordId id) const { return firstRecords_[id.file()] + id.numberInFile(); }
  /// From a set of the bits of ids.
  [[nodiscard]] RecordSet numbersOf(const RecordSet& ids) const;
  /// Fails, saying how many there are, if there is no such record.
  [[nodiscard]] Status requireRecord(std::uint64_t record) const;

  static constexpr std::uint64_t kChunkBytes = 8 << 20;
  /// Runs of about `bytes` that cover every record. Each lies in one file and is cheap to start reading.
  [[nodiscard]] std::vector<Range> chunks(std::uint64_t bytes = kChunkBytes) const;

 private:
  std::shared_ptr<const FileList> list_;
  std::vector<std::shared_ptr<const Shard>> shards_;
  std::vector<std::uint64_t> firstRecords_;
  std::size_t countedShards_ = 0;
  double progress_;
};

using DatasetPtr = std::shared_ptr<const Dataset>;

/// The splits, as `splitOf` names them, of the files that hold these records. "train" comes first.
std::vector<std::string> splitsOf(const Dataset& dataset, const RecordSet& records);
RecordSet recordsOfSplit(const Dataset& dataset, std::string_view split);

/// Fails if `path` is one of the dataset's files, under any name, or an address.
Status refuseInput(const Dataset& dataset, const Path& path);

}  // namespace rs
