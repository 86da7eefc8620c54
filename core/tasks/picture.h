// Saves a record's picture as a PNG.
#pragma once

#include "core/media/render/render.h"
#include "core/tasks/selection.h"

namespace rs {

struct PictureRequest {
  DataRequest data;
  std::uint64_t record = 0;
  /// By default, the record's main picture.
  std::optional<std::string> feature;
  /// Counts steps, or else values, or else frames.
  std::uint64_t index = 0;
  /// Of whichever feature is drawn.
  std::optional<View> view;
  Path output;
};

struct PictureOutcome {
  std::string feature;
  Reading reading;
  /// The values that are black and white.
  DisplayRange range;
  std::vector<std::string> warnings;
};

Result<PictureOutcome> runSavePicture(const PictureRequest& request, const TaskContext& context);

/// With a slip such as `-o train-*`, the name is that of a shard.
Status refuseToReplaceWithPng(const std::string& path);

}  // namespace rs
