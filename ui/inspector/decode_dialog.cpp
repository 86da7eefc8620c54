#include "ui/inspector/decode_dialog.h"

#include <QDialogButtonBox>
#include <QGridLayout>
#include <QPainter>

#include "core/media/codecs/field_tree.h"
#include "ui/document/strings.h"
#include "ui/inspector/drawing.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/theme.h"

namespace rs {
namespace {

constexpr int kCandidateSide = 56;
constexpr int kPreviewSide = 280;

struct ReadingPreview {
  /// Square, or null if the reading gives nothing to draw.
  QImage image;
  QString text;
  QString problem;
};

void paintSparkline(QPainter& painter, const Trace& trace, int side) {
  const Trace::Extent all = trace.extent(0, trace.size());
  const auto heightOf = [&](double value) {
    return all.high > all.low ? (all.high / 2 - value / 2) / (all.high / 2 - all.low / 2) * (side - 5) + 2 : side / 2.0;
  };
  const std::size_t stride = trace.size() / side + 1;
  QPolygonF line;
  for (std::size_t at = 0; at < trace.size(); at += stride) {
    const Trace::Extent part = trace.extent(at, at + stride);
    const double x = static_cast<double>(at) * side / std::max<std::size_t>(1, trace.size() - 1);
    if (!part.empty()) line << QPointF(x, heightOf(part.low)) << QPointF(x, heightOf(part.high));
  }
  painter.drawPolyline(line);
}

QString previewText(const Feature& value, const Reading& reading) {
  std::string buffer;
  const Bytes bytes = unwrap(value.stringAt(0), reading.wrapping, buffer).value_or("");
  if (reading.display == Display::Text) return qt(printable(bytes, 400, LineBreaks::Keep));
  if (reading.display != Display::Fields)
    return qt(QByteArray(bytes.data(), std::min<qsizetype>(std::ssize(bytes), 96)).toHex(' ').toStdString());
  QStringList lines;
  for (const FieldNode& node : fieldTreeOf(bytes).fields) {
    if (lines.size() < 10) lines << qt(fmt::format("field {}: {}", node.field.number, node.valueText(30)));
  }
  return lines.join('\n');
}

ReadingPreview previewOfReading(const Feature& value, const Reading& reading, int side) {
  ReadingPreview preview{.problem = reading.problem.empty() ? QString() : sentence(reading.problem)};
  if (!reading.dtype) return {.text = previewText(value, reading), .problem = preview.problem};
  const bool flat = reading.display != Display::Picture && reading.display != Display::HeatMap;
  auto decoded = decode(value, 0, reading, {.targetSize = flat ? 0 : static_cast<std::size_t>(side)});
  if (!decoded) return {.problem = preview.problem.isEmpty() ? sentence(decoded.error().message) : preview.problem};
  if (reading.display == Display::Numbers) {
    QStringList values;
    for (std::size_t at = 0; at < std::min<std::size_t>(decoded->array.size(), 40); ++at)
      values << qt(decoded->array.text(at)).left(40);
    preview.text = values.join(", ") + (decoded->array.size() > 40 ? ", …" : "");
    return preview;
  }
  preview.image = QImage(side, side, QImage::Format_ARGB32_Premultiplied);
  preview.image.fill(Qt::transparent);
  QPainter painter(&preview.image);
  if (flat) {
    const auto array = std::make_shared<Array>(std::move(decoded->array));
    const std::size_t columns = array->shape.size() == 2 ? std::max<std::int64_t>(1, array->shape[1]) : 1;
    for (std::size_t column = 0; column < std::min<std::size_t>(columns, 4); ++column) {
      painter.setPen(seriesColour(column));
      paintSparkline(painter, Trace({}, array, column, columns), side);
    }
  } else if (const auto drawing = draw(*decoded, {.heat = reading.display == Display::HeatMap})) {
    QRect place({}, drawing->image.size().scaled(side, side, Qt::KeepAspectRatio).expandedTo({2, 2}));
    place.moveCenter(preview.image.rect().center());
    painter.drawImage(place, drawing->image);
  }
  painter.end();
  return preview;
}

}  // namespace

DecodeDialog::DecodeDialog(Document& document, InspectionPtr inspection, QWidget* parent)
    : QDialog(parent), inspection_(std::move(inspection)) {
  const std::string key = *inspection_->target.key;
  setObjectName("decodeDialog");
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle("Decode " + shown(key, 60) + " as");
  candidates_->setIconSize({kCandidateSide, kCandidateSide});
  candidates_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  typed_->setPlaceholderText("As inferred. Or type one: float32[28,28], uint8[height,width,3]:bgr, int16[-1,2], text");
  typed_->setClearButtonEnabled(true);
  if (const auto chosen = document.readings().views().find(key); chosen != document.readings().views().end()) {
    typed_->setText(qt(chosen->second.text()));
  }
  preview_->setAlignment(Qt::AlignCenter);
  preview_->setFixedSize(kPreviewSide + 12, kPreviewSide + 12);
  preview_->setFrameShape(QFrame::StyledPanel);
  preview_->setBackgroundRole(QPalette::Base);
  preview_->setAutoFillBackground(true);
  verdict_->setAlignment(Qt::AlignTop);
  auto* caption = new QLabel("&View");
  caption->setBuddy(typed_);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  use_ = named(buttons->button(QDialogButtonBox::Ok), "useView");
  for (QAbstractButton* button : buttons->buttons()) button->setIcon({});
  QLabel* scope = plainLabel("It applies to every record, and is remembered for this dataset.");
  scope->setForegroundRole(QPalette::PlaceholderText);

  auto* grid = new QGridLayout(this);
  grid->addWidget(candidates_, 0, 0, 2, 2);
  grid->addWidget(preview_, 0, 2);
  grid->addWidget(verdict_, 1, 2);
  grid->addWidget(caption, 2, 0);
  grid->addWidget(typed_, 2, 1, 1, 2);
  grid->addWidget(scope, 3, 0, 1, 2);
  grid->addWidget(buttons, 3, 2);
  grid->setRowStretch(1, 1);
  grid->setColumnStretch(1, 1);
  resize(740, 500);

  connect(candidates_, &QListWidget::currentItemChanged, this, [this](const QListWidgetItem* item) {
    if (item != nullptr) typed_->setText(item->data(Qt::UserRole).toString());
  });
  connect(candidates_, &QListWidget::itemDoubleClicked, this, &QDialog::accept);
  connect(typed_, &QLineEdit::textEdited, this, [this] { candidates_->setCurrentItem(nullptr); });
  connect(typed_, &QLineEdit::textChanged, this, &DecodeDialog::previewTyped);
  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(&document, &Document::reset, this, &QDialog::reject);
  connect(this, &QDialog::accepted, this, [this, &document, key] {
    if (const auto view = typedView()) document.setView(key, *view);
  });
  listCandidates();
  previewTyped();
}

void DecodeDialog::listCandidates() {
  listing_.start([this, found = inspection_](const Job::Context& job) {
    for (const Candidate& candidate : found->record->readings.candidates(found->record->example, *found->value)) {
      if (job.stop.stop_requested()) return;
      job.post([this, candidate, image = previewOfReading(*found->value, candidate.reading, kCandidateSide * 2).image] {
        addCandidate(candidate, image);
      });
    }
  });
}

void DecodeDialog::addCandidate(const Candidate& candidate, const QImage& image) {
  const Reading& reading = candidate.reading;
  const QString standing = !candidate.view ? " — as inferred" : candidate.likely ? " — runner-up" : "";
  auto* item = new QListWidgetItem(qt(reading.summary()) + standing + '\n' + qt(reading.evidence));
  QIcon picture = icon("file");
  if (!image.isNull()) {
    picture = QPixmap::fromImage(image);
    picture.addPixmap(QPixmap::fromImage(image), QIcon::Selected);
  }
  item->setIcon(picture);
  item->setToolTip(tooltip(item->text()));
  item->setSizeHint({1, kCandidateSide + 6});
  item->setData(Qt::UserRole, candidate.view ? qt(candidate.view->text()) : QString());
  candidates_->addItem(item);
  if (item->data(Qt::UserRole).toString() == typed_->text()) candidates_->setCurrentItem(item);
}

Result<std::optional<View>> DecodeDialog::typedView() const {
  const QString text = typed_->text().trimmed();
  if (text.isEmpty()) return std::nullopt;
  return View::parse(text.toStdString()).map([](View view) { return std::optional(std::move(view)); });
}

void DecodeDialog::previewTyped() {
  const auto view = typedView();
  use_->setEnabled(view.has_value());
  if (!view) {
    previewing_.cancel();
    preview_->setText("No preview");
    verdict_->setText(sentence(view.error().message));
    return;
  }
  previewing_.start([this, found = inspection_, view = *view](const Job::Context& job) {
    const Reading reading =
        found->record->readings.with(*found->target.key, view).readClosely(found->record->example, *found->value);
    job.post([this, reading, preview = previewOfReading(*found->value, reading, kPreviewSide)] {
      const bool fits = preview.problem.isEmpty();
      preview_->setText(fits ? preview.text : "It does not fit this record.");
      if (!preview.image.isNull()) preview_->setPixmap(QPixmap::fromImage(preview.image));
      verdict_->setText(fits ? qt(reading.summary() + '\n' + reading.evidence) : preview.problem);
      use_->setText(fits ? "Use" : "Use anyway");
    });
  });
}

}  // namespace rs
