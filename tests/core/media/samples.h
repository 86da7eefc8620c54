// Values and records for the media tests.
#pragma once

#include <cmath>
#include <deque>
#include <random>

#include <gmock/gmock.h>

#include "core/media/codecs/decode.h"
#include "core/media/infer/readings.h"
#include "tests/support/builders.h"
#include "tests/support/scratch.h"

namespace rs::test {

using testing::HasSubstr;

inline std::string pictureFile(const std::string& name) {
  return readFile(fixture("media/" + name), 1 << 20).value();
}

template <class Element, class Source>
std::string packed(const std::vector<Source>& values, double scale = 1) {
  std::string bytes;
  for (const Source value : values) appendRaw(bytes, static_cast<Element>(value * scale));
  return bytes;
}

/// A TensorProto up to its values.
inline std::string tensorStart(DType dtype, const Shape& shape) {
  std::string sizes;
  for (const std::int64_t size : shape) sizes += sizedField(2, varintField(1, size));
  return varintField(1, static_cast<int>(dtype)) + sizedField(2, sizes);
}

inline std::string tensorOf(DType dtype, const Shape& shape, Bytes content) {
  return tensorStart(dtype, shape) + sizedField(4, content);
}

/// Coloured discs on a slope, with noise: values from 0 to 255, stored as `geometry` says.
inline std::vector<std::int64_t> scene(const Geometry& geometry, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<std::int64_t> values(geometry.height * geometry.width * geometry.channels);
  const auto paint = [&](auto covers, int slope) {
    for (std::size_t channel = 0; channel < geometry.channels; ++channel) {
      const int level = random() % 180;
      for (std::size_t y = 0; y < geometry.height; ++y) {
        for (std::size_t x = 0; x < geometry.width; ++x) {
          if (!covers(y, x)) continue;
          values[geometry.indexOf(0, y, x, channel)] = level + slope * x / geometry.width + random() % 8;
        }
      }
    }
  };
  paint([](double, double) { return true; }, 60);
  for (int disc = 0; disc < 5; ++disc) {
    const double top = random() % geometry.height;
    const double left = random() % geometry.width;
    paint([&](double y, double x) { return std::hypot(y - top, x - left) < geometry.height / 4.0; }, 0);
  }
  return values;
}

/// A different grey picture for each seed.
inline std::string greyPixels(std::size_t height, std::size_t width, unsigned seed) {
  return packed<std::uint8_t>(scene({.height = height, .width = width}, seed));
}

/// Parsed records that own their bytes.
struct Records {
  std::deque<std::string> payloads;
  std::vector<Example> examples;

  const Example& addPayload(std::string payload) {
    return examples.emplace_back(payloads.emplace_back(std::move(payload)));
  }
  const Example& add(const Features& features) { return addPayload(example(features)); }
  [[nodiscard]] Readings infer() const { return Readings::infer(examples); }
  [[nodiscard]] Reading readLast(const Readings& readings, std::string_view key = "x") const {
    return readings.read(examples.back(), *examples.back().find(key));
  }
};

/// The reading of feature "x" in a dataset of one record.
inline Reading readAlone(const Features& features, std::string_view view = {}) {
  Records records;
  records.add(features);
  return records.readLast(view.empty() ? records.infer() : records.infer().with("x", View::parse(view).value()));
}

}  // namespace rs::test
