#include "ui/objects/object_list.h"

#include <cmath>
#include <numeric>

#include "ui/document/strings.h"

namespace rs {

double ObjectList::valueOf(const ListedObject& object, Column column) {
  const std::array<double, kColumns> values{static_cast<double>(object.record),
                                            static_cast<double>(object.classNumber),
                                            object.width,
                                            object.height,
                                            object.area,
                                            object.width / object.height};
  return values.at(column);
}

std::size_t ObjectList::binOf(const ListedObject& object, Column column) {
  const double value = valueOf(object, column);
  if (std::isnan(value)) return SIZE_MAX;
  return static_cast<std::size_t>(column == kArea ? std::clamp(std::ceil(std::log2(value)) + 10, 0.0, 10.0)
                                                  : std::clamp(std::round(2 * std::log2(value)) + 5, 0.0, 10.0));
}

ObjectList::ObjectList(std::shared_ptr<const Objects> all, std::optional<std::uint32_t> onlyClass, Column order,
                       bool descending)
    : objects(std::move(all)), classes(objects->classes.size()) {
  constexpr std::size_t kMaxBars = 40;
  areas = {
      .categories = {"≤0.1%", "≤0.2%", "≤0.4%", "≤0.8%", "≤1.6%", "≤3.1%", "≤6.3%", "≤13%", "≤25%", "≤50%", ">50%"},
      .series = {{.y = std::vector<double>(11)}},
      .ordered = true};
  aspects = areas;
  aspects.categories =
      QStringList{"taller", "1:4", "1:2.8", "1:2", "1:1.4", "1:1", "1.4:1", "2:1", "2.8:1", "4:1", "wider"};
  std::vector<double> ofClass(classes.size());
  for (std::uint32_t place = 0; place < objects->all.size(); ++place) {
    const ListedObject& object = objects->all[place];
    ++ofClass[object.classNumber];
    if (onlyClass && object.classNumber != onlyClass) continue;
    rows.push_back(place);
    for (const auto& [column, bars] : {std::pair(kArea, &areas), std::pair(kAspect, &aspects)}) {
      if (const std::size_t bin = binOf(object, column); bin != SIZE_MAX) ++bars->series[0].y[bin];
    }
  }
  std::ranges::stable_sort(rows, {}, [&](std::uint32_t place) {
    const double value = valueOf(objects->all[place], order);
    return std::isnan(value) ? HUGE_VAL : descending ? -value : value;
  });
  std::iota(classes.begin(), classes.end(), 0);
  std::ranges::stable_sort(classes, std::greater(), [&](std::uint32_t number) { return ofClass[number]; });
  counts = {.series = {{}}, .labelled = true};
  for (const std::uint32_t number : std::span(classes).first(std::min(classes.size(), kMaxBars))) {
    counts.categories << qt(objects->classes[number]);
    counts.series[0].y.push_back(ofClass[number]);
  }
}

}  // namespace rs
