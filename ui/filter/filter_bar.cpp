#include "ui/filter/filter_bar.h"

#include <QApplication>
#include <QKeyEvent>
#include <QListView>
#include <QPainter>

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

constexpr std::size_t kRememberedFilters = 30;

constexpr const char* kHistorySetting = "filters/history";

}  // namespace

FilterBar::FilterBar(Document& document, Browsing& browsing, ColumnLayout& columns, Filtering& filtering)
    : ExpressionEdit(document, columns), browsing_(browsing), filtering_(filtering) {
  named(this, "filter", "Filter");
  setPlaceholderText("Filter, such as label == 7  (Ctrl+F)");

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

  connect(this, &ExpressionEdit::entered, this,
          [this] { filtering_.apply(text().toStdString(), Filtering::Among::Scope); });
  connect(this, &ExpressionEdit::escaped, this, &FilterBar::clearFilter);
  connect(this, &ExpressionEdit::downPressed, this, &FilterBar::offerHistory);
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
  const std::optional<ExpressionError>& error = filtering_.error();
  const bool isTypedOver = isModified() && text() != qt(filter);
  // A search may fail long after it began, when the next filter is being typed.
  if (error && isTypedOver && hasFocus()) return;
  hideChoices();
  if (text() != qt(filter)) setText(qt(filter));
  setModified(false);
  if (error && error->end > 0) {
    setFocus();
    selectBytes(error->begin, error->end);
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

void FilterBar::offerHistory() {
  std::vector<Completions::Choice> history;
  for (std::string& filter : Settings().bytesList(kHistorySetting)) history.push_back({std::move(filter)});
  offerWhole(std::move(history), "The filters that you apply are listed here.");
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
