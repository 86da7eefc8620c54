#include "ui/widgets/analysis_bar.h"

#include <QPainter>

#include "core/profile/profile.h"
#include "ui/document/strings.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/theme.h"

namespace rs {

AnalysisBar::AnalysisBar(Workspace& workspace, QWidget* own) : workspace_(workspace) {
  listed_->setObjectName("surveyListed");
  listed_->setIcon(icon("filter"));
  listed_->setToolTip("Profile and check only the records that are listed now");
  all_->setObjectName("surveyAll");
  all_->setToolTip("Go back to the profile and findings of the whole dataset");
  again_->setObjectName("surveyAgain");
  again_->setIcon(icon("reload"));
  text_->setMinimumHeight(again_->sizeHint().height());
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(10, 4, 6, 4);
  layout->setSpacing(6);
  layout->addWidget(text_, 1);
  for (QWidget* control : std::initializer_list<QWidget*>{again_, listed_, all_, own}) layout->addWidget(control);

  AnalysisSession& analysis = workspace.analysis;
  connect(listed_, &QPushButton::clicked, &analysis, &AnalysisSession::analyzeListed);
  connect(all_, &QPushButton::clicked, &analysis, &AnalysisSession::analyzeAll);
  connect(again_, &QPushButton::clicked, &analysis, &AnalysisSession::restart);
  connect(&analysis, &AnalysisSession::changed, this, &AnalysisBar::refresh);
  connect(&workspace.browsing, &Browsing::rowsChanged, this, &AnalysisBar::refresh);
  connect(&workspace.browsing, &Browsing::scopeChanged, this, &AnalysisBar::refresh);
  refresh();
}

std::uint64_t AnalysisBar::newRecords() const {
  const DatasetPtr& now = workspace_.document.dataset();
  const FindingSet& found = workspace_.analysis.outcome().found;
  return now && found.dataset && found.among.isWhole() ? now->recordCount() - found.dataset->recordCount() : 0;
}

QString AnalysisBar::stateText() const {
  using enum AnalysisSession::State;
  const AnalysisSession& analysis = workspace_.analysis;
  const auto& [profile, found] = analysis.outcome();
  if (workspace_.document.state() == Document::State::Empty) return "No data is open.";
  if (analysis.state() == Waiting) return "Checking starts once the files are indexed.";
  if (analysis.state() == Failed) return "Checking failed. " + analysis.problem();
  const Scope& part = analysis.part();
  const std::uint64_t count = part.records ? part.records->size() : found.dataset->recordCount();
  const std::string records = counted(count, "record");
  const QString which = part.isWhole() ? "." : ": " + part.title;
  if (found.complete) {
    if (!part.isWhole()) return qt("Of only " + records) + which;
    if (!found.dataset->complete()) return qt("Partial: of only the first " + records + ", as indexing was cancelled.");
    if (newRecords() > 0) return qt(fmt::format("Partial: of {}; {} came since.", records, grouped(newRecords())));
    return qt(count > 1 ? "Of all " + records + "." : "Of " + records + ".");
  }
  const bool running = analysis.state() == Running;
  if (!profile || profile->records == 0)
    return running ? qt("Checking " + records) + (part.isWhole() ? "…" : which) : "Cancelled: no record was checked.";
  return qt(fmt::format("Partial: {} {} of {}", running ? "so far," : "cancelled after", grouped(profile->records),
                        records)) +
         which;
}

void AnalysisBar::refresh() {
  using enum AnalysisSession::State;
  const AnalysisSession& analysis = workspace_.analysis;
  text_->setText(stateText());
  listed_->setText(qt("Only the " + grouped(workspace_.browsing.unsortedRows()->records().size()) + " listed"));
  listed_->setVisible(analysis.canAnalyzeListed());
  all_->setVisible(!analysis.part().isWhole());
  again_->setVisible(analysis.state() == Cancelled || analysis.state() == Failed);
  update();
}

void AnalysisBar::paintEvent(QPaintEvent* /*event*/) {
  const AnalysisSession& analysis = workspace_.analysis;
  const FindingSet& found = analysis.outcome().found;
  std::optional<Severity> tint;
  if (!analysis.part().isWhole()) tint = Severity::Note;
  if (analysis.outcome().profile && (!found.complete || !found.dataset->complete() || newRecords() > 0))
    tint = Severity::Warning;
  if (analysis.state() == AnalysisSession::State::Failed) tint = Severity::Error;
  if (tint) QPainter(this).fillRect(rect(), tinted(severityColour(*tint)));
}

}  // namespace rs

#include "moc_analysis_bar.cpp"
