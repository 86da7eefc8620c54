// Infers a dataset's readings from records all over it. Reads files, so not for the UI thread.
#pragma once

#include <span>
#include <stop_token>
#include <string>

#include "core/media/infer/readings.h"

namespace rs {

class Dataset;

/// Uses a few of the records indexed so far, and a features.json beside the files if there is one.
/// With `only`, learns about those keys alone.
Readings inferReadings(const Dataset& dataset, std::span<const std::string> only = {},
                       const std::stop_token& stop = {});

}  // namespace rs
