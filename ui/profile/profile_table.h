// The table of features, with a small histogram on each row. UI thread only.
#pragma once

#include <QTableView>

#include "ui/profile/profile_model.h"

namespace rs {

class ProfileTable : public QTableView {
 public:
  explicit ProfileTable(ProfileModel& model);

  /// To suit the rows at the top.
  void fitColumns();
  /// The sentence to show when there are no rows.
  void setWhyEmpty(const QString& why);

 protected:
  void resizeEvent(QResizeEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  [[nodiscard]] int wantedWidth(int column) const;

  ProfileModel& model_;
  QString whyEmpty_;
};

}  // namespace rs
