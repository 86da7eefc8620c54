#include "ui/shell/tools_panel.h"

#include <QFileInfo>

#include "core/scans/scan_file.h"
#include "ui/compare/compare_tool.h"
#include "ui/document/strings.h"
#include "ui/parsing/code_tool.h"
#include "ui/parsing/explain_tool.h"
#include "ui/parsing/function_tool.h"
#include "ui/parsing/spec_tool.h"
#include "ui/shell/banner.h"
#include "ui/shell/workspace.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/layouts.h"

namespace rs {

ToolsPanel::ToolsPanel(Workspace& workspace, Banner& offers, Banner& news)
    : buttonRow_(hbox({}, {6, 4, 6, 4}, 4)),
      spec_(new SpecTool(workspace.document, workspace.browsing, workspace.current, workspace.analysis,
                         workspace.findings, workspace.tasks)),
      function_(new FunctionTool(workspace.document, workspace.current, workspace.findings, workspace.function,
                                 workspace.tasks)),
      compare_(new CompareTool(workspace.document, workspace.browsing, workspace.current, workspace.tasks)) {
  auto* code = new CodeTool(workspace.document, workspace.analysis, workspace.tasks);
  auto* explain =
      new ExplainTool(workspace.document, workspace.browsing, workspace.current, workspace.findings, workspace.tasks);
  addTool("specTool", "Try a spec", "tick", spec_);
  addTool("functionTool", "Run my code", "play", function_);
  addTool("codeTool", "Parsing code", "code", code);
  addTool("explainTool", "Explain an error", "help", explain);
  addTool("compareTool", "Compare", "layers", compare_);
  buttons_[0]->setChecked(true);
  setFocusProxy(spec_);
  buttonRow_->setAlignment(Qt::AlignLeft);
  setLayout(vbox({widgetOf(buttonRow_), {tools_, 1}}));

  copyCode_ = makeAction(this, "copyParsingCode", "Copy parsing &code", "code", QKeySequence("Ctrl+Shift+P"),
                         [code] { code->copyPython(); });
  explainError_ =
      makeAction(this, "explainError", "&Explain an error…", "help", QKeySequence("Ctrl+Shift+E"), [this, explain] {
        call(explain);
        explain->pasteError();
      });
  explainError_->setIconText("Explain error");
  copyCode_->setIconText("Copy parser");
  actions_ = {
      makeAction(this, "trySpec", "Try a parse &spec…", "tick", QKeySequence("Ctrl+T"), [this] { call(spec_); }),
      makeAction(this, "runMyCode", "&Run my code…", "play", QKeySequence("Ctrl+Shift+T"), [this] { call(function_); }),
      makeAction(this, "compareWith", "Compare &with…", "layers", QKeySequence("Ctrl+Shift+D"),
                 [this] {
                   call(compare_);
                   compare_->begin();
                 }),
      copyCode_, makeAction(this, "showParsingCode", "Show &parsing code", [this, code] { call(code); })};

  connect(code, &CodeTool::told, this, [this, code, &news](Severity severity, const QString& text) {
    news.say(severity, text, severity == Severity::Note ? "Show it" : "", [this, code, &news] {
      news.hide();
      call(code);
    });
  });
  connect(explain, &ExplainTool::dataAsked, this, &ToolsPanel::dataAsked);
  connect(spec_, &SpecTool::runAsked, this, [this](const Path& file) {
    call(function_);
    if (!file.empty()) function_->choose(file);
  });
  connect(spec_, &SpecTool::refused, this, &ToolsPanel::failed);
  // Once for each dataset; after that the tool has the offer.
  connect(spec_, &SpecTool::foundBeside, this, [this, &workspace, &offers](const Path& path) {
    ProjectSession& project = workspace.document.project();
    if (!project.recalled("specOffered").empty() || project.shared()->localFile("spec")) return;
    project.remember("specOffered", {"true"});
    offers.say(Severity::Note, shown(path.filename().string()) + " lies beside the data, and may say how it is parsed.",
               "Try it", [this, path, &offers] {
                 offers.hide();
                 trySpec(path);
               });
  });
  connect(&workspace.document, &Document::stateChanged, this, [this, &document = workspace.document] {
    const auto spec = document.project().shared()->localFile("spec");
    if (spec && document.state() == Document::State::Indexing && !isNamedAsScan(document.names().front()))
      spec_->open(*spec);
  });
  connect(&workspace.document, &Document::reset, &offers, &QWidget::hide);
}

void ToolsPanel::addTool(const char* name, const QString& title, std::string_view iconName, QWidget* tool) {
  auto* button = named(new QToolButton, name);
  button->setText(title);
  button->setIcon(icon(iconName));
  button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  button->setCheckable(true);
  button->setAutoRaise(true);
  // The widest tool must not keep the tabs wide while it is not visible.
  tool->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  tools_->addWidget(tool);
  buttons_ << button;
  buttonRow_->addWidget(button);
  connect(button, &QToolButton::clicked, this, [this, tool] { call(tool); });
}

void ToolsPanel::call(QWidget* tool) {
  tools_->setCurrentWidget(tool);
  for (int each = 0; each < buttons_.size(); ++each) buttons_[each]->setChecked(each == tools_->currentIndex());
  setFocusProxy(tool);
  emit called();
}

bool ToolsPanel::isWide() const {
  return tools_->currentWidget() == compare_;
}

void ToolsPanel::trySpec(const Path& path) {
  call(spec_);
  spec_->open(path);
}

void ToolsPanel::compareWith(const QStringList& paths) {
  call(compare_);
  compare_->compareWith(paths);
}

bool ToolsPanel::takeDrop(const QStringList& paths) {
  if (compare_->isVisible()) {
    compare_->compareWith(paths);
    return true;
  }
  if (paths.size() != 1) return false;
  if (function_->isVisible() && paths[0].endsWith(".py", Qt::CaseInsensitive)) {
    function_->choose(localPath(paths[0]));
    return true;
  }
  const QString name = QFileInfo(paths[0]).fileName().toLower();
  const bool isSpec =
      name.endsWith(".py") || name == "features.json" || (name.contains("schema") && name.endsWith(".pbtxt"));
  if (isSpec) trySpec(localPath(paths[0]));
  return isSpec;
}

}  // namespace rs

#include "moc_tools_panel.cpp"
