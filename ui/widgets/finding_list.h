// Findings as a list of two lines each, with a link to each one's records. UI thread only.
#pragma once

#include <QAbstractListModel>
#include <QListView>

#include "ui/document/marks.h"

namespace rs {

/// "odd-shape · raw_image": the rule, and the feature or file that it is about.
QString findingTitle(const Finding& finding);
/// "Show 3 records"; empty if it names none.
QString recordsOffer(const Finding& finding);

class FindingModel : public QAbstractListModel {
 public:
  void setFindings(FindingList findings);
  [[nodiscard]] const FindingList& findings() const { return findings_; }

  [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
  [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;

 private:
  FindingList findings_;
};

class FindingListView : public QListView {
  Q_OBJECT

 public:
  FindingListView();

  /// Stays on the finding that the user chose, by its rule and place, or else at the same row.
  void setFindings(FindingList findings);
  /// Null if there are none.
  [[nodiscard]] FindingPtr current() const;
  /// Where a row's link to its records is, in the viewport; empty if it has none.
  [[nodiscard]] QRect linkRect(int row) const;

 signals:
  void currentFindingChanged();
  /// The user went to a finding.
  void chosen(const rs::FindingPtr& finding);
  void recordsAsked(const rs::FindingPtr& finding);

 protected:
  void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;

 private:
  [[nodiscard]] bool isOnLink(QPoint position) const;

  FindingModel model_;
  bool replacing_ = false;
  bool chosenByUser_ = false;
};

}  // namespace rs
