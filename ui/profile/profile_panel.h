// The Profile tab: the table of features beside the details of one. It is as wide as the window. UI thread only.
#pragma once

#include <QLineEdit>

#include "ui/document/fwd.h"
#include "ui/document/task_inputs.h"
#include "ui/profile/profile_model.h"
#include "ui/widgets/labels.h"

namespace rs {

class FeatureDetails;
class ProfileTable;

class ProfilePanel : public QWidget {
 public:
  ProfilePanel(Document& document, Browsing& browsing, CurrentRecord& current, AnalysisSession& analysis,
               FindingBoard& findings, Labelling& labels, const TaskSource& tasks);

 protected:
  void showEvent(QShowEvent* event) override;
  void changeEvent(QEvent* event) override;

 private:
  void refresh();
  void chooseRow();
  void showChosen();
  [[nodiscard]] QString whyEmpty() const;

  Document& document_;
  CurrentRecord& current_;
  AnalysisSession& analysis_;
  FindingBoard& findings_;
  ProfileModel model_;
  ProfileTable* table_;
  FeatureDetails* details_;
  QLineEdit* search_ = named(new QLineEdit, "searchFeatures", "Search the features");
  /// A feature and a feature list may have the same key.
  std::optional<bool> choseList_;
  /// Set while the row changes for other reasons than the user's.
  bool following_ = false;
};

}  // namespace rs
