#include "ui/findings/survey_actions.h"

#include "core/diagnose/label_map.h"
#include "ui/document/strings.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/path_dialog.h"

namespace rs {

SurveyActions::SurveyActions(Workspace& workspace, QWidget* window)
    : QObject(window), workspace_(workspace), window_(window) {
  SurveySession& survey = workspace.survey;
  Labelling& labels = survey.labels;
  FindingBoard& board = survey.findings;
  openLabels_ = makeAction(this, "openLabels", "Open label &map…", "", {}, [this] { askForLabels(); });
  useOffered_ = makeAction(this, "useLabels", "", "", {}, [&labels] { labels.open(*labels.offer()); });
  closeLabels_ = makeAction(this, "closeLabels", "", "", {}, [&labels] { labels.close(); });
  again_ =
      makeAction(this, "checkAgain", "Check a&gain", "", QKeySequence("Shift+F5"), [&survey] { survey.restart(); });
  next_ = makeAction(this, "nextMarked", "&Next marked record", "", Qt::Key_F8,
                     [&board] { board.goToMarked(Direction::Next); });
  previous_ = makeAction(this, "previousMarked", "&Previous marked record", "", QKeySequence("Shift+F8"),
                         [&board] { board.goToMarked(Direction::Previous); });

  connect(&board, &FindingBoard::arrived, this, [&workspace](const std::optional<std::string>& key) {
    if (key) workspace.current.setKey(key);
  });
  connect(&board, &FindingBoard::changed, this, &SurveyActions::refresh);
  connect(&labels, &Labelling::changed, this, &SurveyActions::refresh);
  connect(&labels, &Labelling::offerChanged, this, &SurveyActions::refresh);
  connect(&workspace.document, &Document::stateChanged, this, &SurveyActions::refresh);
  refresh();
}

void SurveyActions::addToFileMenu(QMenu& menu) {
  menu.addActions({openLabels_, useOffered_, closeLabels_, again_});
}

void SurveyActions::addToGoMenu(QMenu& menu) {
  menu.addActions({next_, previous_});
}

void SurveyActions::refresh() {
  const SurveySession& survey = workspace_.survey;
  const auto name = [](const Path& path) { return menuText(shown(path.filename().string(), 60)); };
  const std::optional<Path> offer = survey.labels.offer();
  openLabels_->setEnabled(workspace_.document.dataset() != nullptr);
  useOffered_->setVisible(offer.has_value());
  if (offer) useOffered_->setText("Use " + name(*offer) + " as the label map");
  closeLabels_->setVisible(survey.labels.map() != nullptr);
  if (survey.labels.map()) closeLabels_->setText("Close the label map " + name(survey.labels.map()->path));
  again_->setEnabled(survey.state() != SurveySession::State::Waiting);
  for (QAction* action : {next_, previous_}) action->setEnabled(survey.findings.marks().marksRecords());
}

void SurveyActions::askForLabels() {
  const Path folder = workspace_.document.dataset()->fileList().files.front().path.parent_path();
  askForPaths(window_, {.title = "Open a label map: a pbtxt, or one name a line", .folder = folder},
              [this](const QStringList& paths) { workspace_.survey.labels.open(localPath(paths[0])); });
}

}  // namespace rs
