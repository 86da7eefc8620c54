#include "ui/compare/drift_view.h"

#include "core/checks/compare/value_drift.h"
#include "ui/document/strings.h"
#include "ui/widgets/layouts.h"

namespace rs {

DriftView::DriftView() : table_(new FactTable({{"Feature", 24}, {"Change", 10}, {"First", 33}, {"Second", 33}})) {
  named(table_, "comparedFeatures", "Features of both sides");
  caveat_->setWordWrap(true);
  pages_->addWidget(noChart_);
  pages_->addWidget(chart_);
  splitIn(this, table_, widgetOf(vbox({sentence_, {pages_, 1}, caveat_}, {10, 8, 10, 6}, 6)), {7900, 4900});
  setFocusProxy(table_);
  connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &DriftView::showFeature);
}

void DriftView::setCompared(ComparedPtr compared) {
  table_->setRows(compared ? compared->rows : std::vector<FactRow>());
  compared_ = std::move(compared);
  sentence_->clear();
  caveat_->clear();
  noChart_->setText("Neither side has any feature.");
  pages_->setCurrentWidget(noChart_);
  table_->setCurrentIndex(table_->model()->index(0, 0));
}

void DriftView::showFeature() {
  if (!table_->currentIndex().isValid()) return;
  const FeaturePair& pair = compared_->features[table_->currentIndex().row()];
  const auto [first, second] = pair.profiles;
  const bool inBoth = first != nullptr && second != nullptr;
  const std::string key = quoteName((first != nullptr ? first : second)->key);
  std::string unremarkable;
  if (inBoth) {
    unremarkable = valueDrift(*compared_->comparison.first, *first, *compared_->comparison.second, *second).remark;
  } else {
    const Profile& other = first != nullptr ? *compared_->comparison.second : *compared_->comparison.first;
    unremarkable =
        key + (hasAllItsKeys(other)  ? " is on one side only, which chance could explain."
               : other.examples == 0 ? " was not compared: the other side has no Examples."
                                     : " was not compared: the other side has too many keys to profile all.");
  }
  sentence_->setText(shownLines(pair.finding ? pair.finding->message + "\n\n" + pair.finding->fix : unremarkable));
  const Overlay overlay = inBoth ? overlayOf(*first, *second) : Overlay();
  noChart_->setText(inBoth ? "There are no values to draw." : "Only one side has it, so there is nothing to overlay.");
  caveat_->setText(qt(overlay.caveat));
  pages_->setCurrentIndex(overlay.bars.empty() ? 0 : 1);
  if (!overlay.bars.empty()) showOverlay(overlay);
}

void DriftView::showOverlay(const Overlay& overlay) {
  Bars bars{.ordered = overlay.ordered};
  for (const Side& side : compared_->sides) bars.series.push_back({side.choice.title});
  for (const Overlay::Bar& bar : overlay.bars) {
    bars.categories << qt(bar.label);
    for (const std::size_t side : {0, 1}) bars.series[side].y.push_back(bar.shares[side].value * 100);
  }
  chart_->setDescriber([overlay, series = bars.series](int /*series*/, int index) {
    const Overlay::Bar& bar = overlay.bars[index];
    QString text = qt(bar.label);
    for (const std::size_t side : {0, 1}) text += '\n' + series[side].name + ": " + qt(bar.shares[side].text());
    return text;
  });
  bars.edges = overlay.edges;
  if (!bars.edges.empty()) bars.categories.clear();
  chart_->showBars(std::move(bars));
  chart_->setAxisTitles(qt(overlay.title), "Share of each side, %");
}

}  // namespace rs
