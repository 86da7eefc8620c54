#include "ui/controls/analysis_bar.h"

#include <QPainter>

#include "core/profile/profile.h"
#include "core/scans/saved_scan.h"
#include "ui/document/analysis_session.h"
#include "ui/document/browsing.h"
#include "ui/document/document.h"
#include "ui/document/finding_board.h"
#include "ui/document/strings.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/theme.h"

namespace rs {

AnalysisBar::AnalysisBar(Document& document, Browsing& browsing, AnalysisSession& analysis, QWidget* own)
    : document_(document),
      browsing_(browsing),
      analysis_(analysis),
      listed_(makeButton("surveyListed", "", "filter", [this] { analysis_.analyzeListed(); })),
      all_(makeButton("surveyAll", "Check all", "", [this] { analysis_.analyzeAll(); })),
      again_(makeButton("surveyAgain", "Check again", "reload",
                        [this] { document_.isOnlyLooking() ? document_.readAll() : analysis_.restart(); })) {
  listed_->setToolTip("Profile and check only the records that are listed now");
  all_->setToolTip("Go back to the profile and findings of the whole dataset");
  text_->setMinimumHeight(again_->sizeHint().height());
  setLayout(hbox({{text_, 1}, again_, listed_, all_, own}, {10, 4, 6, 4}, 6));

  connect(&analysis, &AnalysisSession::changed, this, &AnalysisBar::refresh);
  connect(&browsing, &Browsing::rowsChanged, this, &AnalysisBar::refresh);
  connect(&browsing, &Browsing::scopeChanged, this, &AnalysisBar::refresh);
  refresh();
}

std::uint64_t AnalysisBar::newRecords() const {
  const DatasetPtr& now = document_.dataset();
  const FindingSet& found = analysis_.outcome().found;
  return now && found.dataset && found.among.isWhole() ? now->recordCount() - found.dataset->recordCount() : 0;
}

QString AnalysisBar::stateText() const {
  using enum AnalysisSession::State;
  const auto& [profile, found, isSaved] = analysis_.outcome();
  if (document_.state() == Document::State::Empty) return "No data is open.";
  if (analysis_.state() == Waiting) return "The results come once the files have been read.";
  if (analysis_.state() == Failed) return "Checking failed. " + analysis_.problem();
  if (analysis_.isOutdated()) return "Checked without your latest labels and “Decode as” choices.";
  if (isSaved && found.dataset->fileList().head == 0) {
    const std::string& choice = document_.scan()->choice;
    return shown("As saved: of " + counted(profile->records, "record") +
                 (choice.empty() ? "." : ", chosen with " + choice));
  }
  if (document_.isOnlyLooking() && !profile && analysis_.state() == Cancelled)
    return "Not checked, since only what you look at is fetched.";
  const Scope& part = analysis_.part();
  const std::uint64_t count = part.records ? part.records->size() : found.dataset->recordCount();
  const std::string records = counted(count, "record");
  const QString which = part.isWhole() ? "." : ": " + part.title;
  if (found.complete) {
    if (!part.isWhole()) return qt("Of only " + records) + which;
    if (const FileList& list = found.dataset->fileList(); list.head > 0)
      return qt("Partial: of " + records + ", " + list.headText() + ".");
    if (!found.dataset->complete()) return qt("Partial: of only the first " + records + ", as indexing was cancelled.");
    if (newRecords() > 0) return qt(fmt::format("Partial: of {}; {} came since.", records, grouped(newRecords())));
    return qt(count > 1 ? "Of all " + records + "." : "Of " + records + ".");
  }
  const bool running = analysis_.state() == Running;
  if (!profile || profile->records == 0)
    return running ? qt("Checking " + records) + (part.isWhole() ? "…" : which) : "Cancelled: no record was checked.";
  return qt(fmt::format("Partial: {} {} of {}", running ? "so far," : "cancelled after", grouped(profile->records),
                        records)) +
         which;
}

void AnalysisBar::refresh() {
  using enum AnalysisSession::State;
  text_->setText(stateText());
  listed_->setText(qt("Only the " + grouped(browsing_.unsortedRows()->records().size()) + " listed"));
  listed_->setVisible(analysis_.canAnalyzeListed());
  all_->setVisible(!analysis_.part().isWhole());
  const DatasetPtr& dataset = document_.dataset();
  const bool fetchesAll = dataset && (document_.isOnlyLooking() || analysis_.isOutdated());
  const QString size = fetchesAll ? qt(roughSize(dataset->fileList().remoteBytes())) : "";
  again_->setText(document_.isOnlyLooking() ? "Read all " + size
                  : fetchesAll              ? "Check again, fetching " + size
                                            : "Check again");
  again_->setVisible(analysis_.state() == Cancelled || analysis_.state() == Failed || analysis_.isOutdated());
  update();
}

void AnalysisBar::paintEvent(QPaintEvent* /*event*/) {
  const FindingSet& found = analysis_.outcome().found;
  std::optional<Severity> tint;
  if (!analysis_.part().isWhole()) tint = Severity::Note;
  if (analysis_.outcome().profile &&
      (!found.complete || !found.dataset->complete() || found.dataset->fileList().head > 0 || newRecords() > 0))
    tint = Severity::Warning;
  if (analysis_.state() == AnalysisSession::State::Failed) tint = Severity::Error;
  if (tint) QPainter(this).fillRect(rect(), tinted(severityColour(*tint)));
}

}  // namespace rs

#include "moc_analysis_bar.cpp"
