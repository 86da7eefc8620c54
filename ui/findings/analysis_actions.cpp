#include "ui/findings/analysis_actions.h"

#include "core/checks/label_map.h"
#include "ui/document/analysis_session.h"
#include "ui/document/current_record.h"
#include "ui/document/document.h"
#include "ui/document/finding_board.h"
#include "ui/document/labelling.h"
#include "ui/document/marks.h"
#include "ui/document/strings.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/path_dialog.h"

namespace rs {

AnalysisActions::AnalysisActions(Document& document, CurrentRecord& current, AnalysisSession& analysis,
                                 FindingBoard& findings, Labelling& labels, QWidget* window)
    : QObject(window), document_(document), analysis_(analysis), findings_(findings), labels_(labels), window_(window) {
  openLabels_ = makeAction(this, "openLabels", "Open label &map…", [this] { askForLabels(); });
  useOffered_ = makeAction(this, "useLabels", "", [&labels] { labels.open(*labels.offer()); });
  closeLabels_ = makeAction(this, "closeLabels", "", [&labels] { labels.close(); });
  again_ =
      makeAction(this, "checkAgain", "Check a&gain", "", QKeySequence("Shift+F5"), [&analysis] { analysis.restart(); });
  next_ = makeAction(this, "nextMarked", "&Next marked record", "", Qt::Key_F8,
                     [&findings] { findings.goToMarked(Direction::Next); });
  previous_ = makeAction(this, "previousMarked", "&Previous marked record", "", QKeySequence("Shift+F8"),
                         [&findings] { findings.goToMarked(Direction::Previous); });

  connect(&findings, &FindingBoard::arrived, &current, &CurrentRecord::lookAt);
  connect(&findings, &FindingBoard::changed, this, &AnalysisActions::refresh);
  connect(&labels, &Labelling::changed, this, &AnalysisActions::refresh);
  connect(&labels, &Labelling::offerChanged, this, &AnalysisActions::refresh);
  connect(&document, &Document::stateChanged, this, &AnalysisActions::refresh);
  refresh();
}

void AnalysisActions::refresh() {
  const auto name = [](const Path& path) { return menuText(shown(path.filename().string(), 60)); };
  const std::optional<Path> offer = labels_.offer();
  openLabels_->setEnabled(document_.dataset() != nullptr);
  useOffered_->setVisible(offer.has_value());
  if (offer) useOffered_->setText("Use " + name(*offer) + " as the label map");
  closeLabels_->setVisible(labels_.map() != nullptr);
  if (labels_.map()) closeLabels_->setText("Close the label map " + name(labels_.map()->path));
  again_->setEnabled(analysis_.state() != AnalysisSession::State::Waiting);
  for (QAction* action : {next_, previous_}) action->setEnabled(findings_.marks().marksRecords());
}

void AnalysisActions::askForLabels() {
  const Path folder = document_.dataset()->fileList().files.front().path.parent_path();
  askForPaths(window_, {.title = "Open a label map: a pbtxt, or one name a line", .folder = folder},
              [this](const QStringList& paths) { labels_.open(localPath(paths[0])); });
}

}  // namespace rs
