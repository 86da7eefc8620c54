#include "core/checks/compare/picture_signatures.h"

#include <bit>
#include <numeric>
#include <set>

#include "core/media/codecs/decode.h"
#include "core/media/infer/key_words.h"
#include "core/media/infer/readings.h"
#include "core/media/render/render.h"

namespace rs {
namespace {

using Signature = PictureSignatures::Signature;
constexpr std::size_t kCells = PictureSignatures::kSide * PictureSignatures::kSide;

/// Each cell is the mean over its exact area, so that the size of the picture does not show.
void sampleCells(const Bitmap& bitmap, Signature& signature) {
  constexpr std::size_t kSide = PictureSignatures::kSide;
  std::array<std::uint64_t, 48> colours{};
  const std::uint64_t area = bitmap.width * bitmap.height;
  for (std::size_t cell = 0; cell < kCells; ++cell) {
    // In sixteenths of a pixel.
    const std::size_t top = cell / kSide * bitmap.height;
    const std::size_t left = cell % kSide * bitmap.width;
    const auto overlap = [](std::size_t pixel, std::size_t from, std::size_t size) {
      return std::min((pixel + 1) * kSide, from + size) - std::max(pixel * kSide, from);
    };
    std::array<std::uint64_t, 3> sums{};
    for (std::size_t y = top / kSide; y * kSide < top + bitmap.height; ++y) {
      for (std::size_t x = left / kSide; x * kSide < left + bitmap.width; ++x) {
        const std::size_t weight = overlap(y, top, bitmap.height) * overlap(x, left, bitmap.width);
        for (std::size_t channel = 0; channel < 3; ++channel)
          sums[channel] += weight * bitmap.rgba[(y * bitmap.width + x) * 4 + channel];
      }
    }
    signature.grey[cell] = (3 * sums[0] + 6 * sums[1] + sums[2]) / (10 * area);
    for (std::size_t channel = 0; channel < 3; ++channel)
      colours[(cell / kSide / 4 * 4 + cell % kSide / 4) * 3 + channel] += sums[channel];
  }
  std::ranges::transform(colours, signature.colours.begin(), [&](std::uint64_t sum) { return sum / (16 * area); });
}

/// Less their mean.
std::array<std::int16_t, kCells> centredGrey(const Signature& signature) {
  const int mean = std::accumulate(signature.grey.begin(), signature.grey.end(), 0) / static_cast<int>(kCells);
  std::array<std::int16_t, kCells> centred{};
  std::ranges::transform(signature.grey, centred.begin(),
                         [mean](int value) { return static_cast<std::int16_t>(value - mean); });
  return centred;
}

int dotProduct(const std::array<std::int16_t, kCells>& one, const std::array<std::int16_t, kCells>& other) {
  return std::inner_product(one.begin(), one.end(), other.begin(), 0);
}

bool areNearCopies(const Signature& one, const Signature& other) {
  constexpr int kMaxBitsApart = 20;
  constexpr int kMaxGreyApart = 24;
  constexpr int kMaxColourApart = 10;
  constexpr double kMinCorrelation = 0.99;
  int bits = 0;
  for (std::size_t band = 0; band < one.bands.size(); ++band)
    bits += std::popcount<std::uint16_t>(one.bands[band] ^ other.bands[band]);
  const auto within = [](int most) { return [most](int left, int right) { return std::abs(left - right) <= most; }; };
  if (bits > kMaxBitsApart || !std::ranges::equal(one.colours, other.colours, within(kMaxColourApart)) ||
      !std::ranges::equal(one.grey, other.grey, within(kMaxGreyApart)))
    return false;
  const auto left = centredGrey(one);
  const auto right = centredGrey(other);
  return dotProduct(left, right) >=
         kMinCorrelation * std::sqrt(1.0 * dotProduct(left, left) * dotProduct(right, right));
}

}  // namespace

bool PictureSignatures::add(const ClassifiedValue& value, std::uint64_t owner) {
  constexpr std::size_t kMinSide = 32;
  constexpr int kMinDeviation = 8;
  static const auto kProjections = [] {
    std::vector<std::array<std::int16_t, kCells>> all(128);
    for (std::uint64_t place = 0; place < all.size() * kCells; ++place)
      all[place / kCells][place % kCells] = (mixBits(place + 1) & 1) != 0 ? 1 : -1;
    return all;
  }();
  const Reading& reading = value.info->reading;
  const auto geometry = reading.display == Display::Picture ? reading.geometry() : std::nullopt;
  if (!geometry || std::min(geometry->height, geometry->width) < kMinSide || geometry->channels > 4 ||
      namesMask(wordsOf(value.feature->key)))
    return false;
  const Feature single = value.value.empty() ? *value.feature : onlyString(*value.feature, value.value);
  const auto bitmap =
      decode(single, 0, reading, {.targetSize = 128}).and_then([](const Decoded& decoded) { return render(decoded); });
  if (!bitmap) return false;
  Signature signature{.owner = owner, .hash = hashOf(single.run)};
  sampleCells(*bitmap, signature);
  const auto centred = centredGrey(signature);
  if (dotProduct(centred, centred) < kMinDeviation * kMinDeviation * static_cast<int>(kCells)) return false;
  for (std::size_t bit = 0; bit < kProjections.size(); ++bit)
    signature.bands[bit / 16] |= (dotProduct(centred, kProjections[bit]) > 0 ? 1 : 0) << bit % 16;
  all_.push_back(signature);
  return true;
}

void PictureSignatures::merge(PictureSignatures& other, absl::FunctionRef<std::uint64_t(std::uint64_t)> convertOwner) {
  leftOut_ += other.leftOut_;
  for (; !other.all_.empty(); other.all_.pop_front()) {
    if (all_.size() == kCapacity) {
      ++leftOut_;
    } else {
      all_.emplace_back(other.all_.front()).owner = convertOwner(other.all_.front().owner);
    }
  }
}

void PictureSignatures::forEachMatch(
    std::size_t most, const std::stop_token& stop, absl::FunctionRef<bool(const Signature&, const Signature&)> mayMatch,
    absl::FunctionRef<void(std::span<const Signature* const>, const Signature&)> matched) const {
  // Only pictures that agree in a whole band are compared, and in a crowded band only so many.
  constexpr std::size_t kMaxCompared = 1024;
  std::vector<std::vector<std::uint32_t>> buckets(all_.empty() ? 0 : 8 << 16);
  for (std::uint32_t place = 0; place < all_.size() && !stop.stop_requested(); ++place) {
    const Signature& later = all_[place];
    std::set<std::uint32_t> found;
    for (std::size_t band = 0; band < later.bands.size(); ++band) {
      std::vector<std::uint32_t>& bucket = buckets[band << 16 | later.bands[band]];
      for (const std::uint32_t earlier : bucket) {
        if (found.size() == most) break;
        if (mayMatch(all_[earlier], later) && areNearCopies(all_[earlier], later)) found.insert(earlier);
      }
      if (bucket.size() < kMaxCompared) bucket.push_back(place);
    }
    std::vector<const Signature*> twins;
    twins.reserve(found.size());
    for (const std::uint32_t earlier : found) twins.push_back(&all_[earlier]);
    if (!twins.empty()) matched(twins, later);
  }
}

}  // namespace rs
