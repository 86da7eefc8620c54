#include "core/checks/compare/overlay.h"

#include <algorithm>
#include <cmath>

#include "core/profile/describe.h"

namespace rs {
namespace {

using OverlayBars = std::vector<Overlay::Bar>;

/// `seen` is the value's share on the other side.
Share shareIn(const ValueSummary& values, const FeatureValue& value, double seen) {
  const auto found = std::ranges::find(values.top, value, &CountedValue::value);
  const Share::Basis basis = values.exact ? Share::Basis::Counted : Share::Basis::Estimated;
  if (found != values.top.end()) return {shareOf(found->count, values.count), basis};
  if (values.top.size() == values.distinct || values.top.empty()) return {0, basis};
  // It is no commoner than the last that is listed, and so may be just as common as on the other side.
  const double most = shareOf(values.top.back().count, values.count);
  return most < seen ? Share{most, Share::Basis::AtMost} : Share{seen, Share::Basis::Assumed};
}

Overlay numberOverlay(const ValueSummary& first, const ValueSummary& second) {
  constexpr int kBars = 20;
  Overlay overlay{"Values", true,
                  "From percentiles, so each share is good to a hundredth. The outer bars take in what lies beyond."};
  const double low = std::min(first.percentiles[1].number(), second.percentiles[1].number());
  const double high = std::max(first.percentiles[99].number(), second.percentiles[99].number());
  std::array<double, 2> below{};
  for (int bar = 1; bar <= kBars; ++bar) {
    const double bound = std::lerp(low, high, static_cast<double>(bar) / kBars);
    const auto upTo =
        bar == kBars ? std::array{1.0, 1.0} : std::array{shareUpTo(first, bound), shareUpTo(second, bound)};
    const auto share = [&](int side) { return Share{upTo.at(side) - below.at(side), Share::Basis::Estimated}; };
    overlay.bars.push_back({"≤ " + roughNumber(bound), {share(0), share(1)}});
    below = upTo;
  }
  for (int edge = 0; edge <= kBars && low < high; ++edge)
    overlay.edges.push_back(std::lerp(low, high, static_cast<double>(edge) / kBars));
  return overlay;
}

std::string caveatOn(const OverlayBars& bars) {
  const auto any = [&](Share::Basis basis) {
    return std::ranges::any_of(
        bars, [&](const Overlay::Bar& bar) { return std::ranges::count(bar.shares, basis, &Share::basis) > 0; });
  };
  std::string caveat = any(Share::Basis::Estimated) ? "Estimated from a sample. " : "";
  if (any(Share::Basis::AtMost) || any(Share::Basis::Assumed))
    caveat += "A value that is not among a side's commonest was not counted there; its bar is a guess.";
  return caveat;
}

}  // namespace

double shareOf(std::uint64_t part, std::uint64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

double shareUpTo(const ValueSummary& values, double bound) {
  const auto end = std::ranges::upper_bound(values.percentiles, bound, {}, &FeatureValue::number);
  return std::clamp((static_cast<double>(end - values.percentiles.begin()) - 0.5) / 100, 0.0, 1.0);
}

OverlayBars formBars(const FeatureProfile& first, const FeatureProfile& second) {
  // Photos of any size share hardly a shape, so those would differ by chance alone.
  constexpr std::size_t kMaxShapes = 8;
  const bool varied = std::max(first.forms.classes.size(), second.forms.classes.size()) > kMaxShapes;
  std::map<std::string, std::array<double, 2>> shares;
  for (std::size_t side = 0; const ClassCounts<ValueForm>* forms : {&first.forms, &second.forms}) {
    const std::uint64_t total = forms->total();
    for (const auto& [stored, tally] : forms->classes) {
      ValueForm form = stored;
      form.guessed = false;
      for (std::size_t axis = 0; varied && axis < form.shape.size(); ++axis) {
        if (!isEncodedPicture(form.encoding.kind) || axis + 1 < form.shape.size()) form.shape[axis] = kUnknownSize;
      }
      shares[form.phrase()][side] += shareOf(tally.count, total);
    }
    ++side;
  }
  OverlayBars bars;
  for (const auto& [phrase, both] : shares) bars.push_back({phrase, {{{both[0]}, {both[1]}}}});
  return bars;
}

/// Of long strings that agree in size and in all that is kept of them, the commonest on each side stands for the rest.
OverlayBars topBars(const ValueSummary& first, const ValueSummary& second) {
  std::map<FeatureValue, double> seen;
  for (const ValueSummary* values : {&first, &second}) {
    for (const CountedValue& each : values->top) seen.emplace(each.value, shareOf(each.count, values->count));
  }
  OverlayBars bars;
  for (const auto& [value, share] : seen)
    bars.push_back({value.text(), {shareIn(first, value, share), shareIn(second, value, share)}});
  return bars;
}

std::string Share::text() const {
  if (basis == Basis::Assumed) return "not counted";
  if (basis == Basis::AtMost) return fmt::format("at most {:.1f}%", std::ceil(value * 1000) / 10);
  return basis == Basis::Estimated ? fmt::format("≈ {:.0f}%", value * 100) : percentText(value);
}

Overlay overlayOf(const FeatureProfile& first, const FeatureProfile& second) {
  constexpr std::size_t kMaxBars = 20;
  const bool numbers = !first.values.percentiles.empty() && !second.values.percentiles.empty();
  if (numbers && std::max(first.values.distinct, second.values.distinct) > kMaxBars)
    return numberOverlay(first.values, second.values);
  const bool forms = !numbers && (holdsBinaryForms(first) || holdsBinaryForms(second));
  Overlay overlay{.title = forms ? "Shapes" : "Values",
                  .ordered = numbers,
                  .bars = forms ? formBars(first, second) : topBars(first.values, second.values)};
  std::ranges::stable_sort(overlay.bars, {}, [numbers](const Overlay::Bar& bar) {
    const double number =
        numbers ? std::strtod(bar.label.c_str(), nullptr) : -(bar.shares[0].value + bar.shares[1].value);
    return std::isnan(number) ? HUGE_VAL : number;
  });
  if (const std::array<double, 2> none{1.0 * (first.values.count == 0), 1.0 * (second.values.count == 0)};
      none[0] != none[1])
    overlay.bars.insert(overlay.bars.begin(), {"no values", {{{none[0]}, {none[1]}}}});
  if (!numbers && overlay.bars.size() > kMaxBars) {
    overlay.bars.resize(kMaxBars);
    overlay.caveat = fmt::format("The {} commonest. ", kMaxBars);
  }
  overlay.caveat += caveatOn(overlay.bars);
  return overlay;
}

}  // namespace rs
