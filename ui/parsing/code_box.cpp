#include "ui/parsing/code_box.h"

#include <QMimeData>
#include <QRegularExpression>
#include <QSyntaxHighlighter>
#include <QTextBlock>

#include "ui/document/strings.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/theme.h"

namespace rs {
namespace {

constexpr qsizetype kMaxShownLength = 30'000;

class PythonColours : public QSyntaxHighlighter {
 public:
  using QSyntaxHighlighter::QSyntaxHighlighter;

 protected:
  void highlightBlock(const QString& text) override {
    static const QRegularExpression kToken(
        R"re((#.*|""".*)|("(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+')|)re"
        R"re(\b(?:def|return|import|from|as|for|in|if|else|lambda|None|True|False)\b)re");
    for (const QRegularExpressionMatch& token : kToken.globalMatch(text)) {
      const QColor colour = token.hasCaptured(1) ? mutedColour() : seriesColour(token.hasCaptured(2) ? 2 : 0);
      setFormat(static_cast<int>(token.capturedStart()), static_cast<int>(token.capturedLength()), colour);
    }
  }
};

QString droppedFile(const QMimeData& source) {
  return source.hasUrls() ? source.urls().value(0).toLocalFile() : QString();
}

}  // namespace

CodeBox::CodeBox(const char* name, const QString& title, const QString& placeholder) {
  named(this, name, title);
  setPlaceholderText(placeholder);
  setFont(fixedFont());
  setFrameShape(QFrame::NoFrame);
  setTabChangesFocus(true);
  setLineWrapMode(NoWrap);
  connect(document(), &QTextDocument::contentsChange, this, [this, placeholder] {
    unshown_.clear();
    setPlaceholderText(placeholder);
    setExtraSelections({});
  });
}

void CodeBox::setContent(const QString& text) {
  const QString size = qt(counted(text.size(), "character"));
  if (text.size() <= kMaxShownLength) {
    setPlainText(text);
    unshown_.clear();
  } else if (isReadOnly()) {
    setPlainText(text.left(kMaxShownLength) + "\n\n# This is the start of " + size + ". Copy and Save give them all.");
    unshown_ = text;
  } else {
    clear();
    setPlaceholderText(size + " are too many to show, but all are used. Type or paste to replace them.");
    unshown_ = text;
  }
}

void CodeBox::markLine(int line) {
  const QTextBlock block = document()->findBlockByNumber(line - 1);
  if (!block.isValid() || !unshown_.isEmpty()) return;
  QTextEdit::ExtraSelection mark{QTextCursor(block), {}};
  mark.format.setBackground(translucent(severityColour(Severity::Error), 50));
  mark.format.setProperty(QTextFormat::FullWidthSelection, true);
  setTextCursor(mark.cursor);
  setExtraSelections({mark});
}

void CodeBox::colourAsPython() {
  (new PythonColours(static_cast<QObject*>(this)))->setDocument(document());
}

void CodeBox::changeEvent(QEvent* event) {
  QPlainTextEdit::changeEvent(event);
  auto* colours = findChild<QSyntaxHighlighter*>();
  if (event->type() == QEvent::PaletteChange && colours != nullptr) colours->rehighlight();
}

void CodeBox::keyPressEvent(QKeyEvent* event) {
  const bool enter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
  if (enter && event->modifiers().testFlag(Qt::ControlModifier)) return emit submitted();
  QPlainTextEdit::keyPressEvent(event);
}

void CodeBox::dropEvent(QDropEvent* event) {
  QPlainTextEdit::dropEvent(event);
  // Accepting a proposed move would tell the file manager to delete the original.
  if (event->mimeData()->hasUrls()) event->setDropAction(Qt::CopyAction);
}

bool CodeBox::canInsertFromMimeData(const QMimeData* source) const {
  return source->hasText() || !droppedFile(*source).isEmpty();
}

void CodeBox::insertFromMimeData(const QMimeData* source) {
  if (const QString path = droppedFile(*source); !path.isEmpty()) return emit fileDropped(path);
  const QString text = source->text();
  const QTextCursor cursor = textCursor();
  const bool replacesAll = cursor.selectionEnd() - cursor.selectionStart() == document()->characterCount() - 1;
  if (text.size() <= kMaxShownLength) {
    insertPlainText(text);
    ensureCursorVisible();
  } else {
    setContent(toPlainText().replace(cursor.selectionStart(), cursor.selectionEnd() - cursor.selectionStart(), text));
  }
  if (replacesAll) emit submitted();
}

}  // namespace rs

#include "moc_code_box.cpp"
