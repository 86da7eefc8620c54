#include "ui/inspector/reading_line.h"

#include <QPainter>
#include <QToolButton>

#include <absl/strings/ascii.h>

#include "ui/document/strings.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/theme.h"

namespace rs {
namespace {

/// What it is, and why we say so.
std::pair<std::string, std::string> textFor(const Inspection& found) {
  const LoadedRecord& record = *found.record;
  const Reading& reading = found.reading;
  if (found.target.number) return {"a number", "With no schema, its sign and type are not known."};
  if (!found.value && found.target.key)
    return {found.target.list != nullptr ? "no steps" : "absent", "Nothing to read."};
  if (!found.value) {
    const std::string size = counted(record.payload.size(), "byte");
    if (record.example.kind() == PayloadKind::Other)
      return {size + ": not an Example", "Fields are shown by number, as no schema is known."};
    return {size + (record.example.kind() == PayloadKind::Example ? ": an Example" : ": a SequenceExample"),
            "Choose a feature to see its value."};
  }
  if (!found.nothing.isEmpty()) return {emptinessLabel(found.value->emptiness()).toStdString(), "Nothing to read."};
  const bool binary = found.value->type == FeatureType::Binary;
  std::string what = reading.summary();
  if (binary && !found.stacked) {
    what = counted(found.value->stringAt(0).size(), "byte") + (reading.kind == Kind::Unknown ? "" : ": " + what);
  }
  std::string why = reading.certainty == Certainty::Guessed ? "a guess" : "";
  why += (why.empty() || reading.evidence.empty() ? "" : ": ") + reading.evidence;
  if (!why.empty())
    why[0] = why.starts_with("a guess") || why.starts_with("from") || why.starts_with("one")
                 ? absl::ascii_toupper(why[0])
                 : why[0];
  if (reading.kind == Kind::Tensor) return {what, why + ". Use parse_tensor, not decode_raw."};
  if (!reading.evidence.empty()) return {what, why};
  return {what, reading.kind == Kind::Unknown ? "No format is recognised." : binary ? why : "As stored."};
}

}  // namespace

ProblemLine::ProblemLine(const char* name) : text_(remarkLabel(name)) {
  text_->setContentsMargins(28, 4, 8, 4);
  setLayout(vbox({text_}));
  hide();
}

void ProblemLine::setText(const QString& text) {
  setRemark(*text_, {text});
  setVisible(!text.isEmpty());
}

void ProblemLine::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), tinted(severityColour(Severity::Error)));
  severityIcon(Severity::Error).paint(&painter, QRect(7, 4, 16, 16));
}

ReadingLine::ReadingLine(QAction* decodeAs) {
  summary_->setFont(boldFont());
  evidence_->setForegroundRole(QPalette::PlaceholderText);
  auto* button = new QToolButton;
  button->setDefaultAction(decodeAs);
  auto* grid = new QGridLayout;
  grid->setContentsMargins(8, 4, 6, 4);
  grid->setVerticalSpacing(1);
  grid->setHorizontalSpacing(6);
  grid->addWidget(summary_, 0, 0);
  grid->addWidget(evidence_, 1, 0);
  grid->addWidget(button, 0, 1, 2, 1, Qt::AlignTop);
  grid->setColumnStretch(0, 1);
  setLayout(vbox({grid, problem_}));
}

void ReadingLine::setInspection(const Inspection& found) {
  const auto [what, why] = textFor(found);
  summary_->setText(qt(what));
  evidence_->setText(qt(why));
  problem_->setText(found.problem);
}

}  // namespace rs
