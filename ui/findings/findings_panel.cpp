#include "ui/findings/findings_panel.h"

#include <QMenu>

#include "core/checks/label_map.h"
#include "core/profile/profile.h"
#include "ui/controls/analysis_bar.h"
#include "ui/document/analysis_session.h"
#include "ui/document/browsing.h"
#include "ui/document/current_record.h"
#include "ui/document/document.h"
#include "ui/document/finding_board.h"
#include "ui/document/labelling.h"
#include "ui/document/strings.h"
#include "ui/findings/finding_examples.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/layouts.h"

namespace rs {

FindingsPanel::FindingsPanel(Document& document, Browsing& browsing, CurrentRecord& current, AnalysisSession& analysis,
                             FindingBoard& findings, Labelling& labels)
    : document_(document), current_(current), analysis_(analysis), findings_(findings), labels_(labels) {
  silenced_->setToolTip("See the rules that are silenced for this dataset, and restore them");
  silenced_->setMenu(new QMenu(silenced_));
  setLayout(vbox({new AnalysisBar(document, browsing, analysis, silenced_), {view_, 1}}));
  setFocusProxy(view_);

  auto* examples = new FindingExamples(document, browsing);
  view_->addBelowDetails(examples);
  connect(view_, &FindingsView::shownChanged, examples, [this, examples] { examples->setFinding(view_->current()); });
  connect(&document, &Document::reset, examples, [examples] { examples->setFinding(nullptr); });
  connect(&findings, &FindingBoard::changed, this, &FindingsPanel::refresh);
  connect(&analysis, &AnalysisSession::changed, this, &FindingsPanel::refresh);
  connect(&document, &Document::stateChanged, this, &FindingsPanel::refresh);
  connect(view_, &FindingsView::chosen, this, &FindingsPanel::inspect);
  connect(view_, &FindingsView::silenceAsked, &findings, &FindingBoard::silence);
  connect(view_, &FindingsView::acceptAsked, &findings, &FindingBoard::accept);
  view_->currentRecord = [&browsing] { return browsing.currentRecord(); };
  connect(view_, &FindingsView::recordsAsked, this, [this, &findings](const FindingPtr& finding) {
    current_.lookAt(finding);
    findings.showRecords(finding);
  });
  connect(silenced_->menu(), &QMenu::aboutToShow, this, &FindingsPanel::listSilences);
  refresh();
}

void FindingsPanel::refresh() {
  const bool complete = hasVerdict();
  const FindingList& findings = findings_.all();
  view_->setFindings(findings, headline(), complete ? whatWasChecked() : QString());
  const std::size_t silences = findings_.silences().size();
  const bool hasAccepted = !document_.project().shared()->accepted.empty();
  const std::string accepted =
      findings_.accepted() > 0 ? grouped(findings_.accepted()) + " accepted" : "Some records accepted";
  silenced_->setText(joinNonEmpty(
      {silences > 0 ? qt(counted(silences, "rule") + " silenced") : "", hasAccepted ? qt(accepted) : ""}, ", "));
  silenced_->setVisible(silences > 0 || hasAccepted);
  const std::string count = grouped(findings.size()) + (complete                             ? ""
                                                        : analysis_.outcome().found.complete ? ", partial"
                                                                                             : " so far");
  setWindowTitle(complete || !findings.empty() ? qt("Findings (" + count + ")") : "Findings");
  setWindowIcon(!findings.empty() ? severityIcon(findings.front()->severity) : icon(complete ? "tick" : "search"));
  if (isVisible() && complete) QMetaObject::invokeMethod(this, [this] { showEvent(nullptr); }, Qt::QueuedConnection);
}

/// Whether every record was checked, and the files are still what was checked.
bool FindingsPanel::hasVerdict() const {
  const FindingSet& found = analysis_.outcome().found;
  return found.complete && found.dataset && found.dataset->complete() && found.dataset->fileList().head == 0 &&
         analysis_.state() != AnalysisSession::State::Failed && document_.state() != Document::State::Changed;
}

QString FindingsPanel::headline() const {
  if (analysis_.state() == AnalysisSession::State::Failed) return "The check failed, so the records were not judged.";
  if (document_.state() == Document::State::Changed) return "The files have changed. Reload (F5) to check them.";
  if (!analysis_.outcome().profile) return "What is wrong with the records will be listed here.";
  if (const FindingSet& found = analysis_.outcome().found; found.complete && found.dataset->fileList().head > 0)
    return qt("Nothing found in " + found.dataset->fileList().headText() + ".");
  if (!hasVerdict()) return "Nothing found so far.";
  const std::size_t hidden = findings_.hidden() + findings_.accepted();
  return hidden == 0 ? "No problems found."
                     : qt("Nothing but " + counted(hidden, "finding that is", "findings that are") +
                          (findings_.accepted() == 0 ? " silenced."
                           : findings_.hidden() == 0 ? " accepted."
                                                     : " silenced or accepted."));
}

QString FindingsPanel::whatWasChecked() const {
  const Profile& profile = *analysis_.outcome().profile;
  if (profile.records == 0) return "There are no records to check.";
  std::string text = counted(profile.records, "record was", "records were") + " checked for damage and repeats";
  if (profile.examples == 0) return qt(text + ". They are not Examples, so no rule about features applies.");
  text += fmt::format(", and {} for values that are missing, empty, not finite, or of an odd type, length or shape.",
                      counted(profile.features.size(), "feature"));
  if (!document_.pictureKeys().empty())
    text += " Pictures were decoded in full, and checked along with their stated sizes, formats and boxes.";
  if (const auto& labels = labels_.map())
    text += fmt::format(" Labels were looked up in {}.", printable(labels->path.filename().string()));
  return qt(text);
}

void FindingsPanel::listSilences() {
  QMenu& menu = *silenced_->menu();
  menu.clear();
  for (const Silence& silence : findings_.silences())
    menu.addAction(menuText("Restore " + silenceTitle(silence)), this, [this, silence] { findings_.restore(silence); });
  if (!document_.project().shared()->accepted.empty())
    menu.addAction("Restore all that was accepted", this,
                   [this] { document_.project().edit([](ProjectEditor& editor) { editor.forgetAccepted(); }); });
  if (findings_.silences().size() < 2) return;
  menu.addSeparator();
  menu.addAction("Restore all rules", &findings_, &FindingBoard::restoreAll);
}

/// The first finding is selected from the start, so the inspector should show it too, unless the user has a place.
void FindingsPanel::showEvent(QShowEvent* /*event*/) {
  const bool isRemote = !document_.dataset() || document_.dataset()->fileList().remote;
  if (view_->current() && !isRemote && !current_.key() && current_.record() && current_.record()->number == 0)
    inspect(view_->current());
}

/// The inspector then shows an example of what the finding says.
void FindingsPanel::inspect(const FindingPtr& finding) {
  current_.lookAt(finding);
  findings_.goToExample(finding);
}

}  // namespace rs
