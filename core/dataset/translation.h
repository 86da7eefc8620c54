// How a dataset's records are read, if they are not Examples. Usable on any thread.
#pragma once

#include "core/dataset/dataset.h"

namespace rs {

/// The one that the user chose, or else the one that fits the first records; null for Examples. The first call reads.
TranslatorPtr translatorOf(const Dataset& dataset, const std::stop_token& stop = {});

/// If the files lie in a folder from `Dataset.save`: keeps those of its last run, and sets how they are read.
void noteSavedDataset(FileList& list, const std::stop_token& stop);

/// Makes each run of `frames` records one. A file that is damaged or does not divide evenly stays as it is.
Shard withElements(Shard shard, std::size_t frames);

}  // namespace rs
