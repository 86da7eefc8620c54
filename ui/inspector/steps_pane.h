// The Steps tab: a SequenceExample's feature lists as columns, with a row for each step. UI thread only.
#pragma once

#include <QTableView>

#include "ui/document/current_record.h"

namespace rs {

class StepsModel;

class StepsPane : public QTableView {
  Q_OBJECT

 public:
  StepsPane();

  /// `step` is marked, if it is not null.
  void setRecord(const LoadedRecordPtr& record, const Feature* step);

 signals:
  /// The bytes of the step that the user went to.
  void stepChosen(rs::Bytes span);

 protected:
  void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;

 private:
  StepsModel* model_;
  bool following_ = false;
};

}  // namespace rs
