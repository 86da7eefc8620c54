#include "ui/controls/group_key_edit.h"

#include "ui/document/class_naming.h"
#include "ui/document/strings.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/layouts.h"

namespace rs {

GroupKeyEdit::GroupKeyEdit(const Document& document, const ColumnLayout& columns, const char* name,
                           const QString& placeholder)
    : text_(named(new ExpressionEdit(document, columns), name, "Group by")) {
  text_->setPlaceholderText(placeholder);
  text_->offerKeys();
  named(bins_, QString(name) + "Bins")
      ->setToolTip("Put numbers into ranges of a round width. bin(X, WIDTH) chooses the width");
  setLayout(hbox({{text_, 1}, bins_}, {}, 6));
  setFocusProxy(text_);
  const auto enter = [this] {
    entered_ = text_->expression();
    emit changed();
  };
  connect(text_, &ExpressionEdit::entered, this, enter);
  connect(text_, &QLineEdit::editingFinished, this, enter);
  connect(bins_, &QCheckBox::clicked, this, enter);
}

void GroupKeyEdit::set(const GroupKey& key) {
  entered_ = key.text;
  text_->setText(qt(key.text));
  bins_->setChecked(key.bins > 0);
}

QString groupTitle(const Groups& groups, const Group& group, std::size_t key, const ClassNaming& naming) {
  const auto* id = std::get_if<std::int64_t>(&group.key[key]);
  const Expression& by = groups.grouping.by[key];
  return joinNonEmpty(
      {qt(groups.titleOf(group, key)), id != nullptr && by.isKey() ? naming.nameOf(by.keys()[0], *id) : ""}, " ");
}

}  // namespace rs

#include "moc_group_key_edit.cpp"
