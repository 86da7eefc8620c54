// The current record's picture on the whole screen, with its label and prediction beneath. UI thread only.
#pragma once

#include <QWidget>

#include "ui/document/thumbnail.h"
#include "ui/document/workspace.h"

namespace rs {

/// A window of its own, which does no work while it is hidden.
class Presentation : public QWidget {
 public:
  Presentation(Workspace& workspace, QWidget* parent);

  /// What stands beneath the picture: the prediction, then the record and its label.
  [[nodiscard]] QStringList lines() const;

 protected:
  void showEvent(QShowEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  void load();
  [[nodiscard]] const RecordResult* result() const;

  Workspace& workspace_;
  /// The picture and the number change together.
  std::optional<std::uint64_t> record_;
  Thumbnail picture_;
  std::string labelKey_;
  QString failure_;
  Job loading_;
};

}  // namespace rs
