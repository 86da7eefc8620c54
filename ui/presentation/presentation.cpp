#include "ui/presentation/presentation.h"

#include <QKeyEvent>

#include "core/checks/label_guessing.h"
#include "core/profile/describe.h"
#include "ui/document/annotations.h"
#include "ui/document/browsing.h"
#include "ui/document/current_record.h"
#include "ui/document/document.h"
#include "ui/document/finding_board.h"
#include "ui/document/labelling.h"
#include "ui/document/marks.h"
#include "ui/document/model_session.h"
#include "ui/document/prediction_text.h"
#include "ui/document/strings.h"
#include "ui/document/tagging.h"
#include "ui/widgets/thumbnail_painting.h"

namespace rs {
namespace {

constexpr QColor kDim(0xA8, 0xB0, 0xBC);

std::vector<std::pair<QString, QString>> valuesOf(const LoadedRecord& record) {
  std::vector<std::pair<QString, QString>> values;
  for (const Feature& feature : record.example.features())
    values.emplace_back(shown(feature.key, 100), cellOf(record.example, feature, record.readings).text);
  for (const FeatureList& list : record.example.featureLists())
    values.emplace_back(shown(list.key, 100), cellOf(record.example, list, record.readings).text);
  std::ranges::sort(values);
  return values;
}

}  // namespace

Presentation::Presentation(Document& document, Browsing& browsing, CurrentRecord& current,
                           const Annotations& annotations, QWidget* parent)
    : QWidget(parent, Qt::Window),
      document_(document),
      browsing_(browsing),
      current_(current),
      annotations_(annotations) {
  setObjectName("presentation");
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle("Presentation");
  setAccessibleName("Presentation");
  connect(&current, &CurrentRecord::changed, this, &Presentation::load);
  connect(&document.project(), &ProjectSession::changed, this, qOverload<>(&QWidget::update));
  connect(&document, &Document::reset, this, &QWidget::close);
  connect(&annotations.model, &ModelSession::resultsChanged, this, qOverload<>(&QWidget::update));
  connect(&annotations.model, &ModelSession::runChanged, this, qOverload<>(&QWidget::update));
  connect(&annotations.model, &ModelSession::failed, this, [this](const QString& why) {
    failure_ = why;
    update();
  });
  load();
}

void Presentation::load() {
  constexpr int kMaxSide = 2048;
  labelKey_ = annotations_.model.scoringChoice().label.value_or(likelyCaption(document_.keys()).value_or(""));
  ThumbnailOptions options{.side = kMaxSide, .naming = annotations_.labels.naming()};
  if (!labelKey_.empty()) options.captionKey = labelKey_;
  if (!document_.pictureKeys().empty()) options.usualKey = document_.pictureKeys().front();
  loading_.start([this, options, record = current_.record()](const Job::Context& context) {
    Thumbnail picture;
    if (record && record->damage.empty())
      picture = thumbnailOf({.payload = record->payload}, record->readings, options);
    if (record && !record->damage.empty()) picture.problem = qt(record->damage);
    const bool showsValues = record && picture.image.isNull() && picture.problem.isEmpty();
    context.post([this, record, picture, values = showsValues ? valuesOf(*record) : decltype(values_)()] {
      values_ = values;
      record_ = record ? std::optional(record->number) : std::nullopt;
      picture_ = picture;
      failure_.clear();
      update();
    });
  });
}

const RecordResult* Presentation::result() const {
  return record_ ? annotations_.model.results()->find(*record_) : nullptr;
}

QStringList Presentation::lines() const {
  QString prediction = failure_;
  if (const RecordResult* made = result()) {
    const Cell cell = predictedCell(*annotations_.model.results(), *made, annotations_.labels.naming());
    prediction = made->rejected ? "Rejected: " + cell.problem : cell.text;
    if (!made->rejected && !prediction.isEmpty()) prediction.prepend("Predicted ");
    if (made->confidence) prediction += qt("  ·  score " + scoreText(*made->confidence));
    if (made->correct) prediction.prepend(*made->correct ? "✓ " : "✗ ");
  } else if (annotations_.model.running()) {
    prediction = "Running…";
  }
  QString about = record_ ? qt("Record " + document_.labelOf(*record_)) : "No record";
  if (!record_) return {prediction, about};
  // Before the label, which may be too long for the line.
  if (const FindingMark mark = annotations_.findings.marks().ofRecord(*record_)) {
    const Finding& worst = *mark.findings.front();
    const std::optional<std::string> feature = worst.featureIn(*record_);
    about += "  ·  ⚠ " + qt(ruleName(worst.rule)) + (feature ? " in " + shown(*feature, 60) : "");
  }
  if (!labelKey_.empty()) about += "  ·  " + shown(labelKey_) + " " + picture_.caption.text;
  return {prediction, about};
}

void Presentation::keyPressEvent(QKeyEvent* event) {
  const std::uint64_t row = browsing_.currentRow().value_or(0);
  const int key = event->key();
  if (key == Qt::Key_Escape || key == Qt::Key_F11) {
    close();
  } else if (key == Qt::Key_Return || key == Qt::Key_Enter) {
    if (record_ && annotations_.model.model() && !annotations_.model.running())
      annotations_.model.run(RecordSet({*record_, *record_ + 1}));
  } else if (key == Qt::Key_Left || key == Qt::Key_Up || key == Qt::Key_PageUp) {
    if (row > 0) browsing_.choose(row - 1);
  } else if (key == Qt::Key_Right || key == Qt::Key_Down || key == Qt::Key_PageDown || key == Qt::Key_Space) {
    if (row + 1 < browsing_.rows().size()) browsing_.choose(row + 1);
  }
}

void Presentation::paintValues(QPainter& painter, const QRect& stage) const {
  constexpr int kMaxRows = 14;
  constexpr int kMaxColumns = 3;
  const auto count = static_cast<int>(std::min<std::size_t>(values_.size(), std::size_t{kMaxRows} * kMaxColumns));
  const int columns = (count + kMaxRows - 1) / kMaxRows;
  const int rows = (count + columns - 1) / columns;
  const QSize cell(stage.width() / columns, stage.height() / std::max(rows, 9));
  QFont large = font();
  large.setPixelSize(std::max(1, std::min(cell.height() * 3 / 5, cell.width() / (columns > 1 ? 28 : 22))));
  painter.setFont(large);
  const auto write = [&](const QString& text, const QRect& place, Qt::Alignment side, const QColor& ink) {
    painter.setPen(ink);
    painter.drawText(place, static_cast<int>(side | Qt::AlignVCenter),
                     painter.fontMetrics().elidedText(text, Qt::ElideRight, place.width()));
  };
  const int gap = large.pixelSize();
  int keyWidth = 0;
  int valueWidth = 0;
  for (const auto& [key, value] : std::span(values_).first(count)) {
    keyWidth = std::max(keyWidth, painter.fontMetrics().horizontalAdvance(key) + 1);
    valueWidth = std::max(valueWidth, painter.fontMetrics().horizontalAdvance(value) + 1);
  }
  // Keys end at the same place from record to record, unless they or the values need the space.
  keyWidth = std::max(std::min(keyWidth, cell.width() * 3 / 5),
                      std::min(cell.width() * 2 / 5, cell.width() - gap - valueWidth));
  for (int at = 0; at < count; ++at) {
    const QRect place(
        {stage.left() + at / rows * cell.width(), stage.center().y() + (at % rows * 2 - rows) * cell.height() / 2},
        cell);
    if (at + 1 == count && std::ssize(values_) > count)
      return write(qt("and " + counted(values_.size() - at, "more feature")), place, Qt::AlignHCenter, kDim);
    write(values_[at].first, {place.topLeft(), QSize(keyWidth, cell.height())}, Qt::AlignRight, kDim);
    write(values_[at].second, place.adjusted(keyWidth + gap, 0, 0, 0), Qt::AlignLeft, Qt::white);
  }
}

void Presentation::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), QColor(0x16, 0x18, 0x1D));
  const int unit = std::max(1, height() / 40);
  const auto useType = [&](int size, const QColor& ink) {
    QFont large = font();
    large.setPixelSize(size);
    painter.setFont(large);
    painter.setPen(ink);
  };
  const auto write = [&](const QString& text, int top, int size, const QColor& ink) {
    useType(size, ink);
    painter.drawText(QRect(0, top, width(), size * 3 / 2), Qt::AlignCenter,
                     painter.fontMetrics().elidedText(text, Qt::ElideRight, width() - 4 * unit));
  };
  const QRect stage = rect().adjusted(unit, unit, -unit, -10 * unit);
  if (!picture_.image.isNull()) {
    const QRect place = paintThumbnail(painter, stage, picture_.image);
    paintBoxes(painter, place, picture_.boxes, 3);
    useType(unit, Qt::white);
    paintBoxTags(painter, place, picture_.boxes, rect());
  } else if (!values_.empty()) {
    paintValues(painter, stage);
  } else {
    write(picture_.problem.isEmpty() ? "This record has no picture" : "This record " + picture_.problem,
          stage.center().y(), unit * 3 / 2, kDim);
  }
  useType(unit * 3 / 2, Qt::white);
  paintTagChip(painter, stage, tagsText(document_, picture_.fingerprint, TagParts::Both));
  const QStringList beneath = lines();
  const bool rejected = result() != nullptr && result()->rejected;
  const bool wrong = rejected || (result() != nullptr && result()->correct == false);
  const QColor ink = wrong ? QColor(0xFF, 0x8A, 0x80) : QColor(Qt::white);
  if (failure_.isEmpty() && !rejected) {
    write(beneath[0], height() - 9 * unit, unit * 5 / 2, ink);
  } else {
    useType(unit, ink);
    painter.drawText(QRect(2 * unit, height() - 10 * unit, width() - 4 * unit, 5 * unit),
                     Qt::AlignCenter | Qt::TextWordWrap, beneath[0]);
  }
  write(beneath[1], height() - 5 * unit, unit * 3 / 2, kDim);
  const auto row = browsing_.currentRow();
  write(
      qt(fmt::format("{} of {}      ←  → browse      T tags      {}Esc leaves", grouped(row ? *row + 1 : 0),
                     grouped(browsing_.rows().size()), annotations_.model.model() ? "Enter runs the model      " : "")),
      height() - 2 * unit, unit * 3 / 4, kDim);
}

}  // namespace rs
