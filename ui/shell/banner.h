// A strip above the tabs for something that needs the user's attention, in place of a dialog. UI thread only.
#pragma once

#include <QFrame>
#include <QLabel>
#include <QPushButton>
#include <functional>

#include "core/checks/finding.h"
#include "ui/widgets/labels.h"

namespace rs {

class Banner : public QFrame {
  Q_OBJECT

 public:
  explicit Banner(const char* name);

  /// With `offer`, a button of that name calls `accept`.
  void say(Severity severity, const QString& text, const QString& offer = {}, std::function<void()> accept = {});
  /// Adds a button for `action` to the current message.
  void alsoOffer(QAction* action);
  [[nodiscard]] QString text() const { return isHidden() ? QString() : text_->text(); }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  Severity severity_ = Severity::Note;
  QLabel* text_ = plainLabel();
  QPushButton* offer_ = new QPushButton;
  QPushButton* other_ = new QPushButton;
  std::function<void()> accept_;
};

}  // namespace rs
