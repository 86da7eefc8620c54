// Says what the chosen value is taken to be, how surely and why, and what is wrong with it. UI thread only.
#pragma once

#include <QAction>

#include "ui/inspector/inspection.h"
#include "ui/inspector/pane.h"
#include "ui/widgets/labels.h"

namespace rs {

/// A remark in the colour of a fault, with its icon. Hidden while it has no text.
class ProblemLine : public QWidget {
 public:
  explicit ProblemLine(const char* name);

  void setText(const QString& text);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  QLabel* text_;
};

class ReadingLine : public QWidget {
 public:
  explicit ReadingLine(QAction* decodeAs);

  void setInspection(const Inspection& found);

 private:
  QLabel* summary_ = named(new ElidedLabel, "reading");
  QLabel* evidence_ = named(plainLabel(), "evidence");
  ProblemLine* problem_ = new ProblemLine("problem");
};

}  // namespace rs
