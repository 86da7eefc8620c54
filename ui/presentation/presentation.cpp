#include "ui/presentation/presentation.h"

#include <QKeyEvent>

#include "ui/document/prediction_text.h"
#include "ui/document/strings.h"
#include "ui/widgets/key_box.h"
#include "ui/widgets/thumbnail_painting.h"

namespace rs {

Presentation::Presentation(Workspace& workspace, QWidget* parent) : QWidget(parent, Qt::Window), workspace_(workspace) {
  setObjectName("presentation");
  setWindowTitle("Presentation");
  setAccessibleName("Presentation");
  connect(&workspace.current, &CurrentRecord::changed, this, &Presentation::load);
  connect(&workspace.document, &Document::reset, this, &QWidget::hide);
  connect(&workspace.model, &ModelSession::resultsChanged, this, qOverload<>(&QWidget::update));
  connect(&workspace.model, &ModelSession::runChanged, this, qOverload<>(&QWidget::update));
  connect(&workspace.model, &ModelSession::failed, this, [this](const QString& why) {
    failure_ = why;
    update();
  });
}

void Presentation::showEvent(QShowEvent* /*event*/) {
  load();
}

void Presentation::load() {
  constexpr int kLargestSide = 2048;
  if (!isVisible()) return;
  labelKey_ = workspace_.model.judging().label.value_or(likelyCaption(workspace_.document.keys()).value_or(""));
  ThumbnailOptions options{.side = kLargestSide, .naming = workspace_.survey.labels.naming()};
  if (!labelKey_.empty()) options.captionKey = labelKey_;
  if (!workspace_.document.pictureKeys().empty()) options.usualKey = workspace_.document.pictureKeys().front();
  loading_.start([this, options, record = workspace_.current.record()](const Job::Context& context) {
    Thumbnail picture;
    if (record && record->damage.empty())
      picture = thumbnailOf({.payload = record->payload}, record->readings, options);
    if (record && !record->damage.empty()) picture.problem = qt(record->damage);
    context.post([this, record, picture] {
      record_ = record ? std::optional(record->number) : std::nullopt;
      picture_ = picture;
      failure_.clear();
      update();
    });
  });
}

const RecordResult* Presentation::result() const {
  return record_ ? workspace_.model.results()->find(*record_) : nullptr;
}

QStringList Presentation::lines() const {
  QString prediction = failure_;
  if (const RecordResult* made = result()) {
    const Cell cell = predictedCell(*workspace_.model.results(), *made, workspace_.survey.labels.naming());
    prediction = made->rejected ? "Rejected: " + cell.problem : cell.text;
    if (!made->rejected && !prediction.isEmpty()) prediction.prepend("Predicted ");
    if (made->confidence) prediction += qt(fmt::format("  ·  score {:.2f}", *made->confidence));
    if (made->correct) prediction.prepend(*made->correct ? "✓ " : "✗ ");
  } else if (workspace_.model.running()) {
    prediction = "Running…";
  }
  QString about = record_ ? qt("Record " + grouped(*record_)) : "No record";
  if (record_ && !labelKey_.empty()) about += "  ·  " + shown(labelKey_) + " " + picture_.caption.text;
  return {prediction, about};
}

void Presentation::keyPressEvent(QKeyEvent* event) {
  Browsing& browsing = workspace_.browsing;
  const std::uint64_t row = browsing.currentRow().value_or(0);
  const int key = event->key();
  if (key == Qt::Key_Escape || key == Qt::Key_F11) {
    hide();
  } else if (key == Qt::Key_Return || key == Qt::Key_Enter) {
    if (record_ && workspace_.model.model() && !workspace_.model.running())
      workspace_.model.run(RecordSet({*record_, *record_ + 1}));
  } else if (key == Qt::Key_Left || key == Qt::Key_Up || key == Qt::Key_PageUp) {
    if (row > 0) browsing.choose(row - 1);
  } else if (key == Qt::Key_Right || key == Qt::Key_Down || key == Qt::Key_PageDown || key == Qt::Key_Space) {
    if (row + 1 < browsing.rows().size()) browsing.choose(row + 1);
  }
}

void Presentation::paintEvent(QPaintEvent* /*event*/) {
  const QColor dim(0xA8, 0xB0, 0xBC);
  QPainter painter(this);
  painter.fillRect(rect(), QColor(0x16, 0x18, 0x1D));
  const int unit = std::max(1, height() / 40);
  const auto write = [&](const QString& text, int top, int size, const QColor& ink) {
    QFont large = font();
    large.setPixelSize(size);
    painter.setFont(large);
    painter.setPen(ink);
    painter.drawText(QRect(0, top, width(), size * 3 / 2), Qt::AlignCenter,
                     QFontMetrics(large).elidedText(text, Qt::ElideRight, width() - 4 * unit));
  };
  const QRect stage = rect().adjusted(unit, unit, -unit, -10 * unit);
  if (!picture_.image.isNull()) {
    paintBoxes(painter, paintThumbnail(painter, stage, picture_.image), picture_.boxes, 3);
  } else {
    write(picture_.problem.isEmpty() ? "This record has no picture" : "This record " + picture_.problem,
          stage.center().y(), unit * 3 / 2, dim);
  }
  const QStringList beneath = lines();
  const bool rejected = result() != nullptr && result()->rejected;
  const bool wrong = rejected || (result() != nullptr && result()->correct == false);
  write(beneath[0], height() - 9 * unit, failure_.isEmpty() && !rejected ? unit * 5 / 2 : unit,
        wrong ? QColor(0xFF, 0x8A, 0x80) : QColor(Qt::white));
  write(beneath[1], height() - 5 * unit, unit * 3 / 2, dim);
  write(workspace_.model.model() ? "←  → browse      Enter runs the model      Esc leaves"
                                 : "←  → browse      Esc leaves",
        height() - 2 * unit, unit * 3 / 4, dim);
}

}  // namespace rs
