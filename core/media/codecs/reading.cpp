#include "core/media/codecs/reading.h"

#include <fmt/core.h>

namespace rs {

std::string_view certaintyName(Certainty certainty) {
  constexpr std::array<std::string_view, 4> kNames{"guessed", "described", "stated", "chosen"};
  return kNames[static_cast<std::size_t>(certainty)];
}

std::string Reading::summary() const {
  std::string text;
  const auto add = [&](std::string_view word) { text.append(text.empty() ? "" : " ").append(word); };
  if (wrapping != Wrapping::None) add(std::array{"", "base64", "zlib", "gzip"}.at(static_cast<std::size_t>(wrapping)));
  if (!dtype || (kind != Kind::Raw && kind != Kind::List)) add(kindTitle(kind));
  if (!dtype) return text;
  if (!isEncodedPicture(kind) || dtype != DType::UInt8) add(dtypeName(*dtype));
  add(shape.size() == 1 ? fmt::format("[{}]", shape[0]) : shapeText(shape));
  if (layout.axes == Axes::ChannelsFirst && shape.size() > 2) add("chw");
  if (layout.bgr) add("bgr");
  return text;
}

std::optional<Geometry> Reading::geometry() const {
  if (!dtype || dtype == DType::String || isEncodedSound(kind)) return std::nullopt;
  return geometryOf(shape, layout);
}

}  // namespace rs
