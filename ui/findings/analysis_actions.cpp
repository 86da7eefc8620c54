#include "ui/findings/analysis_actions.h"

#include "core/checks/label_map.h"
#include "ui/document/strings.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/path_dialog.h"

namespace rs {

AnalysisActions::AnalysisActions(Workspace& workspace, QWidget* window)
    : QObject(window), workspace_(workspace), window_(window) {
  AnalysisSession& analysis = workspace.analysis;
  Labelling& labels = analysis.labels;
  FindingBoard& board = analysis.findings;
  openLabels_ = makeAction(this, "openLabels", "Open label &map…", "", {}, [this] { askForLabels(); });
  useOffered_ = makeAction(this, "useLabels", "", "", {}, [&labels] { labels.open(*labels.offer()); });
  closeLabels_ = makeAction(this, "closeLabels", "", "", {}, [&labels] { labels.close(); });
  again_ =
      makeAction(this, "checkAgain", "Check a&gain", "", QKeySequence("Shift+F5"), [&analysis] { analysis.restart(); });
  next_ = makeAction(this, "nextMarked", "&Next marked record", "", Qt::Key_F8,
                     [&board] { board.goToMarked(Direction::Next); });
  previous_ = makeAction(this, "previousMarked", "&Previous marked record", "", QKeySequence("Shift+F8"),
                         [&board] { board.goToMarked(Direction::Previous); });

  connect(&board, &FindingBoard::arrived, this, [&workspace](const std::optional<std::string>& key) {
    if (key) workspace.current.setKey(key);
  });
  connect(&board, &FindingBoard::changed, this, &AnalysisActions::refresh);
  connect(&labels, &Labelling::changed, this, &AnalysisActions::refresh);
  connect(&labels, &Labelling::offerChanged, this, &AnalysisActions::refresh);
  connect(&workspace.document, &Document::stateChanged, this, &AnalysisActions::refresh);
  refresh();
}

void AnalysisActions::addToFileMenu(QMenu& menu) {
  menu.addActions({openLabels_, useOffered_, closeLabels_, again_});
}

void AnalysisActions::addToGoMenu(QMenu& menu) {
  menu.addActions({next_, previous_});
}

void AnalysisActions::refresh() {
  const AnalysisSession& analysis = workspace_.analysis;
  const auto name = [](const Path& path) { return menuText(shown(path.filename().string(), 60)); };
  const std::optional<Path> offer = analysis.labels.offer();
  openLabels_->setEnabled(workspace_.document.dataset() != nullptr);
  useOffered_->setVisible(offer.has_value());
  if (offer) useOffered_->setText("Use " + name(*offer) + " as the label map");
  closeLabels_->setVisible(analysis.labels.map() != nullptr);
  if (analysis.labels.map()) closeLabels_->setText("Close the label map " + name(analysis.labels.map()->path));
  again_->setEnabled(analysis.state() != AnalysisSession::State::Waiting);
  for (QAction* action : {next_, previous_}) action->setEnabled(analysis.findings.marks().marksRecords());
}

void AnalysisActions::askForLabels() {
  const Path folder = workspace_.document.dataset()->fileList().files.front().path.parent_path();
  askForPaths(window_, {.title = "Open a label map: a pbtxt, or one name a line", .folder = folder},
              [this](const QStringList& paths) { workspace_.analysis.labels.open(localPath(paths[0])); });
}

}  // namespace rs

#include "moc_analysis_actions.cpp"
