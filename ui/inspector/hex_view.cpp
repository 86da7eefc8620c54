#include "ui/inspector/hex_view.h"

#include <QApplication>
#include <QClipboard>
#include <QKeyEvent>
#include <QPainter>
#include <QToolTip>

#include "core/records/framing.h"
#include "ui/document/strings.h"
#include "ui/inspector/outline.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/theme.h"

namespace rs {
namespace {

constexpr int kHexMargin = 6;
constexpr std::size_t kMaxCopiedBytes = 4 << 20;

enum class FramePart : std::uint8_t { Length, LengthChecksum, Payload, PayloadChecksum };

FramePart framePartAt(const LoadedRecord& record, std::size_t offset) {
  if (offset < kHeaderSize) return offset < 8 ? FramePart::Length : FramePart::LengthChecksum;
  return offset < kHeaderSize + record.stored.size() ? FramePart::Payload : FramePart::PayloadChecksum;
}

QColor framingColour(const LoadedRecord& record, FramePart part) {
  if (part == FramePart::PayloadChecksum && !record.damage.empty()) return severityColour(Severity::Error);
  return seriesColour(part == FramePart::Length ? 3 : 2);
}

}  // namespace

HexView::HexView() : font_(fixedFont()) {
  named(this, "bytes", "Bytes of the record");
  setFocusPolicy(Qt::StrongFocus);
  font_.setPointSizeF(font_.pointSizeF() * 0.92);
  readout_->setAutoFillBackground(true);
  setLayout(vbox({{hbox({Spring(), bar_}), 1}, readout_}));
  connect(bar_, &LongScrollBar::topChanged, this, qOverload<>(&QWidget::update));
}

void HexView::setRecord(LoadedRecordPtr record, Bytes span, Bytes content) {
  const bool another = std::exchange(record_, std::move(record)) != record_;
  const Bytes frame = record_->frame;
  span_ = liesWithin(span, frame) ? span : Bytes();
  content_ = liesWithin(content, frame) ? content : Bytes();
  if (another || (!span_.empty() && !liesWithin(frame.substr(cursor_, 1), span_))) {
    cursor_ = span_.empty() ? 0 : marked().data() - frame.data();
  }
  layOut();
}

void HexView::layOut() {
  if (!record_) return;
  const QFontMetrics metrics(font_);
  letter_ = metrics.horizontalAdvance('0');
  lineHeight_ = metrics.height() + 2;
  gutter_ = kHexMargin + letter_ * static_cast<int>(grouped(record_->offset + record_->frame.size()).size() + 1);
  across_ = 32;
  while (across_ > 4 && letterPlaceOf(across_ - 1).right() > width() - bar_->sizeHint().width()) {
    across_ -= across_ > 16 ? 8 : 4;
  }
  lines_ = std::max(1, (height() - readout_->sizeHint().height() - kHexMargin) / lineHeight_);
  bar_->setLines((record_->frame.size() + across_ - 1) / across_, lines_);
  bar_->reveal(cursor_ / across_);
  readout_->setText(describe(cursor_));
  update();
}

QRect HexView::placeOf(std::size_t offset) const {
  const int pitch = letter_ * 2 + 4;
  const int column = static_cast<int>(offset % across_);
  const auto line = std::clamp<std::int64_t>(offset / across_ - bar_->top(), -1, lines_ + 1);
  return {gutter_ + column * pitch + column / 4 * 3, kHexMargin + static_cast<int>(line) * lineHeight_, pitch,
          lineHeight_};
}

QRect HexView::letterPlaceOf(std::size_t offset) const {
  const int left = placeOf(across_ - 1).right() + letter_ + static_cast<int>(offset % across_) * letter_;
  return {left, placeOf(offset).top(), letter_, lineHeight_};
}

std::optional<std::size_t> HexView::offsetAt(QPoint position) const {
  if (!record_) return std::nullopt;
  const std::size_t first = (bar_->top() + std::max(0, position.y() - kHexMargin) / lineHeight_) * across_;
  for (std::size_t offset = first; offset < std::min(first + across_, record_->frame.size()); ++offset) {
    if (placeOf(offset).contains(position) || letterPlaceOf(offset).contains(position)) return offset;
  }
  return std::nullopt;
}

QString HexView::describe(std::size_t offset) const {
  const std::string& frame = record_->frame;
  const std::string place = "@ " + grouped(record_->offset + offset) + " · ";
  switch (framePartAt(*record_, offset)) {
    case FramePart::Length: return qt(place + "length of the payload: " + counted(payloadLength(frame.data()), "byte"));
    case FramePart::LengthChecksum:
      return qt(place + "checksum of the length: " + (isSoundHeader(frame.data()) ? "matches" : "does not match"));
    case FramePart::PayloadChecksum:
      return qt(place + "checksum of the payload: " + (record_->damage.empty() ? "matches" : "does not match"));
    case FramePart::Payload: break;
  }
  const auto byte = static_cast<unsigned char>(frame[offset]);
  return qt(fmt::format("{}byte {} of the payload: {:#04x} = {}", place, grouped(offset - kHeaderSize), byte, byte));
}

void HexView::paintByte(QPainter& painter, std::size_t offset) const {
  const Bytes byte = Bytes(record_->frame).substr(offset, 1);
  const auto value = static_cast<unsigned char>(byte[0]);
  QColor ground = Qt::transparent;
  QColor ink = value == 0 ? mutedColour() : palette().color(QPalette::Text);
  if (const FramePart part = framePartAt(*record_, offset); part != FramePart::Payload) {
    ground = translucent(framingColour(*record_, part), 80);
  } else if (liesWithin(byte, span_)) {
    ground = palette().color(QPalette::Highlight);
    ground.setAlpha(liesWithin(byte, content_) ? (isDarkTheme() ? 170 : 85) : (isDarkTheme() ? 70 : 30));
  }
  if (ground.alpha() > 0) ink = palette().color(QPalette::Text);
  const QRect digits = placeOf(offset);
  const QRect letter = letterPlaceOf(offset);
  const bool printable = value >= 0x20 && value < 0x7F;
  painter.fillRect(digits.adjusted(0, 0, offset % 4 == 3 && (offset + 1) % across_ != 0 ? 3 : 0, 0), ground);
  painter.fillRect(letter, ground);
  painter.setPen(ink);
  painter.drawText(digits, Qt::AlignCenter, hexText(byte));
  painter.setPen(printable ? ink : mutedColour());
  painter.drawText(letter, Qt::AlignCenter, printable ? QChar(value) : QChar(u'·'));
  if (offset != cursor_) return;
  painter.setPen(hasFocus() ? palette().color(QPalette::Text) : mutedColour());
  painter.drawRect(digits.adjusted(0, 0, -1, -1));
  painter.drawLine(letter.bottomLeft(), letter.bottomRight());
}

void HexView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), palette().base());
  if (!record_) return;
  painter.setFont(font_);
  const std::size_t first = bar_->top() * across_;
  for (std::size_t offset = first; offset < std::min(first + lines_ * across_, record_->frame.size()); ++offset) {
    paintByte(painter, offset);
    if (offset % across_ != 0) continue;
    painter.setPen(mutedColour());
    painter.drawText(QRect(0, placeOf(offset).top(), gutter_ - letter_, lineHeight_), Qt::AlignRight | Qt::AlignVCenter,
                     qt(grouped(record_->offset + offset)));
  }
}

void HexView::moveCursor(std::size_t offset) {
  cursor_ = offset;
  layOut();
  emit byteChosen(Bytes(record_->frame).substr(offset, 1));
}

bool HexView::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QWidget::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  const auto offset = offsetAt(help->pos());
  QToolTip::showText(help->globalPos(), offset ? tooltip(describe(*offset)) : QString(), this);
  return true;
}

void HexView::mousePressEvent(QMouseEvent* event) {
  if (const auto offset = offsetAt(event->pos())) moveCursor(*offset);
}

void HexView::keyPressEvent(QKeyEvent* event) {
  if (!record_) return event->ignore();
  if (event->matches(QKeySequence::Copy)) {
    const Bytes bytes = marked().empty() ? Bytes(record_->frame) : marked();
    if (bytes.size() <= kMaxCopiedBytes) return QApplication::clipboard()->setText(hexText(bytes));
    return readout_->setText(
        qt("Not copied: over " + counted(kMaxCopiedBytes, "byte") + ". Save them from the tree's menu."));
  }
  const auto size = std::ssize(record_->frame);
  const auto line = static_cast<std::int64_t>(across_);
  const std::map<int, std::int64_t> steps{{Qt::Key_Left, -1},
                                          {Qt::Key_Right, 1},
                                          {Qt::Key_Up, -line},
                                          {Qt::Key_Down, line},
                                          {Qt::Key_Home, -size},
                                          {Qt::Key_End, size},
                                          {Qt::Key_PageUp, -line * lines_},
                                          {Qt::Key_PageDown, line * lines_}};
  const auto step = steps.find(event->key());
  if (step == steps.end()) return event->ignore();
  moveCursor(std::clamp<std::int64_t>(static_cast<std::int64_t>(cursor_) + step->second, 0, size - 1));
}

}  // namespace rs

#include "moc_hex_view.cpp"
