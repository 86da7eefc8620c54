#include "ui/findings/findings_panel.h"

#include <QMenu>
#include <QVBoxLayout>

#include "core/checks/label_map.h"
#include "core/profile/profile.h"
#include "ui/document/strings.h"
#include "ui/widgets/analysis_bar.h"
#include "ui/widgets/icons.h"

namespace rs {

FindingsPanel::FindingsPanel(Workspace& workspace) : workspace_(workspace) {
  silenced_->setObjectName("silenced");
  silenced_->setToolTip("See the rules that are silenced for this dataset, and restore them");
  silenced_->setMenu(new QMenu(silenced_));
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(new AnalysisBar(workspace, silenced_));
  layout->addWidget(view_, 1);
  setFocusProxy(view_);

  FindingBoard& board = workspace.analysis.findings;
  connect(&board, &FindingBoard::changed, this, &FindingsPanel::refresh);
  connect(&workspace.analysis, &AnalysisSession::changed, this, &FindingsPanel::refresh);
  connect(&workspace.document, &Document::stateChanged, this, &FindingsPanel::refresh);
  connect(view_, &FindingsView::chosen, this, &FindingsPanel::inspect);
  connect(view_, &FindingsView::silenceAsked, &board, &FindingBoard::silence);
  connect(view_, &FindingsView::recordsAsked, this, [this, &board](const FindingPtr& finding) {
    if (finding->feature) workspace_.current.setKey(finding->feature);
    board.showRecords(finding);
  });
  connect(silenced_->menu(), &QMenu::aboutToShow, this, &FindingsPanel::listSilences);
  refresh();
}

void FindingsPanel::refresh() {
  const FindingBoard& board = workspace_.analysis.findings;
  const bool complete = hasVerdict();
  const FindingList& findings = board.all();
  view_->setFindings(findings, headline(), complete ? whatWasChecked() : QString());
  silenced_->setText(qt(counted(board.silences().size(), "rule") + " silenced"));
  silenced_->setVisible(!board.silences().empty());
  const std::string count = grouped(findings.size()) + (complete ? "" : " so far");
  setWindowTitle(complete || !findings.empty() ? qt("Findings (" + count + ")") : "Findings");
  setWindowIcon(!findings.empty() ? severityIcon(findings.front()->severity) : icon(complete ? "tick" : "search"));
}

/// Whether every record was checked, and the files are still what was checked.
bool FindingsPanel::hasVerdict() const {
  const AnalysisSession& analysis = workspace_.analysis;
  const FindingSet& found = analysis.outcome().found;
  return found.complete && found.dataset && found.dataset->complete() &&
         analysis.state() != AnalysisSession::State::Failed && workspace_.document.state() != Document::State::Changed;
}

QString FindingsPanel::headline() const {
  const AnalysisSession& analysis = workspace_.analysis;
  if (analysis.state() == AnalysisSession::State::Failed) return "The check failed, so the records were not judged.";
  if (workspace_.document.state() == Document::State::Changed)
    return "The files have changed. Reload (F5) to check them.";
  if (!analysis.outcome().profile) return "What is wrong with the records will be listed here.";
  if (!hasVerdict()) return "Nothing found so far.";
  const std::size_t hidden = analysis.findings.hidden();
  return hidden == 0 ? "No problems found."
                     : qt("Nothing but " + counted(hidden, "finding that is", "findings that are") + " silenced.");
}

QString FindingsPanel::whatWasChecked() const {
  const Profile& profile = *workspace_.analysis.outcome().profile;
  if (profile.records == 0) return "There are no records to check.";
  std::string text = counted(profile.records, "record was", "records were") + " checked for damage and repeats";
  if (profile.examples == 0) return qt(text + ". They are not Examples, so no rule about features applies.");
  text += fmt::format(", and {} for values that are missing, empty, not finite, or of an odd type, length or shape.",
                      counted(profile.features.size(), "feature"));
  if (!workspace_.document.pictureKeys().empty())
    text += " Pictures were decoded in full, and checked along with their stated sizes, formats and boxes.";
  if (const auto& labels = workspace_.analysis.labels.map())
    text += fmt::format(" Labels were looked up in {}.", printable(labels->path.filename().string()));
  return qt(text);
}

void FindingsPanel::listSilences() {
  FindingBoard& board = workspace_.analysis.findings;
  QMenu& menu = *silenced_->menu();
  menu.clear();
  for (const Silence& silence : board.silences())
    menu.addAction(menuText("Restore " + silenceTitle(silence)), this, [&board, silence] { board.restore(silence); });
  if (board.silences().size() < 2) return;
  menu.addSeparator();
  menu.addAction("Restore all", &board, &FindingBoard::restoreAll);
}

/// The inspector then shows an example of what the finding says.
void FindingsPanel::inspect(const FindingPtr& finding) {
  if (finding->feature) workspace_.current.setKey(finding->feature);
  workspace_.analysis.findings.goToExample(finding);
}

}  // namespace rs

#include "moc_findings_panel.cpp"
