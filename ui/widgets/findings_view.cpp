#include "ui/widgets/findings_view.h"

#include <QApplication>
#include <QClipboard>
#include <QMenu>
#include <QScrollBar>

#include "core/repair/steps.h"
#include "ui/document/finding_board.h"
#include "ui/document/strings.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/theme.h"

namespace rs {
namespace {

QString placesOf(const Finding& finding) {
  QStringList lines;
  const std::uint64_t count = finding.count.value_or(finding.records.size());
  if (!finding.records.empty()) {
    const std::string numbers = recordsText(finding.records, count);
    lines << qt(count == 1 ? "Record " + numbers : counted(count, "record") + ": " + numbers);
  } else if (count > 0) {
    lines << qt(counted(count, "record"));
  }
  if (finding.filter) lines << "The filter for them is " + shown(finding.filter->text(), 300);
  if (finding.file) lines << shown(*finding.file + (finding.offset ? ", at byte " + grouped(*finding.offset) : ""));
  return lines.join('\n');
}

}  // namespace

FindingsView::FindingsView(Silencing silencing) {
  splitIn(splitter_, list_, buildDetails(), {1000, 1100})->setStretchFactor(1, 1);
  addWidget(buildEmptyPage());
  addWidget(splitter_);
  setFocusProxy(currentWidget());
  for (QPushButton* button : {accept_, silence_}) button->setVisible(silencing == Silencing::Offered);
  connect(accept_->menu(), &QMenu::aboutToShow, this, &FindingsView::offerAcceptance);
  connect(mend_, &QPushButton::clicked, this, [this] { emit fixAsked(list_->current()); });

  connect(list_, &FindingListView::currentFindingChanged, this, &FindingsView::showCurrent);
  connect(list_, &FindingListView::chosen, this, &FindingsView::chosen);
  connect(list_, &FindingListView::recordsAsked, this, &FindingsView::recordsAsked);
  connect(show_, &QPushButton::clicked, this, [this] { emit recordsAsked(list_->current()); });
  connect(silence_->menu(), &QMenu::aboutToShow, this, &FindingsView::offerSilences);
  connect(copy_, &QPushButton::clicked, this, [this] {
    QApplication::clipboard()->setText(qt(list_->current()->code));
    copy_->setIcon(icon("tick"));
  });
}

QWidget* FindingsView::buildEmptyPage() {
  headline_->setFont(boldFont());
  headline_->setAlignment(Qt::AlignCenter);
  explanation_->setMargin(4);
  QWidget* page = widgetOf(vbox({Spring{2}, headline_, explanation_, Spring{3}}, {80, 16, 80, 16}, kStyleSpacing));
  page->setFocusPolicy(Qt::StrongFocus);
  page->setBackgroundRole(QPalette::Base);
  page->setAutoFillBackground(true);
  return page;
}

QWidget* FindingsView::buildCodeBox() {
  code_->setFont(fixedFont());
  code_->setReadOnly(true);
  code_->setTabChangesFocus(true);
  code_->setLineWrapMode(QPlainTextEdit::NoWrap);
  codeBox_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
  codeBox_->setLayout(hbox({{code_, 1}, {copy_, 0, Qt::AlignTop}}, {}, kStyleSpacing));
  return codeBox_;
}

QWidget* FindingsView::buildDetails() {
  form_->setContentsMargins(10, 10, 10, 4);
  form_->setHorizontalSpacing(14);
  form_->setVerticalSpacing(8);
  form_->setLabelAlignment(Qt::AlignLeft | Qt::AlignTop);
  severity_->setFont(boldFont());
  form_->addRow(severity_, message_);
  form_->addRow(mutedLabel("Where"), where_);
  form_->addRow(mutedLabel("TensorFlow"), effect_);
  form_->addRow(mutedLabel("Fix"), fix_);
  form_->addRow(mutedLabel("Code"), buildCodeBox());
  for (QLabel* label : {message_, where_, effect_, fix_}) label->setAlignment(Qt::AlignTop);

  show_->setIcon(icon("filter"));
  silence_->setMenu(new QMenu(silence_));
  accept_->setMenu(new QMenu(accept_));
  accept_->setToolTip("Hide it for the records that have it today. A new record is still reported");
  silence_->setToolTip("Hide this rule for good");
  mend_->setIcon(icon("wrench"));
  mend_->setToolTip("Add a step to the Repair tab, which writes a copy. Your data is not changed");
  details_ = vbox({form_, Spring()}, {}, 6);
  return widgetOf(
      vbox({{scrolling(widgetOf(details_)), 1}, hbox({show_, mend_, Spring(), accept_, silence_}, {10, 4, 10, 6}, 6)}));
}

void FindingsView::setFindings(FindingList findings, const QString& headline, const QString& explanation) {
  headline_->setText(headline);
  explanation_->setText(explanation);
  const bool none = findings.empty();
  const bool focused = window()->focusWidget() == focusProxy();
  // A short list leaves its space to the details.
  const int before = list_->model()->rowCount();
  if (const int rows = static_cast<int>(findings.size()); rows != before || currentIndex() == 0) {
    const int whole = std::max(height(), 500);
    const int wanted = std::min(whole * 45 / 100, rows * (2 * fontMetrics().height() + 14) + 6);
    splitter_->setSizes({wanted, whole - wanted});
  }
  list_->setFindings(std::move(findings));
  setCurrentIndex(none ? 0 : 1);
  setFocusProxy(none ? currentWidget() : list_);
  if (focused) setFocus();
}

void FindingsView::showCurrent() {
  const FindingPtr finding = list_->current();
  emit shownChanged();
  if (!finding) return;
  const QString severity = qt(severityName(finding->severity));
  severity_->setText(severity.left(1).toUpper() + severity.mid(1));
  const auto fill = [this](QLabel* label, const QString& text) {
    label->setText(text);
    form_->setRowVisible(label, !text.isEmpty());
  };
  fill(message_, shownLines(finding->message));
  fill(where_, placesOf(*finding));
  fill(effect_, shownLines(finding->effect));
  fill(fix_, shownLines(finding->fix));
  form_->setRowVisible(codeBox_, !finding->code.empty());
  if (const QString code = shownLines(finding->code); code != code_->toPlainText()) {
    code_->setPlainText(code);
    code_->setFixedHeight(code_->fontMetrics().lineSpacing() * std::min(code_->blockCount(), 12) + 12 +
                          code_->horizontalScrollBar()->sizeHint().height());
  }
  copy_->setIcon(icon("copy"));
  show_->setText(recordsOffer(*finding));
  show_->setVisible(namesRecords(*finding));
  const auto step = stepFor(*finding);
  mend_->setVisible(step && !silence_->isHidden());
  if (step)
    mend_->setText(step->kind == RepairStep::Kind::Shuffle ? "Shuffle…"
                   : hasMend(*finding)                     ? "Fix…"
                                                           : "Drop these records…");
}

void FindingsView::offerAcceptance() {
  QMenu& menu = *accept_->menu();
  menu.clear();
  const FindingPtr finding = list_->current();
  const std::uint64_t count = finding->count.value_or(finding->records.size());
  menu.addAction(count > 1 ? qt("All " + counted(count, "record")) : "This finding", this,
                 [this, finding] { emit acceptAsked(finding, std::nullopt); });
  if (const auto record = currentRecord(); count > 1 && !finding->file && record && finding->records.contains(*record))
    menu.addAction(qt("Only record " + grouped(*record)), this,
                   [this, finding, record] { emit acceptAsked(finding, record); });
}

void FindingsView::offerSilences() {
  QMenu& menu = *silence_->menu();
  menu.clear();
  const FindingPtr finding = list_->current();
  const auto offer = [&](const Silence& silence) {
    menu.addAction(menuText(silenceTitle(silence)), this, [this, silence] { emit silenceAsked(silence); });
  };
  if (finding->feature) offer({finding->rule, finding->feature});
  offer({finding->rule});
}

}  // namespace rs

#include "moc_findings_view.cpp"
