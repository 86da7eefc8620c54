// The Findings tab. Its window title and icon, which give the count and the worst severity, are the tab's.
// UI thread only.
#pragma once

#include <QPushButton>

#include "ui/document/workspace.h"
#include "ui/widgets/findings_view.h"

namespace rs {

class FindingsPanel : public QWidget {
  Q_OBJECT

 public:
  explicit FindingsPanel(Workspace& workspace);

 private:
  void refresh();
  void listSilences();
  void inspect(const FindingPtr& finding);
  [[nodiscard]] bool hasVerdict() const;
  [[nodiscard]] QString headline() const;
  [[nodiscard]] QString whatWasChecked() const;

  Workspace& workspace_;
  FindingsView* view_ = new FindingsView(FindingsView::Silencing::Offered);
  QPushButton* silenced_ = new QPushButton;
};

}  // namespace rs
