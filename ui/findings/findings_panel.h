// The Findings tab. Its window title and icon, which give the count and the worst severity, are the tab's.
// UI thread only.
#pragma once

#include <QPushButton>

#include "ui/document/fwd.h"
#include "ui/widgets/findings_view.h"
#include "ui/widgets/labels.h"

namespace rs {

class FindingsPanel : public QWidget {
 public:
  FindingsPanel(Document& document, Browsing& browsing, CurrentRecord& current, AnalysisSession& analysis,
                FindingBoard& findings, Labelling& labels);

  /// For the Fix button.
  [[nodiscard]] const FindingsView& view() const { return *view_; }

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void refresh();
  void listSilences();
  void inspect(const FindingPtr& finding);
  [[nodiscard]] bool hasVerdict() const;
  [[nodiscard]] QString headline() const;
  [[nodiscard]] QString whatWasChecked() const;

  Document& document_;
  CurrentRecord& current_;
  AnalysisSession& analysis_;
  FindingBoard& findings_;
  Labelling& labels_;
  FindingsView* view_ = new FindingsView(FindingsView::Silencing::Offered);
  QPushButton* silenced_ = named(new QPushButton, "silenced");
};

}  // namespace rs
