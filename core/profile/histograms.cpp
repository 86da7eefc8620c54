#include "core/profile/histograms.h"

#include <cmath>

#include "core/base/text.h"
#include "core/profile/describe.h"
#include "core/profile/value_summary.h"
#include "core/query/filter.h"

namespace rs {
namespace {

constexpr std::size_t kMaxNamedBars = 24;

std::string edgeText(double edge) {
  return edge == std::floor(edge) && std::abs(edge) < 1e19 ? fmt::format("{:.0f}", edge) : fmt::format("{:.9g}", edge);
}

HistogramBar barOfBin(const std::string& subject, const Bin& bin, bool whole) {
  const std::string low = edgeText(bin.low);
  const std::string high = edgeText(bin.high);
  if (std::isinf(bin.low)) return {"less", "under " + high, bin.count, 0, fmt::format("{} < {}", subject, high)};
  if (std::isinf(bin.high)) return {"more", low + " or more", bin.count, 0, fmt::format("{} >= {}", subject, low)};
  if (whole && bin.high - bin.low == 1) return {low, low, bin.count, 0, fmt::format("{} == {}", subject, low)};
  return {low, fmt::format("{} to under {}", low, high), bin.count, 0,
          fmt::format("{} <= {} < {}", low, subject, high)};
}

bool spansBins(const std::vector<HistogramBar>& bars) {
  return std::ranges::all_of(bars, [](const HistogramBar& bar) { return bar.tick != bar.label; });
}

Histogram valueHistogram(const FeatureProfile& feature) {
  const ValueSummary& values = feature.values;
  const std::string key = filterKey(feature.key);
  Histogram histogram{.title = "Values", .unit = "values", .exact = values.exact};
  const bool numeric = feature.numbers.finite > 0;
  const bool few = values.exact && values.distinct <= kMaxNamedBars;
  // Evenly spaced bars hide how far apart measurements are.
  constexpr std::size_t kMaxNamedFloats = 10;
  const bool measured = feature.ofType(FeatureType::Float).count > 0 && values.distinct > kMaxNamedFloats;
  if (numeric && (!few || measured)) {
    for (const Bin& bin : values.bins)
      histogram.bars.push_back(barOfBin(key, bin, feature.ofType(FeatureType::Float).count == 0));
    histogram.binned = spansBins(histogram.bars);
    if (feature.numbers.finite < values.count) histogram.caveat = "Only finite numbers are shown.";
  } else {
    std::vector<CountedValue> top(values.top.begin(), values.top.begin() + static_cast<std::ptrdiff_t>(std::min(
                                                                               kMaxNamedBars, values.top.size())));
    const auto place = [](const CountedValue& each) {
      return std::isnan(each.value.number()) ? HUGE_VAL : each.value.number();
    };
    if (numeric) std::ranges::stable_sort(top, {}, place);
    histogram.ordered = numeric;
    for (const auto& [value, count] : top)
      histogram.bars.push_back({printable(value.text(), 16), value.text(), count, 0, valueFilter(feature.key, value)});
    if (!few)
      histogram.caveat = fmt::format("The commonest of {} distinct values.", countText(values.distinct, values.exact));
  }
  if (!values.exact)
    histogram.caveat += (histogram.caveat.empty() ? "" : " ") +
                        std::string("Estimated from a random sample; a click finds the exact records.");
  return histogram;
}

Histogram sizeHistogram(std::string title, std::string unit, const std::string& subject, const SizeCounts& sizes) {
  Histogram histogram{std::move(title), std::move(unit)};
  if (sizes.exact() && sizes.classes.size() <= kMaxNamedBars) {
    for (const auto& [size, tally] : sizes.classes)
      histogram.bars.push_back({grouped(size), grouped(size), tally.count, 0, fmt::format("{} == {}", subject, size)});
    return histogram;
  }
  // A bar must hold whole classes, which are powers of two wide once they are not exact.
  const std::uint64_t span = (sizes.most - sizes.least) / 40 + 1;
  const auto width = sizes.exact() ? static_cast<std::uint64_t>(roundWidth(static_cast<double>(span)))
                                   : std::max(std::bit_ceil(span), sizes.widthAt(sizes.most));
  for (std::uint64_t low = sizes.least / width * width; low <= sizes.most; low += width) {
    const Tally tally = sizes.where([&](std::uint64_t size) { return size >= low && size < low + width; });
    histogram.bars.push_back(
        barOfBin(subject, {static_cast<double>(low), static_cast<double>(low + width), tally.count}, true));
  }
  histogram.binned = spansBins(histogram.bars);
  return histogram;
}

Histogram byteSizeHistogram(const FeatureProfile& feature) {
  return sizeHistogram("Sizes", "values", filterCall("size", feature.key), feature.sizes);
}

Histogram formHistogram(const FeatureProfile& feature) {
  Histogram histogram{.title = "Shapes", .unit = "values", .ordered = false};
  for (const auto& [form, tally] : feature.forms.classes) {
    const std::string tick = form.encoding.dtype ? shapeText(form.shape) : std::string(kindTitle(form.encoding.kind));
    histogram.bars.push_back({tick, form.phrase(), tally.count, 0, formFilter(feature.key, form)});
  }
  std::ranges::stable_sort(histogram.bars, std::greater(), &HistogramBar::count);
  if (feature.forms.others.count > 0) {
    histogram.caveat =
        fmt::format("The commonest of the first {} forms that were met.", grouped(histogram.bars.size()));
  } else if (histogram.bars.size() > kMaxNamedBars) {
    histogram.caveat = fmt::format("The commonest of {} forms.", grouped(histogram.bars.size()));
  }
  histogram.bars.resize(std::min(histogram.bars.size(), kMaxNamedBars));
  return histogram;
}

Histogram positionHistogram(const Profile& profile, const FeatureProfile& feature) {
  Histogram histogram{.title = "Along the data", .unit = "records", .binned = true};
  for (std::size_t place = 0; place < profile.positions.size(); ++place) {
    const auto& [records, shards, examples] = profile.positions[place];
    histogram.bars.push_back({grouped(records.begin),
                              fmt::format("records {} to {}", grouped(records.begin), grouped(records.end - 1)),
                              feature.byPosition[place], examples, "", records});
  }
  return histogram;
}

Histogram fileHistogram(const Dataset& dataset, const Profile& profile, const FeatureProfile& feature) {
  Histogram histogram{"By file", "records"};
  for (std::size_t group = 0; group < profile.fileGroups.size(); ++group) {
    const auto& [records, shards, examples] = profile.fileGroups[group];
    if (records.size() == 0) continue;
    std::string name = printable(dataset.shard(shards.begin).file.path.filename().string());
    if (shards.size() > 1) name += " and the next " + counted(shards.size() - 1, "file");
    histogram.bars.push_back({std::to_string(shards.begin), name, feature.byFiles[group], examples, "", records});
  }
  if (histogram.bars.size() < 2) histogram.bars.clear();
  return histogram;
}

}  // namespace

std::string valueFilter(Bytes key, const FeatureValue& value) {
  if (const auto literal = value.literal()) return fmt::format("{} == {}", filterKey(key), *literal);
  return value.type == FeatureType::Float ? filterCall("nonfinite", key) : "";
}

std::string formFilter(Bytes key, const ValueForm& form) {
  std::string filter = fmt::format("{} == \"{}\"", filterCall("format", key), kindName(form.encoding.kind));
  if (!form.encoding.dtype) return filter;
  filter += fmt::format(" and {} == \"{}\"", filterCall("shape", key), shapeText(form.shape));
  if (mediaFormat(form.encoding.kind).mayBeCmyk)
    return fmt::format("{} and {} == {}", filter, filterCall("channels", key), form.encoding.channels);
  return fmt::format("{} and {} == \"{}\"", filter, filterCall("dtype", key), dtypeName(*form.encoding.dtype));
}

Histogram mainHistogram(const FeatureProfile& feature) {
  if (feature.numbers.finite > 0) return valueHistogram(feature);
  const bool repeats = !feature.values.top.empty() && feature.values.top[0].count > 1;
  if (!holdsBinaryForms(feature))
    return repeats || feature.sizes.total() == 0 ? valueHistogram(feature) : byteSizeHistogram(feature);
  const bool shaped = feature.encodings.commonest()->first.dtype && feature.forms.classes.size() <= kMaxNamedBars;
  return shaped ? formHistogram(feature) : byteSizeHistogram(feature);
}

std::vector<Histogram> histogramsOf(const Dataset& dataset, const Profile& profile, const FeatureProfile& feature) {
  std::vector<Histogram> all;
  const auto add = [&](Histogram histogram) {
    if (!histogram.bars.empty() && std::ranges::count(all, histogram.title, &Histogram::title) == 0)
      all.push_back(std::move(histogram));
  };
  add(mainHistogram(feature));
  add(holdsBinaryForms(feature) ? formHistogram(feature) : valueHistogram(feature));
  add(sizeHistogram(feature.isList ? "Steps" : "Lengths", "records", filterCall("len", feature.key),
                    feature.recordLengths()));
  if (feature.isList) add(sizeHistogram("Lengths", "steps", filterCall("steplen", feature.key), feature.lengths));
  add(byteSizeHistogram(feature));
  add(positionHistogram(profile, feature));
  add(fileHistogram(dataset, profile, feature));
  return all;
}

}  // namespace rs
