// The Bytes tab: a record as stored, in hex, with its framing and the chosen value marked. UI thread only.
#pragma once

#include <QWidget>

#include "ui/document/current_record.h"
#include "ui/inspector/pane.h"
#include "ui/widgets/long_scroll_bar.h"

namespace rs {

class HexView : public QWidget {
  Q_OBJECT

 public:
  HexView();

  /// Marks `span`, and `content` more strongly, and goes to them unless the cursor is in them.
  void setRecord(LoadedRecordPtr record, Bytes span, Bytes content);

  [[nodiscard]] Bytes marked() const { return content_.empty() ? span_ : content_; }
  /// Where a byte's two digits are drawn. Offsets count from the start of the record's frame.
  [[nodiscard]] QRect placeOf(std::size_t offset) const;

 signals:
  /// The user went to this byte.
  void byteChosen(rs::Bytes byte);

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* /*event*/) override { layOut(); }
  void wheelEvent(QWheelEvent* event) override { bar_->turnWheel(*event); }
  void mousePressEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void layOut();
  void moveCursor(std::size_t offset);
  void paintByte(QPainter& painter, std::size_t offset) const;
  [[nodiscard]] QRect letterPlaceOf(std::size_t offset) const;
  [[nodiscard]] std::optional<std::size_t> offsetAt(QPoint position) const;
  [[nodiscard]] QString describe(std::size_t offset) const;

  LoadedRecordPtr record_;
  Bytes span_;
  Bytes content_;
  std::size_t cursor_ = 0;
  std::size_t across_ = 16;
  int lines_ = 1;
  int letter_ = 1;
  int lineHeight_ = 1;
  int gutter_ = 0;
  QFont font_;
  LongScrollBar* bar_ = new LongScrollBar;
  QLabel* readout_ = readoutLabel("byte");
};

}  // namespace rs
