// One value of a record, decoded for all the panes. Making one takes long, so is not for the UI thread; after that it
// is immutable.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>

#include "core/media/codecs/decode.h"
#include "core/media/render/overlays.h"
#include "ui/inspector/outline.h"
#include "ui/widgets/trace.h"

namespace rs {

struct Inspection {
  LoadedRecordPtr record;
  Target target;
  /// What was read: a feature, a step, or one string of either. Unset if the target has no value.
  std::optional<Feature> value;
  /// A sentence, if there is nothing to show.
  QString nothing;
  Reading reading;
  /// The strings or steps of which this is number `item`. With `stacked`, all steps are shown as one matrix.
  std::size_t items = 1;
  std::size_t item = 0;
  bool stacked = false;
  /// Why it did not decode, or what its decoder said of it.
  QString problem;

  /// Null if it is not numbers.
  std::shared_ptr<const Decoded> decoded;
  Overlays overlays;
  Traces traces;
  /// The record's lists of this type and length, this one among them; empty if it is the only one.
  Traces alike;
  /// How many there are, with those that are not drawn.
  std::size_t alikeCount = 0;
  /// Says which curves are left out, if any.
  QString tracesNote;
  QString alikeNote;
  std::optional<Bytes> text;
  std::string unwrapped;

  /// The record's main picture, if this value is too small to fill the pane by itself.
  std::shared_ptr<const Inspection> photo;
  /// The record's token ids, if it has any: this value, or else the first.
  const Feature* tokens = nullptr;
  /// Whether the record's steps can be played.
  bool isEpisode = false;
  /// Whether the value is a number or a word, or goes with the boxes.
  bool isMinor = false;

  [[nodiscard]] bool hasPicture() const;
};

using InspectionPtr = std::shared_ptr<const Inspection>;

inline constexpr std::size_t kMaxCurves = 16;

inline bool isOblong(std::int64_t height, std::int64_t width) {
  return std::max(height, width) / 3 > std::min(height, width);
}

/// `item` is for a target that has several strings or steps, and names none.
InspectionPtr inspect(LoadedRecordPtr record, Target target, std::size_t item, const ClassNaming& naming,
                      const std::stop_token& stop);

/// The key of the record's main picture; else one that holds pictures in other records; else its richest feature.
std::optional<std::string> mostTellingKey(const LoadedRecord& record, std::span<const std::string> pictureKeys);

}  // namespace rs
