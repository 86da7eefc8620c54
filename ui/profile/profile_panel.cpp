#include "ui/profile/profile_panel.h"

#include <QEvent>
#include <QScopedValueRollback>
#include <QSplitter>

#include "ui/controls/analysis_bar.h"
#include "ui/document/analysis_session.h"
#include "ui/document/current_record.h"
#include "ui/document/document.h"
#include "ui/document/finding_board.h"
#include "ui/document/strings.h"
#include "ui/profile/feature_details.h"
#include "ui/profile/profile_table.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/layouts.h"

namespace rs {

ProfilePanel::ProfilePanel(Document& document, Browsing& browsing, CurrentRecord& current, AnalysisSession& analysis,
                           FindingBoard& findings, Labelling& labels, const TaskSource& tasks)
    : document_(document),
      current_(current),
      analysis_(analysis),
      findings_(findings),
      table_(new ProfileTable(model_)),
      details_(new FeatureDetails(analysis, findings, labels, tasks)) {
  search_->setToolTip("Show only the features whose keys contain this (/)");
  search_->setClearButtonEnabled(true);
  search_->addAction(icon("search"), QLineEdit::LeadingPosition);
  search_->setFixedWidth(fontMetrics().horizontalAdvance("Search 10,000 features") + 64);
  QAction* find = makeAction(this, "findFeature", "Search the features", "", Qt::Key_Slash, [this] {
    search_->setFocus();
    search_->selectAll();
  });
  find->setShortcutContext(Qt::WidgetWithChildrenShortcut);
  addAction(find);

  QWidget* left = widgetOf(vbox({new AnalysisBar(document, browsing, analysis, search_), {table_, 1}}));
  setLayout(vbox({splitIn(new QSplitter, left, details_, {7900, 4900})}));
  setFocusProxy(table_);

  connect(search_, &QLineEdit::textChanged, this, [this](const QString& text) { model_.search(text); });
  connect(search_, &QLineEdit::returnPressed, table_, qOverload<>(&QWidget::setFocus));
  connect(&model_, &ProfileModel::modelReset, this, &ProfilePanel::chooseRow);
  connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this](const QModelIndex& index) {
    if (following_ || !index.isValid()) return;
    choseList_ = model_.featureAt(index.row()).isList;
    current_.setKey(model_.featureAt(index.row()).key);
    showChosen();
  });
  // The board changes with every outcome of the analysis.
  connect(&findings, &FindingBoard::changed, this, &ProfilePanel::refresh);
  connect(&document, &Document::reset, this, [this] {
    model_.setProfile(nullptr, {});
    search_->clear();
  });
}

void ProfilePanel::showEvent(QShowEvent* /*event*/) {
  refresh();
  table_->scrollTo(table_->currentIndex());
}

void ProfilePanel::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange && isVisible()) showChosen();
}

void ProfilePanel::refresh() {
  if (!isVisible() || !document_.dataset()) return;
  const ProfilePtr& profile = analysis_.outcome().profile;
  model_.setProfile(profile, findings_.all());
  table_->fitColumns();
  search_->setPlaceholderText(profile ? qt("Search " + counted(profile->features.size(), "feature")) : "Search");
}

QString ProfilePanel::whyEmpty() const {
  const ProfilePtr& profile = model_.profile();
  if (!profile || profile->records == 0) return "Each feature of the records will have a row here.";
  if (!profile->features.empty()) return "No key contains “" + search_->text().trimmed() + "”.";
  return profile->examples == 0 ? "These records are not Examples, so they have no features to profile."
                                : "These Examples have no features.";
}

void ProfilePanel::chooseRow() {
  const QScopedValueRollback following(following_, true);
  const std::optional<std::string>& key = current_.key();
  int row = key ? model_.rowOf(*key, choseList_) : -1;
  if (key && row < 0) row = model_.rowOf(*key, std::nullopt);
  // Partial results come while the user reads, and must not scroll the table.
  table_->setAutoScroll(false);
  table_->setCurrentIndex(model_.index(std::max(row, 0), 0));
  table_->setAutoScroll(true);
  table_->setWhyEmpty(whyEmpty());
  showChosen();
}

void ProfilePanel::showChosen() {
  if (!table_->currentIndex().isValid()) return details_->clear();
  const FeatureProfile& feature = model_.featureAt(table_->currentIndex().row());
  details_->setFeature(model_.profile(), feature, model_.findingsOf(feature));
}

}  // namespace rs
