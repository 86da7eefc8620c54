// A box for code or a traceback, which stays quick however much is pasted into it. UI thread only.
#pragma once

#include <QPlainTextEdit>

namespace rs {

class CodeBox : public QPlainTextEdit {
  Q_OBJECT

 public:
  /// `placeholder` is shown while it is empty.
  CodeBox(const char* name, const QString& title, const QString& placeholder);

  /// Text too long to lay out at once is kept whole and not shown; if the box is read-only, its start is shown.
  void setContent(const QString& text);
  [[nodiscard]] QString content() const { return unshown_.isEmpty() ? toPlainText() : unshown_; }
  /// Goes to a line, from 1, and tints it until the text changes.
  void markLine(int line);
  void colourAsPython();

 signals:
  /// By Ctrl+Enter, or by a paste that is all of the content.
  void submitted();
  void fileDropped(const QString& path);

 protected:
  void keyPressEvent(QKeyEvent* event) override;
  void dropEvent(QDropEvent* event) override;
  void changeEvent(QEvent* event) override;
  [[nodiscard]] bool canInsertFromMimeData(const QMimeData* source) const override;
  void insertFromMimeData(const QMimeData* source) override;

 private:
  QString unshown_;
};

}  // namespace rs
