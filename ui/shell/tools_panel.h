// One tab for the tools that work on the dataset as a whole, and the actions that lead to them. UI thread only.
#pragma once

#include <QStackedWidget>
#include <QToolButton>

#include "core/base/files.h"

namespace rs {

class Banner;
class CompareTool;
class FunctionTool;
class SpecTool;
struct Workspace;

class ToolsPanel : public QWidget {
  Q_OBJECT

 public:
  /// `offers` and `news` are the window's, for a spec beside the data and for what was copied.
  ToolsPanel(Workspace& workspace, Banner& offers, Banner& news);

  [[nodiscard]] const QList<QAction*>& menuActions() const { return actions_; }
  [[nodiscard]] QAction* copyCode() const { return copyCode_; }
  /// The one that needs no dataset yet.
  [[nodiscard]] QAction* explainError() const { return explainError_; }
  /// Whether the tool in front needs the inspector's space.
  [[nodiscard]] bool isWide() const;

  void trySpec(const Path& path);
  void compareWith(const QStringList& paths);
  /// Takes dropped files that are a spec by their name, or any that the visible tool asks for.
  bool takeDrop(const QStringList& paths);

 signals:
  /// The panel should come to the front, or has another tool in front.
  void called();
  void failed(const QString& why);
  void dataAsked();

 private:
  void addTool(const char* name, const QString& title, std::string_view iconName, QWidget* tool);
  void call(QWidget* tool);

  /// Not a QButtonGroup, in which Tab stops at one button only.
  QList<QToolButton*> buttons_;
  QLayout* buttonRow_;
  QStackedWidget* tools_ = new QStackedWidget;
  SpecTool* spec_;
  FunctionTool* function_;
  CompareTool* compare_;
  QAction* copyCode_;
  QAction* explainError_;
  QList<QAction*> actions_;
};

}  // namespace rs
