#include "core/media/infer/shape_guess.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace rs {
namespace {

constexpr std::size_t kShortestSide = 8;
constexpr std::size_t kMaxChannels = 8;
constexpr double kMaxAspectRatio = 8;

double finiteAt(const Array& array, std::size_t index) {
  const double value = array.dtype == DType::UInt8 ? static_cast<std::uint8_t>(array.data[index]) : array.number(index);
  return std::isfinite(value) ? value : 0;
}

/// How much values differ from those a given distance on. In a picture this dips at the length of a row.
class Differences {
 public:
  explicit Differences(std::span<const Array> samples) : count_(samples.front().size()) {
    constexpr std::size_t kPoints = 6000;
    constexpr std::size_t kRun = 12;
    const std::size_t runs = std::max<std::size_t>(1, kPoints / kRun / samples.size());
    const bool all = runs * kRun * 2 >= count_;
    double place = 0;
    for (const Array& sample : samples) {
      for (std::size_t run = 0; run < (all ? 1 : runs); ++run) {
        // Steps of the golden ratio spread evenly and do not alias with any row length.
        place = std::fmod(place + 0.6180339887, 1);
        const std::size_t start = all ? 0 : static_cast<std::size_t>(place * static_cast<double>(count_ - kRun));
        for (std::size_t at = start; at < (all ? count_ : start + kRun); ++at)
          points_.push_back({&sample, at, finiteAt(sample, at)});
      }
    }
  }

  [[nodiscard]] double at(std::size_t distance) const {
    double sum = 0;
    double count = 0;
    for (const Point& point : points_) {
      if (point.at + distance >= count_) continue;
      sum += std::abs(finiteAt(*point.sample, point.at + distance) - point.value);
      ++count;
    }
    return count == 0 ? 0 : sum / count;
  }

  /// Whether, in groups of `size`, the step out of a group is clearly more often larger than the step within it.
  [[nodiscard]] bool comeInGroups(std::size_t size) const {
    double larger = 0;
    double smaller = 0;
    for (const Point& point : points_) {
      if (point.at % size != size - 1 || point.at + 1 == count_) continue;
      const double out = std::abs(finiteAt(*point.sample, point.at + 1) - point.value);
      const double within = std::abs(finiteAt(*point.sample, point.at - 1) - point.value);
      larger += out > within ? 1 : 0;
      smaller += out < within ? 1 : 0;
    }
    return larger > 2.5 * smaller + 8;
  }

  [[nodiscard]] double around(std::size_t distance, std::size_t shift) const {
    return (at(distance - shift) + at(distance + shift)) / 2;
  }
  [[nodiscard]] bool anyAbove(double bound) const {
    return std::ranges::any_of(points_, [&](const Point& point) { return std::abs(point.value) > bound; });
  }
  [[nodiscard]] std::size_t count() const { return count_; }

 private:
  struct Point {
    const Array* sample;
    std::size_t at;
    double value;
  };

  std::size_t count_;
  std::vector<Point> points_;
};

double aspectRatio(std::size_t height, std::size_t width) {
  return static_cast<double>(std::max(height, width)) / static_cast<double>(std::min(height, width));
}

/// A tone has rows too, when cut at a multiple of its period; but it also repeats within a row, or never changes.
bool isPeriodic(const Differences& differences, std::size_t row, std::size_t channels, double down) {
  const std::size_t height = differences.count() / row;
  if (std::max(differences.at(row * (height / 2)), differences.at(row * (height / 4))) <= 1.1 * down) return true;
  const std::size_t width = row / channels;
  const double aside = differences.around(row, width / 4 * channels);
  for (std::size_t parts = 2; parts <= 32 && width / parts >= 3; ++parts) {
    const std::size_t period = (width + parts / 2) / parts;
    const double there = differences.at(period * channels);
    if (there < 0.7 * aside && there < 0.6 * differences.at(period / 2 * channels)) return true;
  }
  return false;
}

struct Rows {
  std::size_t length;
  std::size_t channels;
  /// The mean difference from the row above.
  double down;
};

/// The steps from the end of each row to the start of the next.
std::vector<double> wrapSteps(std::span<const Array> samples, const Rows& rows) {
  const std::size_t height = samples.front().size() / rows.length;
  std::vector<double> steps;
  for (const Array& sample : samples) {
    for (std::size_t y = 1; y < height; y += height / 128 | 1) {
      for (std::size_t at = y * rows.length; at < y * rows.length + rows.channels; ++at)
        steps.push_back(std::abs(finiteAt(sample, at) - finiteAt(sample, at - rows.channels)));
    }
  }
  return steps;
}

double meanStep(const std::vector<double>& steps) {
  return std::accumulate(steps.begin(), steps.end(), 0.0) / static_cast<double>(steps.size());
}

/// Whether the first half comes again in the second, at some shift, as in a tone.
bool recurs(const Differences& differences, const Rows& rows) {
  for (std::size_t shift = 0; shift < std::min<std::size_t>(rows.length, 128); ++shift) {
    if (differences.at(differences.count() / 2 + shift) < 1.2 * rows.down) return true;
  }
  return false;
}

/// `clearest` is how much more a row must differ from the one above when shifted aside than when in line.
bool areRealRows(std::span<const Array> samples, const Differences& differences, const Rows& rows, double clearest) {
  const double across = differences.at(rows.channels);
  const double aside = differences.around(rows.length, rows.length / rows.channels / 4 * rows.channels);
  const std::vector<double> wraps = wrapSteps(samples, rows);
  const double wrap = meanStep(wraps);
  const auto steep = std::ranges::count_if(wraps, [&](double step) { return step > across; });
  // A signal runs on from row to row, where a picture has an edge or a blank margin.
  const bool runsOn = wrap > 0.6 * across && wrap < 1.3 * across;
  const double dip = runsOn ? 0.8 * clearest : clearest;
  const bool linesUp = rows.down < dip * aside && across < (clearest + 0.1) * aside && rows.down < 5 * across &&
                       rows.down < 0.97 * differences.around(rows.length, rows.channels);
  // Sea and sky look the same when shifted aside, and show their width only at the edge.
  const bool hasEdge = steep * 3 > std::ssize(wraps) && wrap > 2.4 / clearest * across && rows.down < aside &&
                       differences.count() >= 192 * rows.channels &&
                       rows.down < 0.6 * differences.at(differences.count() / rows.length / 3 * rows.length);
  if (!linesUp && !hasEdge) return false;
  return !isPeriodic(differences, rows.length, rows.channels, rows.down) && !(runsOn && recurs(differences, rows));
}

/// The row lengths at which each row continues the one above, best first.
std::vector<Rows> findRows(std::span<const Array> samples, const Differences& differences, std::size_t channels,
                           double clearest) {
  const std::size_t pixels = differences.count() / channels;
  const double across = differences.at(channels);
  std::vector<Rows> tried;
  for (std::size_t side = kShortestSide; side * side <= pixels; ++side) {
    if (pixels % side != 0 || pixels / side > side * 512 || (pixels < 192 && side * side != pixels)) continue;
    tried.push_back({side * channels, channels, differences.at(side * channels)});
    const std::size_t other = pixels / side * channels;
    if (side * side != pixels && aspectRatio(side, pixels / side) <= kMaxAspectRatio)
      tried.push_back({other, channels, differences.at(other)});
  }
  std::ranges::stable_sort(tried, {}, &Rows::down);
  std::vector<Rows> found;
  for (const Rows& rows : tried) {
    if (found.size() == 3 || rows.down > 16 * across) break;
    if (areRealRows(samples, differences, rows, clearest)) found.push_back(rows);
  }
  // A multiple of the true length has its edge too, but a fraction of it has the edge in only some rows.
  if (found.size() > 1 && meanStep(wrapSteps(samples, found[1])) > 1.7 * meanStep(wrapSteps(samples, found[0])) &&
      found[1].down < 1.5 * found[0].down)
    std::swap(found[0], found[1]);
  return found;
}

/// The numbers of interleaved channels worth trying, likeliest first.
std::vector<std::size_t> channelOrder(const Differences& differences) {
  std::size_t closest = 1;
  std::array<double, kMaxChannels + 1> at{};
  for (std::size_t channels = 1; channels <= kMaxChannels; ++channels) {
    at[channels] = differences.at(channels);
    if (differences.count() % channels == 0 && at[channels] < 0.9 * at[closest]) closest = channels;
  }
  if (closest > 1) return {closest};
  // In a picture of weak colours the nearest value is the next channel, and only the step to the next pixel is large.
  for (const std::size_t channels : {3U, 4U}) {
    if (differences.count() % channels != 0) continue;
    if (at[channels] < 0.95 * at[channels - 1] || differences.comeInGroups(channels)) return {channels, 1};
  }
  return {1};
}

/// The mean difference between row `y` and the one above it.
double rowStep(std::span<const Array> samples, std::size_t row, std::size_t y) {
  double sum = 0;
  for (const Array& sample : samples) {
    for (std::size_t x = 0; x < row; x += row / 256 | 1)
      sum += std::abs(finiteAt(sample, y * row + x) - finiteAt(sample, (y - 1) * row + x));
  }
  return sum;
}

/// Whether the rows are several pictures, one under another: these resemble each other, or there are seams between.
bool isStack(std::span<const Array> samples, const Differences& differences, const Rows& rows, std::size_t parts) {
  const std::size_t height = differences.count() / rows.length / parts;
  const std::size_t plane = height * rows.length;
  if (differences.at(plane) < 0.8 * differences.around(plane, height / 4 * rows.length) &&
      differences.at(plane) < differences.around(plane, rows.length)) {
    return true;
  }
  for (std::size_t y = height; y < height * parts; y += height) {
    double near = 0;
    for (const std::size_t other : {y - 3, y - 2, y - 1, y + 1, y + 2, y + 3})
      near = std::max(near, rowStep(samples, rows.length, other));
    if (rowStep(samples, rows.length, y) <= 1.5 * near) return false;
  }
  return true;
}

/// Whether what passes for channels is a grey picture enlarged by that factor, in which the rows repeat as well.
bool isEnlarged(std::span<const Array> samples, const Rows& rows) {
  double within = 0;
  double between = 0;
  const std::size_t height = samples.front().size() / rows.length;
  for (std::size_t y = rows.channels; y + 1 < height; y += rows.channels * (height / 128 + 1)) {
    between += rowStep(samples, rows.length, y);
    within += rowStep(samples, rows.length, y + 1);
  }
  return within < 0.2 * between;
}

std::optional<ShapeGuess> shapeOfRows(std::span<const Array> samples, const Differences& differences, Rows rows) {
  const std::size_t height = differences.count() / rows.length;
  const std::size_t width = rows.length / rows.channels;
  const auto shapeOf = [&](std::size_t parts) {
    Shape shape{static_cast<std::int64_t>(height / parts), static_cast<std::int64_t>(width)};
    if (parts > 1) shape.insert(shape.begin(), static_cast<std::int64_t>(parts));
    if (rows.channels > 1) shape.push_back(static_cast<std::int64_t>(rows.channels));
    return shape;
  };
  for (std::size_t parts = std::min<std::size_t>(height / kShortestSide, 256); parts >= 3; --parts) {
    const bool planes = parts == 3 && rows.channels == 1;
    const double allowed = planes ? 4 : std::min(2.0, aspectRatio(height, width));
    if (height % parts != 0 || aspectRatio(height / parts, width) > allowed) continue;
    if (!isStack(samples, differences, rows, parts)) continue;
    if (rows.channels > 1) return ShapeGuess{shapeOf(parts)};
    return ShapeGuess{shapeOf(parts), planes ? Axes::ChannelsFirst : Axes::GreyFrames};
  }
  if (aspectRatio(height, width) > kMaxAspectRatio) return std::nullopt;
  return ShapeGuess{shapeOf(1)};
}

}  // namespace

std::vector<ShapeGuess> guessShapes(std::span<const Array> samples) {
  if (samples.empty() || samples.front().size() < kMinPictureSize) return {};
  const Differences differences(samples);
  // Padded rows of token ids line up as well, so wide integers must make a clearer picture.
  const DType dtype = samples.front().dtype;
  const double clearest = dtypeSize(dtype) >= 4 && !isFloating(dtype) && differences.anyAbove(255) ? 0.45 : 0.8;
  std::vector<Rows> found;
  const std::vector<std::size_t> order = channelOrder(differences);
  for (const std::size_t channels : order)
    std::ranges::copy(findRows(samples, differences, channels, clearest), std::back_inserter(found));
  if (order.size() > 1 && !found.empty() && isEnlarged(samples, found.front()))
    std::ranges::stable_sort(found, {}, &Rows::channels);
  std::vector<ShapeGuess> guesses;
  for (const Rows& rows : found) {
    if (auto guess = shapeOfRows(samples, differences, rows)) guesses.push_back(std::move(*guess));
  }
  return guesses;
}

AlternativeShapes alternativesTo(std::span<const ShapeGuess> guesses, std::span<const Array> samples) {
  const Differences differences(samples);
  const auto rowOf = [](const ShapeGuess& guess) {
    return geometryOf(guess.shape, {.axes = guess.axes})->indexOf(0, 1, 0, 0);
  };
  const auto tableOf = [&](std::size_t columns) {
    return Shape{static_cast<std::int64_t>(differences.count() / columns), static_cast<std::int64_t>(columns)};
  };
  const std::size_t row = rowOf(guesses[0]);
  const std::size_t pixel = geometryOf(guesses[0].shape, {.axes = guesses[0].axes})->indexOf(0, 0, 1, 0);
  const double down = differences.at(row);
  const bool bytes = samples.front().dtype == DType::UInt8;
  AlternativeShapes others;
  // Several steps of a series with a few channels line up as one row of a picture does, but one step lines up too.
  for (std::size_t columns = 2 * pixel; columns <= row / 2 && others.shapes.empty(); columns += pixel) {
    const double there = row % columns == 0 ? differences.at(columns) : HUGE_VAL;
    if (there > 1.25 * down ||
        there >= 0.8 * std::min(differences.at(columns - pixel), differences.at(columns + pixel)))
      continue;
    others = {{tableOf(columns)}, !bytes && there < 0.9 * down};
  }
  if (others.refute) others.shapes.push_back(guesses[0].shape);
  if (!bytes && (pixel == 2 || pixel > 4)) others.shapes.push_back(tableOf(pixel));
  for (const ShapeGuess& other : guesses.subspan(1)) {
    // A grey picture with each pixel three times over has the rows of a colour one.
    if (rowOf(other) != row && differences.at(rowOf(other)) < 1.1 * down) others.shapes.push_back(other.shape);
  }
  return others;
}

std::vector<ShapeGuess> squareShapes(std::size_t count) {
  std::vector<ShapeGuess> guesses;
  for (const std::int64_t channels : {1, 3, 4}) {
    const std::int64_t side = std::llround(std::sqrt(count / channels));
    if (side < std::int64_t{kShortestSide} || static_cast<std::size_t>(side * side * channels) != count) continue;
    guesses.push_back({channels == 1 ? Shape{side, side} : Shape{side, side, channels}});
  }
  return guesses;
}

double roughness(std::span<const Array> samples, const Geometry& geometry) {
  const Differences differences(samples);
  return (differences.at(geometry.indexOf(0, 0, 1, 0)) + differences.at(geometry.indexOf(0, 1, 0, 0))) / 2;
}

bool looksLikePicture(std::span<const Array> samples, const Geometry& geometry) {
  const Differences differences(samples);
  const double far = differences.at(geometry.indexOf(0, geometry.height / 3, geometry.width / 3, 0));
  return std::max(differences.at(geometry.indexOf(0, 0, 1, 0)), differences.at(geometry.indexOf(0, 1, 0, 0))) <=
         0.85 * far;
}

bool isPlainColour(std::span<const Array> samples, std::size_t channels) {
  return Differences(samples).at(channels) == 0;
}

}  // namespace rs
