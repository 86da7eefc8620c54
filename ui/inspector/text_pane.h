// The Text tab: wrapped text, or the exact values of an array, a page at a time. UI thread only.
#pragma once

#include <QPlainTextEdit>

#include "ui/inspector/inspection.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/stepper.h"

namespace rs {

class TextPane : public QWidget {
 public:
  TextPane();

  void setInspection(InspectionPtr inspection);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void showPage();

  InspectionPtr inspection_;
  QPlainTextEdit* text_ = named(new QPlainTextEdit, "text", "Text");
  Stepper* pages_ = new Stepper("pages");
};

}  // namespace rs
