// Looks at remote files a little at a time. These block their caller; usable on any thread.
#pragma once

#include "core/dataset/dataset.h"

namespace rs {

/// One with no file indexed yet, but for those whose indexes are in the cache.
DatasetPtr unreadDataset(FileList list);

/// The file with exactly `records` indexed, or all if it has no more. `shard` may be unread, with only its `file` set.
/// Fails if a request does; a file that is unreadable otherwise is a shard that says so.
Result<Shard> shardUpTo(Shard shard, std::uint64_t records, const std::stop_token& stop);

/// The dataset with a megabyte or a few more of one file indexed, and at least one record if it has any left. After a
/// file that has none, it goes on to a few more.
Result<DatasetPtr> peekFurther(DatasetPtr dataset, std::size_t file, const std::stop_token& stop);

/// The dataset with its files indexed in order until `record` has its true number, or they end. `onProgress` may be
/// unset.
Result<DatasetPtr> peekTo(DatasetPtr dataset, std::uint64_t record, const std::stop_token& stop,
                          const std::function<void(double)>& onProgress = {});

/// Estimates from the records that are indexed; 0 while there are none. The first has two significant digits.
std::uint64_t estimatedRecords(const Dataset& dataset);
std::uint64_t estimatedBytes(const Dataset& dataset, std::uint64_t records);

/// For whoever is about to read `records` in order: remote ones are fetched ahead for as long as the result lives,
/// unless they are only a few here and there. Fails if that is much, and the user is only looking.
Result<std::shared_ptr<void>> announceReads(const Dataset& dataset, const RecordSet& records);

}  // namespace rs
