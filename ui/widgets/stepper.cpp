#include "ui/widgets/stepper.h"

#include "ui/document/strings.h"
#include "ui/widgets/layouts.h"

namespace rs {

Stepper::Stepper(const char* name) {
  setObjectName(name);
  setLayout(hbox({noun_, number_, {slider_, 1}, count_}, {8, 2, 8, 2}, kStyleSpacing));
  count_->setForegroundRole(QPalette::PlaceholderText);
  connect(number_, &QSpinBox::valueChanged, slider_, &QSlider::setValue);
  connect(slider_, &QSlider::valueChanged, number_, &QSpinBox::setValue);
  connect(slider_, &QSlider::valueChanged, this, &Stepper::moved);
  hide();
}

void Stepper::offer(const QString& noun, std::size_t count, std::size_t current) {
  const QSignalBlocker quiet(this);
  const int last = static_cast<int>(std::clamp<std::size_t>(count, 1, INT_MAX)) - 1;
  noun_->setText(noun);
  number_->setAccessibleName(noun);
  slider_->setAccessibleName(noun);
  count_->setText(qt(counted(count, noun.toLower().toStdString())));
  number_->setMaximum(last);
  slider_->setMaximum(last);
  slider_->setPageStep(std::max(1, last / 10));
  slider_->setValue(static_cast<int>(std::min<std::size_t>(current, last)));
  setVisible(count > 1);
}

}  // namespace rs

#include "moc_stepper.cpp"
