// Says which records the profile and the findings are of, and whether they are partial; and offers to change that.
// UI thread only.
#pragma once

#include <QPushButton>

#include "ui/document/fwd.h"
#include "ui/widgets/labels.h"

namespace rs {

class AnalysisBar : public QWidget {
  Q_OBJECT

 public:
  /// `own` is the panel's own control, which stands at the right.
  AnalysisBar(Document& document, Browsing& browsing, AnalysisSession& analysis, QWidget* own);

  [[nodiscard]] QString text() const { return text_->text(); }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  void refresh();
  /// Records that the files have gained since they were analyzed.
  [[nodiscard]] std::uint64_t newRecords() const;
  [[nodiscard]] QString stateText() const;

  Document& document_;
  Browsing& browsing_;
  AnalysisSession& analysis_;
  ElidedLabel* text_ = new ElidedLabel;
  QPushButton* listed_;
  QPushButton* all_;
  QPushButton* again_;
};

}  // namespace rs
