// Where one input of a model gets its value, and what is done to it on the way. Plain values, usable on any thread.
#pragma once

#include "core/media/infer/readings.h"
#include "core/model/feed/arrays.h"
#include "core/model/graph/port.h"

namespace rs {

struct Binding {
  /// `Record` is the serialized record itself. `Default` leaves the input to the graph's own value.
  enum class Source : std::uint8_t { Unbound, Record, Feature, Constant, Default };

  Port input;
  Source source = Source::Unbound;
  /// The feature's key, or the constant as JSON.
  std::string from;
  std::optional<PixelRange> pixelRange;
  /// Whether 8-bit pixels feed a float input that the graph does not scale, and no range is chosen.
  bool needsPixelRange = false;
  /// Whether the input's first dimension counts records. If not, one record's value fills the whole input.
  bool hasRows = true;
  /// Raw bytes whose shape is only a guess are resized if they have this size, which is the usual one.
  std::size_t usualSize = 0;
  /// "same name", "the only feature that fits"; or why it is unbound. Printable.
  std::string reason;
  /// The features that fit, to offer. Not looked for if there are very many inputs and keys.
  std::vector<std::string> candidates;

  /// How often the row is repeated, to fill an input whose batch size is fixed.
  [[nodiscard]] std::size_t copies() const;
  /// As JSON, the value to offer for an input that nothing feeds and that looks like a setting for training.
  [[nodiscard]] std::optional<std::string> suggestedConstant() const;

  bool operator==(const Binding&) const = default;
};

/// What the model is fed for one record.
struct Fed {
  /// With a first size of 1 if the binding `hasRows`; leave that out to draw it.
  Array value;
  /// "decode tensor uint8 28×28", "cast to float32", "reshape to 28×28×1". Printable.
  std::vector<std::string> steps;
  /// Whether it came from a picture, and whether that was resized.
  bool picture = false;
  bool resized = false;
  /// Whether it came from pixels of 8 bits, or from raw bytes that may be such.
  bool bytePixels = false;
  /// Whether the end of a text was left out.
  bool cut = false;
};

/// Fails, saying why, if the record has no value that fits. Decodes pictures, so not for the UI thread.
Result<Fed> feedOf(const Binding& binding, const Example& example, const Readings& readings);

}  // namespace rs
