// The current record's picture, or else its values, on the whole screen, with its label and prediction beneath.
// UI thread only.
#pragma once

#include <QWidget>

#include "core/model/metrics/model_results.h"
#include "ui/document/fwd.h"
#include "ui/document/job.h"
#include "ui/document/thumbnail.h"

namespace rs {

/// A window of its own, which deletes itself on closing: one that is shown again keeps its last frame on X11.
class Presentation : public QWidget {
 public:
  Presentation(Document& document, Browsing& browsing, CurrentRecord& current, const Annotations& annotations,
               QWidget* parent);

  /// What stands beneath the picture: the prediction, then the record and its label.
  [[nodiscard]] QStringList lines() const;
  /// The keys and values that stand in for a picture, by key.
  [[nodiscard]] const std::vector<std::pair<QString, QString>>& values() const { return values_; }

 protected:
  void keyPressEvent(QKeyEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  void load();
  void paintValues(QPainter& painter, const QRect& stage) const;
  [[nodiscard]] const RecordResult* result() const;

  Document& document_;
  Browsing& browsing_;
  CurrentRecord& current_;
  const Annotations& annotations_;
  /// The picture and the number change together.
  std::optional<std::uint64_t> record_;
  Thumbnail picture_;
  std::vector<std::pair<QString, QString>> values_;
  std::string labelKey_;
  QString failure_;
  Job loading_;
};

}  // namespace rs
