#include "ui/filter/filter_bar.h"

#include <QApplication>
#include <QKeyEvent>
#include <QListView>
#include <QPainter>
#include <QStyledItemDelegate>

#include "ui/document/browsing.h"
#include "ui/document/column_layout.h"
#include "ui/document/document.h"
#include "ui/document/filtering.h"
#include "ui/document/settings.h"
#include "ui/document/strings.h"
#include "ui/filter/filter_help.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/theme.h"

namespace rs {
namespace {

constexpr std::size_t kMaxCompletions = 100;
constexpr std::size_t kRememberedFilters = 30;
constexpr int kMeaningRole = Qt::UserRole;
constexpr const char* kHistorySetting = "filters/history";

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

int lettersBefore(std::string_view text, std::size_t byte) {
  return static_cast<int>(qt(text.substr(0, byte)).size());
}

}  // namespace

FilterBar::FilterBar(Document& document, Browsing& browsing, ColumnLayout& columns, Filtering& filtering)
    : document_(document), browsing_(browsing), columns_(columns), filtering_(filtering) {
  named(this, "filter", "Filter");
  setPlaceholderText("Filter, such as label == 7  (Ctrl+F)");
  setMaxLength(INT_MAX);
  setMinimumWidth(fontMetrics().averageCharWidth() * 28);
  addAction(icon("filter"), LeadingPosition)->setEnabled(false);
  QAction* help =
      makeAction(this, "filterHelp", "How to write a filter", "help", Qt::Key_F1, [this] { showFilterHelp(*this); });
  help->setShortcutContext(Qt::WidgetShortcut);
  QAction* clear = makeAction(this, "emptyFilter", "Clear the filter (Esc)", "close", {}, [this] { clearFilter(); });
  addAction(help, TrailingPosition);
  addAction(makeAction(this, "filterHistory", "Earlier filters (↓)", "recent", {}, [this] { offerHistory(); }),
            TrailingPosition);
  addAction(clear, TrailingPosition);
  clear->setVisible(false);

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
  connect(this, &QLineEdit::textChanged, clear, [clear](const QString& typed) { clear->setVisible(!typed.isEmpty()); });
  connect(&filtering, &Filtering::textChanged, this, &FilterBar::followFilter);
  connect(&browsing, &Browsing::rowsChanged, this, &FilterBar::remember);
}

void FilterBar::clearFilter() {
  clear();
  if (!filtering_.text().empty()) filtering_.apply("", Filtering::Among::Scope);
}

void FilterBar::followFilter() {
  const std::string& filter = filtering_.text();
  const std::optional<FilterError>& error = filtering_.error();
  const bool isTypedOver = isModified() && text() != qt(filter);
  // A search may fail long after it began, when the next filter is being typed.
  if (error && isTypedOver && hasFocus()) return;
  completer_->popup()->hide();
  if (text() != qt(filter)) setText(qt(filter));
  setModified(false);
  if (error && error->end > 0) {
    setFocus();
    const int begin = lettersBefore(filter, error->begin);
    setSelection(begin, lettersBefore(filter, error->end) - begin);
  }
  update();
}

void FilterBar::remember() {
  const std::string& filter = browsing_.filter();
  if (filter.empty() || filter == remembered_ || browsing_.search() != Browsing::Search::Done) return;
  remembered_ = filter;
  Settings settings;
  std::vector<std::string> history = settings.bytesList(kHistorySetting);
  std::erase(history, filter);
  history.insert(history.begin(), filter);
  history.resize(std::min(history.size(), kRememberedFilters));
  settings.setBytesList(kHistorySetting, history);
}

void FilterBar::offerCompletions(bool asked) {
  const std::string typed = text().toStdString();
  const std::size_t cursor = text().left(cursorPosition()).toStdString().size();
  Completions completions = completionsAt(typed, cursor, document_.keys(), columns_.computed(), kMaxCompletions);
  const std::string_view word = std::string_view(typed).substr(completions.begin, completions.end - completions.begin);
  const bool isDone = completions.choices.size() == 1 && completions.choices[0].text == word;
  const bool opensCall = cursor > 0 && typed[cursor - 1] == '(';
  if (!asked && (isDone || (completions.begin == cursor && !opensCall))) completions = {};
  offersHistory_ = false;
  offer(std::move(completions));
}

void FilterBar::offerHistory() {
  Completions history{0, text().toStdString().size()};
  for (std::string& filter : Settings().bytesList(kHistorySetting)) history.choices.push_back({std::move(filter)});
  offersHistory_ = true;
  setFocus();
  offer(std::move(history));
}

void FilterBar::offer(Completions completions) {
  offered_ = std::move(completions);
  if (offered_.choices.empty() && !offersHistory_) return completer_->popup()->hide();
  choices_->clear();
  const auto add = [this](const QString& title, const QString& meaning) {
    auto* item = new QStandardItem(title);
    item->setData(meaning, kMeaningRole);
    item->setEnabled(std::cmp_less(choices_->rowCount(), offered_.choices.size()));
    choices_->appendRow(item);
  };
  for (const Completions::Choice& choice : offered_.choices) add(shown(choice.text, 300), shown(choice.meaning));
  if (offered_.leftOut > 0) add(qt("and " + grouped(offered_.leftOut) + " more; type on to narrow them"), "");
  if (offered_.choices.empty()) add("The filters that you apply are listed here.", "");
  completer_->complete();
}

void FilterBar::take(int choice) {
  completer_->popup()->hide();
  if (choice < 0 || std::cmp_greater_equal(choice, offered_.choices.size())) return;
  const std::string typed = text().toStdString();
  const std::string chosen = offered_.choices[choice].text;
  if (offersHistory_) {
    setModified(false);
    return filtering_.apply(chosen, Filtering::Among::Scope);
  }
  const int begin = lettersBefore(typed, offered_.begin);
  setSelection(begin, lettersBefore(typed, offered_.end) - begin);
  insert(qt(chosen));
  if (!chosen.ends_with('(')) completer_->popup()->hide();
}

bool FilterBar::event(QEvent* event) {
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

void FilterBar::keyPressEvent(QKeyEvent* event) {
  QAbstractItemView& popup = *completer_->popup();
  const int key = event->key();
  event->accept();
  if (key == Qt::Key_Return || key == Qt::Key_Enter) {
    if (popup.isVisible() && popup.currentIndex().isValid()) return take(popup.currentIndex().row());
    popup.hide();
    filtering_.apply(text().toStdString(), Filtering::Among::Scope);
  } else if (key == Qt::Key_Escape) {
    popup.isVisible() ? popup.hide() : clearFilter();
  } else if (key == Qt::Key_Space && event->modifiers() == Qt::ControlModifier) {
    offerCompletions(true);
  } else if ((key == Qt::Key_Down || key == Qt::Key_Up) && !popup.isVisible()) {
    offerHistory();
  } else {
    if (key == Qt::Key_Left || key == Qt::Key_Right) popup.hide();
    QLineEdit::keyPressEvent(event);
  }
}

void FilterBar::paintEvent(QPaintEvent* event) {
  QLineEdit::paintEvent(event);
  if (!filtering_.error() || isModified()) return;
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(severityColour(Severity::Error), 2));
  painter.drawRoundedRect(rect().adjusted(1, 1, -1, -1), 2, 2);
}

}  // namespace rs
