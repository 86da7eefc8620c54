#include "core/media/infer/dtype_guess.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <cmath>
#include <numeric>
#include <set>

namespace rs {
namespace {

/// The elements of `size` bytes that are not zero, from stretches spread over each value. Zeros fit every type.
std::vector<std::uint64_t> nonzeroElements(std::span<const Bytes> values, std::size_t size, std::size_t budget) {
  constexpr std::size_t kStretch = 96;
  std::vector<std::uint64_t> elements;
  const std::size_t stretches = std::max<std::size_t>(1, budget / values.size() / kStretch);
  for (const Bytes value : values) {
    const std::size_t step = std::max(kStretch, value.size() / stretches / 8 * 8 | 8);
    for (std::size_t start = 0; start < value.size(); start += step) {
      for (std::size_t at = start; at + size <= std::min(start + kStretch, value.size()); at += size) {
        std::uint64_t element = 0;
        std::memcpy(&element, &value[at], size);
        if (element != 0) elements.push_back(element);
      }
    }
  }
  return elements;
}

using Elements = std::span<const std::uint64_t>;

template <class Test>
double shareOf(Elements elements, Test test) {
  return elements.empty() ? 0 : static_cast<double>(std::ranges::count_if(elements, test)) / elements.size();
}

std::uint8_t byteOf(std::uint64_t element, std::size_t lane) {
  return element >> lane * 8;
}

/// Whether two bytes of the elements are distributed unlike each other. If they are alike, the elements are narrower.
bool lanesDiffer(Elements elements, std::size_t first, std::size_t second) {
  std::array<double, 17> surplus{};
  const auto binOf = [](std::uint8_t byte) { return byte == 0 ? 16 : byte >> 4; };
  for (const std::uint64_t element : elements) {
    surplus[binOf(byteOf(element, first))] += 1;
    surplus[binOf(byteOf(element, second))] -= 1;
  }
  const auto count = static_cast<double>(elements.size());
  const double distance =
      std::accumulate(surplus.begin(), surplus.end(), 0.0, [](double sum, double bin) { return sum + std::abs(bin); });
  return count > 0 && distance / 2 / count > std::min(0.8, 0.35 + 2 / std::sqrt(count));
}

/// Measurements have moderate sizes; random bits have any. The usual NaN, infinities and -0 count as moderate.
template <class Float, class Bits>
bool isModerate(Bits bits) {
  const Float size = std::abs(std::bit_cast<Float>(bits));
  return (size > 1e-15 && size < 1e12) || size == 0 || std::isinf(size) ||
         std::bit_cast<Bits>(size) == std::bit_cast<Bits>(std::numeric_limits<Float>::quiet_NaN());
}

constexpr double kNearlyAll = 0.92;
constexpr std::size_t kMinFloats = 8;

bool areFloat32(Elements elements) {
  return elements.size() >= kMinFloats && shareOf(elements, isModerate<float, std::uint32_t>) > kNearlyAll &&
         lanesDiffer(elements, 3, 1);
}

bool areFloat64(Elements elements) {
  if (elements.size() < kMinFloats || !lanesDiffer(elements, 7, 3)) return false;
  // Two float32 side by side make a moderate float64 too, but then the low half is a moderate float32.
  const double pairs = shareOf(elements, [](std::uint32_t low) { return low << 1 != 0 && isModerate<float>(low); });
  const double blanks = shareOf(elements, [](std::uint32_t low) { return low == 0; });
  return shareOf(elements, isModerate<double, std::uint64_t>) > kNearlyAll &&
         (blanks == 1 || pairs < 0.8 * (1 - blanks));
}

template <class Integer>
bool areSmall(Elements elements, std::int64_t bound) {
  return shareOf(elements, [&](Integer value) { return value > -bound && value < bound; }) > 0.995 &&
         lanesDiffer(elements, 0, sizeof(Integer) / 2);
}

/// How much neighbouring elements differ, on average, when read by `value`.
template <class Value>
double unevenness(Elements elements, Value value) {
  double sum = 0;
  for (std::size_t i = 1; i < elements.size(); ++i) sum += std::abs(value(elements[i]) - value(elements[i - 1]));
  return sum / static_cast<double>(elements.size());
}

bool areTwoBytesWide(Elements elements) {
  if (lanesDiffer(elements, 0, 1)) return true;
  if (elements.size() < 64) return false;
  const auto lane = [&](std::size_t number) {
    return unevenness(elements, [&](std::uint64_t each) { return byteOf(each, number); });
  };
  const double highAsSigned = unevenness(elements, [](std::int16_t each) { return each >> 8; });
  const auto middling = [&](std::size_t number) {
    return shareOf(elements,
                   [&](std::uint64_t each) { return byteOf(each, number) >= 64 && byteOf(each, number) < 192; });
  };
  const double chance = 2 / std::sqrt(elements.size());
  // The strokes of a handwritten digit vary as much as noise does, but are often pure black or white.
  const double saturated = shareOf(elements, [](std::uint8_t low) { return low == 0 || low >= 250; });
  const bool lowIsNoise = lane(0) > 70 && saturated < 0.12 && std::abs(middling(0) - 0.5) < 0.03 + chance;
  if (lowIsNoise &&
      (lane(0) > 1.6 * std::min(lane(1), highAsSigned) || std::abs(middling(0) - middling(1)) > 0.1 + chance))
    return true;
  // Eight bits scaled to sixteen are multiplied by 257.
  std::bitset<256> levels;
  for (const std::uint64_t each : elements) levels.set(byteOf(each, 0));
  return levels.count() >= 32 && shareOf(elements, [](std::uint16_t each) { return each % 257 == 0; }) == 1;
}

/// Whether the elements are four channels of `bits` each, of which only the last is mostly opaque or clear.
bool endInAlpha(Elements elements, int bits) {
  const std::uint64_t full = (std::uint64_t{1} << bits) - 1;
  const auto extreme = [&](int channel) {
    return shareOf(elements, [&](std::uint64_t each) {
      const std::uint64_t value = each >> channel * bits & full;
      return value == 0 || value >= full - full / 256;
    });
  };
  return extreme(3) > 0.8 && extreme(1) < extreme(3) - 0.3;
}

DTypeGuess twoByteGuess(Elements elements) {
  const auto sizesWithin = [&](std::uint16_t low, std::uint16_t high) {
    return shareOf(elements, [&](std::uint16_t each) { return (each & 0x7FFF) >= low && (each & 0x7FFF) <= high; });
  };
  // The bounds are bit patterns: as float16, 0x1400 is 0.001, 0x3C00 is 1 and 0x5C00 is 256.
  if (sizesWithin(0x3800, 0x43FF) > 0.98 && sizesWithin(0x3D00, 0x43FF) > 0.8)
    return {DType::BFloat16, "the bytes make moderate bfloat16 values"};
  const double negative = shareOf(elements, [](std::uint16_t each) { return each >= 0x8000; });
  const bool upToOne = sizesWithin(0, 0x3C00) == 1 && sizesWithin(0x3000, 0x3C00) > 0.3;
  const bool whole = shareOf(elements, [](std::uint16_t each) { return each >= 0x3C00 && each % 8 == 0; }) == 1;
  const bool mirrored = negative > 0.01 && sizesWithin(0x2800, 0x5C00) > 0.7 && sizesWithin(0, 0x6400) == 1;
  if (sizesWithin(0x1400, 0x5C00) > 0.95 && (upToOne || whole || mirrored))
    return {DType::Float16, "the bytes make moderate float16 values"};
  const bool isSigned = unevenness(elements, [](std::int16_t each) { return each; }) <
                        0.7 * unevenness(elements, [](std::uint16_t each) { return each; });
  return {isSigned ? DType::Int16 : DType::UInt16, "the bytes go in pairs, low then high"};
}

}  // namespace

std::optional<DTypeGuess> guessDType(std::span<const Bytes> values, std::size_t budget) {
  if (values.empty() || nonzeroElements(values, 1, budget).empty()) return std::nullopt;
  const auto elementsOf = [&](std::size_t size) {
    // A stray value of another length does not rule a width out.
    std::vector<Bytes> fitting;
    std::ranges::copy_if(values, std::back_inserter(fitting), [&](Bytes value) { return value.size() % size == 0; });
    return fitting.size() * 4 >= values.size() * 3 ? nonzeroElements(fitting, size, budget)
                                                   : std::vector<std::uint64_t>();
  };
  const auto eights = elementsOf(8);
  if (areSmall<std::int64_t>(eights, std::int64_t{1} << 31))
    return {{DType::Int64, "the bytes make small int64 values"}};
  if (areFloat64(eights)) return {{DType::Float64, "the bytes make moderate float64 values"}};
  const auto fours = elementsOf(4);
  if (areFloat32(fours)) return {{DType::Float32, "the bytes make moderate float32 values"}};
  if (areSmall<std::int32_t>(fours, 1 << 20)) return {{DType::Int32, "the bytes make small int32 values"}};
  if (endInAlpha(fours, 8)) return DTypeGuess{};
  if (endInAlpha(eights, 16)) return {{DType::UInt16, "every fourth pair of bytes is an opacity"}};
  const auto twos = elementsOf(2);
  if (twos.size() >= 32 && areTwoBytesWide(twos)) return twoByteGuess(twos);
  return DTypeGuess{};
}

std::vector<DType> alternativesTo(DType guess, std::span<const Bytes> values, std::size_t budget) {
  std::set<DType> others;
  const auto elements = nonzeroElements(values, dtypeSize(guess), budget);
  if (guess == DType::UInt16 || guess == DType::Int16) {
    // As float16, these bit patterns run from 0.001 to 65,504, and the next are not finite.
    const auto size = [](std::uint16_t each) { return each & 0x7FFF; };
    if (shareOf(elements, [&](std::uint16_t each) { return size(each) >= 0x1400 && size(each) < 0x7C00; }) > 0.9 &&
        shareOf(elements, [&](std::uint16_t each) { return size(each) >= 0x7C00; }) < 0.002)
      others.insert(DType::Float16);
  }
  // Every moderate bfloat16 is a moderate float16 too.
  if (guess == DType::BFloat16) others.insert(DType::Float16);
  if (guess == DType::UInt8 &&
      unevenness(elements, [](std::int8_t each) { return each; }) <
          0.5 * unevenness(elements, [](std::uint8_t each) { return each; }) &&
      shareOf(elements, [](std::uint8_t each) { return each >= 250; }) < 0.1)
    others.insert(DType::Int8);
  // The two halves of the dataset may have been written with different dtypes.
  constexpr std::size_t kMinInHalf = 4;
  for (const auto half : {values.first(values.size() / 2), values.subspan(values.size() / 2)}) {
    const auto own = half.size() >= kMinInHalf ? guessDType(half, budget) : std::nullopt;
    if (own && own->dtype != guess) others.insert(own->dtype);
  }
  return {others.begin(), others.end()};
}

}  // namespace rs
