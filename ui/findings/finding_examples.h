// Under a finding: its first records, each with its picture or the value at fault. UI thread only.
#pragma once

#include <QWidget>

#include "ui/document/browsing.h"
#include "ui/document/marks.h"
#include "ui/document/previews.h"
#include "ui/document/thumbnail.h"

namespace rs {

class FindingExamples : public QWidget {
 public:
  FindingExamples(Document& document, Browsing& browsing);
  /// May be null.
  void setFinding(FindingPtr finding);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;

 private:
  /// The records that fit, each with its place.
  [[nodiscard]] std::vector<std::pair<std::uint64_t, QRect>> tiles() const;

  Document& document_;
  Browsing& browsing_;
  FindingPtr finding_;
  Previews<Thumbnail> previews_;
};

}  // namespace rs
