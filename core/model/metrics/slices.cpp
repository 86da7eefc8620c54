#include "core/model/metrics/slices.h"

#include <cmath>
#include <numeric>

namespace rs {
namespace {

constexpr double kNormal95 = 1.96;

SliceFigure figureOf(const NumberTally& losses, Task task) {
  if (losses.count() == 0) return {};
  const auto count = static_cast<double>(losses.count());
  const auto sum = static_cast<double>(numberOf(losses.sum()).value_or(0));
  if (task == Task::Regression) {
    // Student's t: the first few from its table, and the rest by its expansion.
    constexpr std::array kFirst{HUGE_VAL, 12.71, 4.303, 3.182, 2.776};
    const double freedom = count - 1;
    const double t = losses.count() <= kFirst.size() ? kFirst.at(losses.count() - 1)
                                                     : kNormal95 + 2.372 / freedom + 2.823 / (freedom * freedom);
    const double margin = losses.count() == 1 ? HUGE_VAL : t * losses.deviation() / std::sqrt(count);
    return {losses.count(), sum / count, std::max(0.0, sum / count - margin), sum / count + margin};
  }
  // Wilson's interval, which holds for few records too.
  const double accuracy = (count - sum) / count;
  const double weight = kNormal95 * kNormal95 / count;
  const double centre = (accuracy + weight / 2) / (1 + weight);
  const double margin = std::sqrt(weight * accuracy * (1 - accuracy) + weight * weight / 4) / (1 + weight);
  return {losses.count(), accuracy, sum == count ? 0 : centre - margin, sum == 0 ? 1 : centre + margin};
}

}  // namespace

std::pair<double, double> Slices::merit(std::size_t group) const {
  constexpr std::uint64_t kTooFew = 4;
  const SliceFigure& figure = figures[0][group];
  // Among many tiny slices, some are all wrong by chance.
  if (groups.groups[group].count <= kTooFew) return {HUGE_VAL, task == Task::Classes ? figure.value : -figure.value};
  return task == Task::Classes ? std::pair(figure.high, figure.value) : std::pair(-figure.low, -figure.value);
}

std::vector<std::size_t> Slices::worstFirst() const {
  std::vector<std::size_t> order(groups.groups.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [this](std::size_t group) { return merit(group); });
  return order;
}

Result<Slices> sliceResults(const Dataset& dataset, const RecordSet& records, std::vector<Expression> by,
                            const ModelResults& results, const ModelResults* other, const QueryOptions& options) {
  Slices slices{results.evaluator()->scoring().task()};
  const char* const loss = slices.task == Task::Classes ? ModelResults::kWrong : ModelResults::kError;
  Grouping grouping{.by = std::move(by), .of = {*Expression::parse(fmt::format("@{}", loss))}, .oncePerRecord = true};
  if (other != nullptr) grouping.of.push_back(*Expression::parse(fmt::format("@{}{}", kOtherModel, loss)));
  auto groups = groupRecords(dataset, records.among(results.records()), grouping, options);
  if (!groups) return fail(groups);
  slices.groups = std::move(*groups);
  std::erase_if(slices.groups.groups, [](const Group& group) { return group.of[0].count() == 0; });
  for (const Group& group : slices.groups.groups) {
    for (std::size_t model = 0; model < group.of.size(); ++model)
      slices.figures.at(model).push_back(figureOf(group.of[model], slices.task));
  }
  return slices;
}

}  // namespace rs
