// An expression to group by, and whether its numbers are put into bins. UI thread only.
#pragma once

#include <QCheckBox>

#include "core/tasks/group.h"
#include "ui/controls/expression_edit.h"

namespace rs {

class ClassNaming;

class GroupKeyEdit : public QWidget {
  Q_OBJECT

 public:
  GroupKeyEdit(const Document& document, const ColumnLayout& columns, const char* name, const QString& placeholder);

  /// As it was last entered. Its text may be empty.
  [[nodiscard]] GroupKey key(std::size_t bins) const { return {entered_, bins_->isChecked() ? bins : 0}; }
  /// Does not emit `changed`.
  void set(const GroupKey& key);

 signals:
  void changed();

 private:
  ExpressionEdit* text_;
  QCheckBox* bins_ = new QCheckBox("Bins");
  std::string entered_;
};

/// As `Groups::titleOf`, with the name of a class after its number.
QString groupTitle(const Groups& groups, const Group& group, std::size_t key, const ClassNaming& naming);

}  // namespace rs
