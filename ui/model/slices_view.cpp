#include "ui/model/slices_view.h"

#include "core/model/metrics/slices.h"
#include "ui/controls/group_key_edit.h"
#include "ui/document/document.h"
#include "ui/document/filtering.h"
#include "ui/document/labelling.h"
#include "ui/document/strings.h"
#include "ui/document/task_inputs.h"
#include "ui/widgets/figure_table.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/layouts.h"

namespace rs {
namespace {

constexpr std::size_t kSliceBins = 10;
constexpr std::size_t kMaxSlicedKeys = 50;
constexpr std::size_t kMaxSlicesOfAKey = 200;

/// Those of the label are left out: the model is worst where the label is rare, which Classes shows.
std::vector<GroupKey> keysToSlice(const Document& document, const std::string& label) {
  const auto parsed = Expression::parse(label);
  std::vector<GroupKey> keys;
  for (const std::string& key : document.keys()) {
    const bool isOfLabel = key == label || (parsed && std::ranges::count(parsed->keys(), key) > 0);
    if (!isOfLabel && !document.readings().holdsPictures(key)) keys.push_back({filterKey(key), kSliceBins});
  }
  return keys;
}

}  // namespace

SlicesView::SlicesView(Filtering& filtering, const ModelSession& model, const Labelling& labels,
                       const ListedResults& listed, const TaskSource& tasks)
    : document_(tasks.document()),
      model_(model),
      labels_(labels),
      listed_(listed),
      by_(new GroupKeyEdit(tasks.document(), tasks.columns(), "sliceBy",
                           "each feature in turn; or a key or an expression")),
      note_(named(plainLabel(), "sliceNote")),
      table_(named(new FigureTable, "slices", "Slices")),
      task_(tasks, this) {
  note_->setContentsMargins(10, 0, 8, 4);
  setLayout(vbox({toolRow({new QLabel("By"), {by_, 1}}), note_, {table_, 1}}));
  const auto again = [this] {
    stale_ = true;
    refresh();
  };
  connect(by_, &GroupKeyEdit::changed, this, [this, again, last = GroupKey()]() mutable {
    if (std::exchange(last, by_->key(kSliceBins)) != last) again();
  });
  connect(&listed, &ListedResults::changed, this, again);
  connect(&model, &ModelSession::runChanged, this, &SlicesView::refresh);
  connect(&document_, &Document::reset, this, [this] { by_->set({}); });
  connect(&task_, &UserTask::failed, note_, &QLabel::setText);
  connect(&task_, &UserTask::cancelled, this, [this] { note_->setText("Cancelled."); });
  connect(table_, &FigureTable::chosen, this,
          [this, &filtering](std::size_t row) { filtering.narrowBy(filters_[row]); });
}

void SlicesView::refresh() {
  if (!stale_ || !isVisible()) return;
  const ListedResults::Outcome& outcome = listed_.outcome();
  table_->setRows({}, {});
  task_.drop();
  note_->setText(model_.running() ? "Slices follow when the run has ended." : "Slicing…");
  if (model_.running() || !outcome.summary || !outcome.summary->evaluator) return;
  stale_ = false;
  const bool ofEveryKey = by_->key(kSliceBins).text.empty();
  std::vector keys = ofEveryKey ? keysToSlice(document_, outcome.results->scoringChoice().label.value_or(""))
                                : std::vector{by_->key(kSliceBins)};
  const QString remark =
      keys.size() > kMaxSlicedKeys ? qt(fmt::format(" Only the first {} features were tried.", kMaxSlicedKeys)) : "";
  keys.resize(std::min(keys.size(), kMaxSlicedKeys));
  const bool hasOther = outcome.otherSummary && outcome.otherSummary->evaluator;
  task_.start(
      "Slicing", UserTask::Needs::Nothing,
      [this, keys, ofEveryKey, remark, records = outcome.records, results = outcome.results,
       other = hasOther ? outcome.otherResults : nullptr](const TaskInputs& inputs) -> Result<Delivery> {
        Selection chosen{
            .dataset = inputs.dataset, .records = *records, .readings = inputs.readings, .columns = columnsOf(results)};
        if (other) std::ranges::copy(columnsOf(other, kOtherModel), std::back_inserter(chosen.columns));
        std::ranges::copy(inputs.columns, std::back_inserter(chosen.columns));
        std::vector<Slices> all;
        for (std::size_t place = 0; place < keys.size(); ++place) {
          auto slices = resolveGroupKeys(chosen, {&keys[place], 1}, {inputs.context.stop})
                            .and_then([&](const std::vector<Expression>& by) {
                              return sliceResults(*chosen.dataset, chosen.records, by, *results, other.get(),
                                                  chosen.querying({inputs.context.stop}));
                            });
          if (!slices) return fail(slices);
          const std::size_t count = slices->figures[0].size();
          if (!ofEveryKey || (count > 1 && count <= kMaxSlicesOfAKey)) all.push_back(std::move(*slices));
          inputs.context.progress("Slicing", static_cast<double>(place + 1) / static_cast<double>(keys.size()));
        }
        return [this, all, ofEveryKey, remark] { showSlices(all, ofEveryKey, remark); };
      });
}

void SlicesView::showSlices(const std::vector<Slices>& all, bool ofEveryKey, const QString& remark) {
  if (all.empty())
    return note_->setText("No feature splits these records into a few slices. Type an expression above.");
  const bool classes = all[0].task == Task::Classes;
  std::vector<std::pair<const Slices*, std::size_t>> order;
  for (const Slices& slices : all) {
    for (std::size_t place = 0; place < slices.figures[0].size(); ++place) order.emplace_back(&slices, place);
  }
  std::ranges::stable_sort(order, {}, [](const auto& each) { return each.first->merit(each.second); });
  const auto cellOf = [classes](double value) {
    return classes ? FigureCell::ofShare(value) : FigureCell::ofNumber(value);
  };
  std::vector<FigureRow> rows;
  filters_.clear();
  for (const auto& [slices, place] : order) {
    const Group& group = slices->groups.groups[place];
    const SliceFigure& figure = slices->figures[0][place];
    const QString interval = cellOf(figure.low).text + " to " + cellOf(figure.high).text;
    FigureRow& row = rows.emplace_back();
    const Expression& by = slices->groups.grouping.by[0];
    if (ofEveryKey) row.cells.push_back({shown(by.keys()[0], 60)});
    row.cells.insert(row.cells.end(), {{groupTitle(slices->groups, group, 0, labels_.naming())},
                                       FigureCell::ofCount(figure.records),
                                       cellOf(figure.value)});
    row.cells.push_back({interval, figure.high - figure.low, interval});
    if (const auto& other = slices->figures[1]; !other.empty())
      row.cells.push_back(other[place].records > 0 ? cellOf(other[place].value) : FigureCell::ofShare({}));
    const double high = std::isfinite(figure.high) ? figure.high : figure.value;
    row.spread = {figure.low, figure.low, figure.value, high, high, "The 95% interval is " + interval};
    filters_.push_back(slices->groups.filterOf(group));
  }
  QStringList titles =
      ofEveryKey ? QStringList{"Feature", "Slice"} : QStringList{shown(all[0].groups.grouping.by[0].title(), 60)};
  titles << "Records" << (classes ? "Accuracy" : "Mean error") << "95% interval";
  if (!all[0].figures[1].empty()) titles << "Other model";
  table_->setRows(titles << "", std::move(rows));
  QString note = "Worst first, allowing for chance." + remark;
  if (ofEveryKey)
    note += qt(fmt::format(" The label's features, and those of over {} values, are left out.", kMaxSlicesOfAKey));
  for (const std::string& caveat : ofEveryKey ? std::vector<std::string>() : all[0].groups.caveats())
    note += qt(' ' + caveat);
  note_->setText(note);
}

}  // namespace rs
