#include "ui/groups/group_figures.h"

#include <numeric>

#include "ui/controls/group_key_edit.h"
#include "ui/document/strings.h"

namespace rs {
namespace {

std::optional<double> heightOf(const Group& group) {
  return group.of.empty() ? static_cast<double>(group.count) : std::optional<double>(numberOf(group.of[0].mean()));
}

/// The places of one key's values along an axis.
struct GroupAxis {
  QStringList titles;
  /// For each group; -1 if it is not drawn.
  std::vector<int> places;
  /// For bins, which are drawn with no gaps.
  std::vector<double> edges;
};

/// Far bins are left out if they hold under a hundredth of all, and would leave no room for the rest.
GroupAxis axisOfBins(const Groups& groups, std::size_t key, double width, std::size_t limit) {
  const auto binNumber = [&](const Group& group) {
    return std::round(static_cast<double>(numberOf(viewOf(group.key[key])).value_or(NAN)) / width);
  };
  std::map<double, std::uint64_t> counts;
  std::uint64_t total = 0;
  for (const Group& group : groups.groups) {
    if (!std::isfinite(binNumber(group))) continue;
    counts[binNumber(group)] += group.count;
    total += group.count;
  }
  const auto span = [&] { return counts.rbegin()->first - counts.begin()->first; };
  for (std::uint64_t left = total; counts.size() > 1 && span() >= static_cast<double>(limit) / 4;) {
    const auto end = counts.begin()->second < counts.rbegin()->second ? counts.begin() : std::prev(counts.end());
    left -= end->second;
    if (left < total - total / 100 && span() < static_cast<double>(limit)) break;
    counts.erase(end);
  }
  GroupAxis axis;
  const double first = counts.empty() ? 0 : counts.begin()->first;
  for (int place = 0; !counts.empty() && place <= span() + 1; ++place) {
    axis.edges.push_back((first + place) * width);
    if (place <= span()) axis.titles << qt(fmt::format("{:.14g}", axis.edges.back()));
  }
  for (const Group& group : groups.groups)
    axis.places.push_back(counts.contains(binNumber(group)) ? static_cast<int>(binNumber(group) - first) : -1);
  return axis;
}

/// Of too many values, it has the commonest.
GroupAxis axisOf(const Groups& groups, std::size_t key, const ClassNaming& naming, std::size_t limit) {
  if (const auto width = groups.binWidthOf(key)) return axisOfBins(groups, key, *width, 4 * limit);
  std::map<QString, std::pair<std::uint64_t, const Group*>> values;
  std::vector<QString> titles;
  for (const Group& group : groups.groups) {
    auto& [count, first] = values[titles.emplace_back(groupTitle(groups, group, key, naming))];
    count += group.count;
    first = &group;
  }
  std::vector<std::pair<std::uint64_t, const Group*>> kept;
  kept.reserve(values.size());
  for (const auto& [title, value] : values) kept.push_back(value);
  std::ranges::stable_sort(kept, std::greater(), [](const auto& each) { return each.first; });
  kept.resize(std::min(kept.size(), limit));
  std::ranges::sort(kept, {}, [key](const auto& each) {
    const Scalar value = viewOf(each.second->key[key]);
    const long double number = numberOf(value).value_or(HUGE_VALL);
    return std::tuple(!hasValue(value), std::isnan(number) ? HUGE_VALL : number, exactText(value));
  });
  GroupAxis axis;
  for (const auto& [count, group] : kept) axis.titles << groupTitle(groups, *group, key, naming);
  for (const QString& title : titles) axis.places.push_back(static_cast<int>(axis.titles.indexOf(title)));
  return axis;
}

}  // namespace

QStringList groupTitles(const Groups& groups) {
  QStringList titles;
  for (const Expression& by : groups.grouping.by) titles << shown(by.title(), 60);
  titles << (groups.ofValues ? "Values" : "Records") << "Share";
  if (!groups.grouping.of.empty()) titles << "Mean" << "Median ≈" << "Min" << "Max" << "Sum" << "Spread";
  return titles;
}

std::vector<FigureRow> groupRows(const Groups& groups, const ClassNaming& naming) {
  std::uint64_t total = groups.pastLimit + groups.tooLong;
  for (const Group& group : groups.groups) total += group.count;
  std::vector<FigureRow> rows;
  for (const Group& group : groups.groups) {
    FigureRow& row = rows.emplace_back();
    for (std::size_t key = 0; key < group.key.size(); ++key)
      row.cells.push_back({groupTitle(groups, group, key, naming)});
    row.cells.push_back(FigureCell::ofCount(group.count));
    row.cells.push_back(FigureCell::ofShare(static_cast<double>(group.count) / static_cast<double>(total)));
    if (group.of.empty()) continue;
    const NumberTally& of = group.of[0];
    for (const Scalar& figure :
         {of.mean(), of.count() > 0 ? Scalar(of.quantile(0.5)) : Scalar(), of.min(), of.max(), of.sum()})
      row.cells.push_back(FigureCell::ofNumber(figure));
    if (of.count() == 0) continue;
    Spread& spread = row.spread.emplace(Spread{static_cast<double>(numberOf(of.min()).value_or(0)), of.quantile(0.25),
                                               of.quantile(0.5), of.quantile(0.75),
                                               static_cast<double>(numberOf(of.max()).value_or(0))});
    spread.meaning = qt(fmt::format("Of {}, the middle half lies from about {} to {}.", counted(of.count(), "number"),
                                    roughNumber(spread.boxLow), roughNumber(spread.boxHigh)));
  }
  return rows;
}

QString describeGroup(const Groups& groups, const Group& group, const ClassNaming& naming) {
  QStringList keys;
  for (std::size_t key = 0; key < group.key.size(); ++key) keys << groupTitle(groups, group, key, naming);
  return keys.join(", ") + qt(": " + counted(group.count, groups.ofValues ? "value" : "record")) +
         (group.of.empty() ? "" : qt(", mean " + roughText(group.of[0].mean())));
}

Bars groupBars(const Groups& groups, const ClassNaming& naming, std::vector<std::size_t>& drawn) {
  GroupAxis axis = axisOf(groups, 0, naming, 50);
  drawn.assign(axis.titles.size(), SIZE_MAX);
  Series series{.y = std::vector<double>(drawn.size())};
  for (std::size_t group = 0; group < groups.groups.size(); ++group) {
    if (axis.places[group] < 0) continue;
    drawn[axis.places[group]] = group;
    series.y[axis.places[group]] = heightOf(groups.groups[group]).value_or(0);
  }
  const bool ordered = !groups.groups.empty() && numberOf(viewOf(groups.groups[0].key[0]));
  return {axis.edges.empty() ? axis.titles : QStringList(), axis.edges, {series}, ordered, groups.grouping.of.empty()};
}

HeatCells groupCells(const Groups& groups, const ClassNaming& naming, std::vector<std::size_t>& drawn) {
  const GroupAxis across = axisOf(groups, 0, naming, 60);
  const GroupAxis up = axisOf(groups, 1, naming, 60);
  HeatCells heat{shown(groups.grouping.by[0].title(), 60), shown(groups.grouping.by[1].title(), 60), across.titles,
                 up.titles};
  heat.logarithmic = groups.grouping.of.empty();
  drawn.clear();
  for (std::size_t place = 0; place < groups.groups.size(); ++place) {
    const Group& group = groups.groups[place];
    const auto height = heightOf(group);
    if (across.places[place] < 0 || up.places[place] < 0 || !height) continue;
    drawn.push_back(place);
    heat.cells.push_back({across.places[place], up.places[place], *height, qt(roughNumber(*height)),
                          describeGroup(groups, group, naming)});
  }
  return heat;
}

}  // namespace rs
