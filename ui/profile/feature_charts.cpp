#include "ui/profile/feature_charts.h"

#include <QHeaderView>

#include "core/profile/describe.h"
#include "core/query/filter.h"
#include "ui/document/analysis_session.h"
#include "ui/document/labelling.h"
#include "ui/document/strings.h"
#include "ui/widgets/layouts.h"

namespace rs {
namespace {

/// The second series of a chart of presence.
constexpr int kAbsentSeries = 1;

bool tellsPresence(const Histogram& histogram) {
  return histogram.bars.front().records.has_value();
}

}  // namespace

FeatureCharts::FeatureCharts(AnalysisSession& analysis, Labelling& labels) : analysis_(analysis), labels_(labels) {
  tabs_->setDocumentMode(true);
  tabs_->setExpanding(false);
  chart_->setDescriber([this](int series, int index) { return describeBar(series, index); });
  top_->setHeaderLabels({"Value", "Count", "Share"});
  top_->setRootIsDecorated(false);
  top_->setAlternatingRowColors(true);
  top_->setFrameShape(QFrame::NoFrame);
  top_->viewport()->setCursor(Qt::PointingHandCursor);
  top_->header()->setStretchLastSection(false);
  top_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
  for (const int column : {1, 2}) top_->headerItem()->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
  caveat_->setWordWrap(true);
  pages_->addWidget(chart_);
  pages_->addWidget(top_);
  pages_->setMinimumHeight(190);

  QBoxLayout* foot = hbox({{caveat_, 1}, {logarithmic_, 0, Qt::AlignTop}}, {10, 3, 8, 3}, 8);
  setLayout(vbox({tabs_, {pages_, 1}, foot}));

  connect(tabs_, &QTabBar::currentChanged, this, [this](int tab) {
    wantedTab_ = tabs_->tabText(tab);
    showTab();
  });
  connect(logarithmic_, &QCheckBox::toggled, chart_, &Chart::setLogarithmic);
  connect(chart_, &Chart::clicked, this, &FeatureCharts::showRecordsOfBar);
  for (const auto signal : {&QTreeWidget::clicked, &QTreeWidget::activated})
    connect(top_, signal, this, [this](const QModelIndex& index) { showRecordsOfValue(index.row()); });
}

void FeatureCharts::setFeature(const Profile& profile, std::shared_ptr<const FeatureProfile> feature) {
  feature_ = std::move(feature);
  naming_ = labels_.naming();
  histograms_ = histogramsOf(*analysis_.outcome().found.dataset, profile, *feature_);
  QStringList titles;
  for (const Histogram& each : histograms_) titles << qt(each.title);
  if (!feature_->values.top.empty() && (!holdsBinaryForms(*feature_) || feature_->numbers.finite > 0)) titles << "Top";
  const QSignalBlocker quiet(tabs_);
  while (tabs_->count() > titles.size()) tabs_->removeTab(0);
  while (tabs_->count() < titles.size()) tabs_->addTab({});
  for (int tab = 0; tab < titles.size(); ++tab) tabs_->setTabText(tab, titles[tab]);
  tabs_->setCurrentIndex(std::max(0, static_cast<int>(titles.indexOf(wantedTab_))));
  showTab();
}

void FeatureCharts::showTab() {
  const bool charted = tabs_->currentIndex() < std::ssize(histograms_);
  pages_->setCurrentIndex(charted ? 0 : 1);
  logarithmic_->setVisible(charted);
  charted ? showHistogram() : showTopValues();
}

QString FeatureCharts::withClassName(const QString& value) const {
  bool isId = false;
  const QString name = naming_.nameOf(feature_->key, value.toLongLong(&isId));
  return isId && !name.isEmpty() && feature_->commonestType() == FeatureType::Int64 ? value + " " + name : value;
}

void FeatureCharts::showHistogram() {
  const Histogram& shape = histogram();
  Bars bars{.series = {{"present"}, {"absent"}}, .ordered = shape.ordered, .labelled = shape.exact};
  bool absences = false;
  for (const HistogramBar& bar : shape.bars) {
    bars.categories << (shape.title == "Values" && !shape.binned ? withClassName(qt(bar.tick)) : qt(bar.tick));
    bars.ordered = bars.ordered && bars.categories.back() == qt(bar.tick);
    bars.series[0].y.push_back(static_cast<double>(bar.count));
    bars.series[kAbsentSeries].y.push_back(static_cast<double>(bar.whole - std::min(bar.whole, bar.count)));
    absences = absences || bar.whole > bar.count;
  }
  if (!absences) bars.series.pop_back();
  for (std::size_t edge = 0; shape.binned && edge <= shape.bars.size(); ++edge)
    bars.edges.push_back(static_cast<double>(edge));
  chart_->showBars(std::move(bars));
  chart_->setAxisTitles({}, qt(shape.exact ? shape.unit : "≈ " + shape.unit));
  caveat_->setText(shape.caveat.empty() ? "Click a bar to list its records." : qt(shape.caveat));
}

QString FeatureCharts::describeBar(int series, int index) const {
  const Histogram& shape = histogram();
  const HistogramBar& bar = shape.bars[index];
  if (!tellsPresence(shape)) {
    const std::string_view unit = std::string_view(shape.unit).substr(0, shape.unit.size() - (bar.count == 1 ? 1 : 0));
    return (shape.title == "Values" ? withClassName(qt(bar.label)) : qt(bar.label)) +
           qt(fmt::format(": {} {}", countText(bar.count, shape.exact), unit));
  }
  const bool absent = series == kAbsentSeries;
  return qt(fmt::format("{}: {} {} of {}", bar.label, absent ? "absent from" : "present in",
                        grouped(absent ? bar.whole - bar.count : bar.count), counted(bar.whole, "record")));
}

void FeatureCharts::showRecordsOfBar(int series, int index) {
  const HistogramBar bar = histogram().bars[index];
  if (!bar.records) {
    if (!bar.filter.empty()) analysis_.showMatches(bar.filter);
    return;
  }
  const std::string missing = filterCall("missing", feature_->key);
  const std::string filter = series == kAbsentSeries ? missing : bar.count < bar.whole ? "not " + missing : "";
  analysis_.showMatches(filter, {qt(bar.label), {}, std::make_shared<RecordSet>(*bar.records)});
}

void FeatureCharts::showTopValues() {
  const ValueSummary& values = feature_->values;
  top_->clear();
  for (const auto& [value, count] : values.top) {
    const QString share = (values.exact ? "" : "≈ ") + qt(percentText(std::min(count, values.count), values.count));
    auto* item =
        new QTreeWidgetItem(top_, {withClassName(qt(value.text())), qt(countText(count, values.exact)), share});
    item->setToolTip(0, tooltip(item->text(0)));
    for (const int column : {1, 2}) item->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
  }
  const QString hint = "Click a value to list its records.";
  if (values.exact && values.distinct == values.top.size()) return caveat_->setText(hint);
  caveat_->setText(qt(fmt::format("The commonest of {} distinct values{}. ", countText(values.distinct, values.exact),
                                  values.exact ? "" : ", estimated from a sample")) +
                   hint);
}

void FeatureCharts::showRecordsOfValue(int row) {
  const std::string filter = valueFilter(feature_->key, feature_->values.top[row].value);
  if (filter.empty()) return caveat_->setText("This value is too long for a filter.");
  analysis_.showMatches(filter);
}

}  // namespace rs
