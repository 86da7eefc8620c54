// Chooses one of several numbered things, such as frames. Hidden while there is only one. UI thread only.
#pragma once

#include <QLabel>
#include <QSlider>
#include <QSpinBox>
#include <cstddef>

namespace rs {

class Stepper : public QWidget {
  Q_OBJECT

 public:
  explicit Stepper(const char* name);

  /// Numbers run from 0. Does not emit `moved`.
  void offer(const QString& noun, std::size_t count, std::size_t current);
  [[nodiscard]] std::size_t current() const { return slider_->value(); }

 signals:
  void moved();

 private:
  QLabel* noun_ = new QLabel;
  QSpinBox* number_ = new QSpinBox;
  QSlider* slider_ = new QSlider(Qt::Horizontal);
  QLabel* count_ = new QLabel;
};

}  // namespace rs
