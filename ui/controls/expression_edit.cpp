#include "ui/controls/expression_edit.h"

#include <QApplication>
#include <QKeyEvent>
#include <QStyledItemDelegate>

#include "ui/document/column_layout.h"
#include "ui/document/document.h"
#include "ui/document/strings.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/theme.h"

namespace rs {
namespace {

constexpr std::size_t kMaxCompletions = 100;
constexpr int kMeaningRole = Qt::UserRole;

class ChoiceDelegate final : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
    return {0, option.fontMetrics.height() + 6};
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    QStyledItemDelegate::paint(painter, option, index);
    const bool chosen = option.state.testFlag(QStyle::State_Selected);
    const QRect area =
        option.rect.adjusted(option.fontMetrics.horizontalAdvance(index.data().toString()) + 20, 0, -6, 0);
    painter->setPen(chosen ? option.palette.color(QPalette::HighlightedText) : mutedColour());
    painter->drawText(area, Qt::AlignRight | Qt::AlignVCenter,
                      option.fontMetrics.elidedText(index.data(kMeaningRole).toString(), Qt::ElideRight, area.width()));
  }
};

}  // namespace

ExpressionEdit::ExpressionEdit(const Document& document, const ColumnLayout& columns)
    : document_(document), columns_(columns) {
  setMaxLength(INT_MAX);
  completer_->setWidget(this);
  completer_->setMaxVisibleItems(12);
  completer_->popup()->setObjectName("completions");
  completer_->popup()->setFrameStyle(QFrame::Box | QFrame::Plain);
  completer_->popup()->setTextElideMode(Qt::ElideMiddle);
  completer_->popup()->setItemDelegate(new ChoiceDelegate(this));
  connect(completer_, qOverload<const QModelIndex&>(&QCompleter::activated), this,
          [this](const QModelIndex& index) { take(index.row()); });
  // The window's shortcuts still work while the list is open, and some of them move the focus.
  // This comes during the bar's own destruction too, so it reads none of its members.
  QWidget* const popup = completer_->popup();
  connect(qApp, &QApplication::focusChanged, popup,
          [popup, bar = static_cast<QWidget*>(this)](const QWidget* /*before*/, const QWidget* now) {
            if (now != bar && now != popup) popup->hide();
          });
  connect(this, &QLineEdit::textEdited, this, [this] { offerCompletions(false); });
}

void ExpressionEdit::offerKeys() {
  const auto list = [this] {
    std::vector<Completions::Choice> choices;
    for (const std::string& key : document_.keys()) choices.push_back({filterKey(key)});
    for (const ComputedColumn& column : columns_.computed())
      choices.push_back({ColumnName{column.name, true}.text(), column.meaning});
    offerWhole(std::move(choices), "No key is known yet.");
  };
  addAction(makeAction(this, "listKeys", "List the keys (↓)", "down", {}, list), TrailingPosition);
  connect(this, &ExpressionEdit::downPressed, this, list);
  connect(this, &ExpressionEdit::escaped, this, [this] {
    clear();
    emit entered();
  });
}

void ExpressionEdit::selectBytes(std::size_t begin, std::size_t end) {
  const auto lettersBefore = [typed = text().toStdString()](std::size_t byte) {
    return static_cast<int>(qt(typed.substr(0, byte)).size());
  };
  setSelection(lettersBefore(begin), lettersBefore(end) - lettersBefore(begin));
}

void ExpressionEdit::offerWhole(std::vector<Completions::Choice> choices, const QString& ifNone) {
  offersWhole_ = true;
  setFocus();
  offer({0, text().toStdString().size(), std::move(choices)}, ifNone);
}

void ExpressionEdit::offerCompletions(bool asked) {
  const std::string typed = text().toStdString();
  const std::size_t cursor = text().left(cursorPosition()).toStdString().size();
  Completions completions = completionsAt(typed, cursor, document_.keys(), columns_.computed(), kMaxCompletions);
  const std::string_view word = std::string_view(typed).substr(completions.begin, completions.end - completions.begin);
  const bool isDone = completions.choices.size() == 1 && completions.choices[0].text == word;
  const bool opensCall = cursor > 0 && typed[cursor - 1] == '(';
  if (!asked && (isDone || (completions.begin == cursor && !opensCall))) completions = {};
  offersWhole_ = false;
  offer(std::move(completions));
}

void ExpressionEdit::offer(Completions completions, const QString& ifNone) {
  offered_ = std::move(completions);
  if (offered_.choices.empty() && !offersWhole_) return completer_->popup()->hide();
  choices_->clear();
  const auto add = [this](const QString& title, const QString& meaning) {
    auto* item = new QStandardItem(title);
    item->setData(meaning, kMeaningRole);
    item->setEnabled(std::cmp_less(choices_->rowCount(), offered_.choices.size()));
    choices_->appendRow(item);
  };
  for (const Completions::Choice& choice : offered_.choices) add(shown(choice.text, 300), shown(choice.meaning));
  if (offered_.leftOut > 0) add(qt("and " + grouped(offered_.leftOut) + " more; type on to narrow them"), "");
  if (offered_.choices.empty()) add(ifNone, "");
  completer_->complete();
}

void ExpressionEdit::take(int choice) {
  completer_->popup()->hide();
  if (choice < 0 || std::cmp_greater_equal(choice, offered_.choices.size())) return;
  const std::string chosen = offered_.choices[choice].text;
  if (offersWhole_) {
    setText(qt(chosen));
    return emit entered();
  }
  selectBytes(offered_.begin, offered_.end);
  insert(qt(chosen));
  if (!chosen.ends_with('(')) completer_->popup()->hide();
}

bool ExpressionEdit::event(QEvent* event) {
  const auto is = [event](QEvent::Type type, Qt::Key key) {
    return event->type() == type && static_cast<QKeyEvent*>(event)->key() == key;
  };
  // Neither would reach keyPressEvent: Tab moves the focus, and Esc is a shortcut of the window's.
  if (is(QEvent::KeyPress, Qt::Key_Tab) && completer_->popup()->isVisible()) {
    take(std::max(0, completer_->popup()->currentIndex().row()));
  } else if (!is(QEvent::ShortcutOverride, Qt::Key_Escape)) {
    return QLineEdit::event(event);
  }
  event->accept();
  return true;
}

void ExpressionEdit::keyPressEvent(QKeyEvent* event) {
  QAbstractItemView& popup = *completer_->popup();
  const int key = event->key();
  event->accept();
  if (key == Qt::Key_Return || key == Qt::Key_Enter) {
    if (popup.isVisible() && popup.currentIndex().isValid()) return take(popup.currentIndex().row());
    popup.hide();
    emit entered();
  } else if (key == Qt::Key_Escape) {
    popup.isVisible() ? popup.hide() : emit escaped();
  } else if (key == Qt::Key_Space && event->modifiers() == Qt::ControlModifier) {
    offerCompletions(true);
  } else if ((key == Qt::Key_Down || key == Qt::Key_Up) && !popup.isVisible()) {
    emit downPressed();
  } else {
    if (key == Qt::Key_Left || key == Qt::Key_Right) popup.hide();
    QLineEdit::keyPressEvent(event);
  }
}

}  // namespace rs

#include "moc_expression_edit.cpp"
