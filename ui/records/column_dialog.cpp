#include "ui/records/column_dialog.h"

#include <QDialogButtonBox>
#include <QFormLayout>

#include "ui/document/column_layout.h"
#include "ui/document/document.h"
#include "ui/document/strings.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/theme.h"

namespace rs {

ColumnDialog::ColumnDialog(const Document& document, ColumnLayout& columns, const std::string& edited, QWidget* parent)
    : QDialog(parent),
      document_(document),
      columns_(columns),
      edited_(edited),
      expression_(named(new ExpressionEdit(document, columns), "columnExpression", "Expression")),
      problem_(named(plainLabel(), "columnProblem")) {
  setWindowTitle(edited.empty() ? "Add a column" : "Change the column");
  setAttribute(Qt::WA_DeleteOnClose);
  expression_->setPlaceholderText("xmax - xmin, sum(input_mask), tips / fare");
  expression_->setMinimumWidth(420);
  named(name_, "columnName")->setPlaceholderText("Optional; filters can then say @name");
  if (const ComputedColumn* column = findColumn(columns.computed(), edited); column != nullptr && column->definition) {
    expression_->setText(qt(column->definition->text()));
    if (isColumnName(edited)) name_->setText(qt(edited));
  }
  QPalette colours = problem_->palette();
  colours.setColor(QPalette::WindowText, severityColour(Severity::Error));
  problem_->setPalette(colours);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  auto* form = new QFormLayout(this);
  form->setSizeConstraint(QLayout::SetFixedSize);
  form->addRow("&Expression", expression_);
  form->addRow("&Name", name_);
  form->addRow(problem_);
  form->addRow(buttons);
  connect(buttons, &QDialogButtonBox::accepted, this, &ColumnDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(expression_, &ExpressionEdit::entered, this, &ColumnDialog::accept);
  connect(expression_, &ExpressionEdit::escaped, this, &QDialog::reject);
  connect(&document, &Document::reset, this, &QDialog::reject);
}

void ColumnDialog::accept() {
  const std::string name = name_->text().trimmed().remove('@').toStdString();
  if (!name.empty() && !isColumnName(name)) return problem_->setText("A name starts with a letter, and has no spaces.");
  if (name != edited_ && findColumn(columns_.computed(), name) != nullptr)
    return problem_->setText("There is a column of that name.");
  if (!document_.dataset()) return;
  // A column may use only those before it, so none can lead back to itself.
  ComputedColumns earlier = columns_.computed();
  earlier.erase(std::ranges::find(earlier, edited_, &ComputedColumn::name), earlier.end());
  checking_.start([this, name, earlier, text = expression_->expression(), dataset = document_.dataset(),
                   readings = document_.readings()](const Job::Context& job) {
    job.post([this, name, expression = resolveExpression(*dataset, text, {{job.stop}, readings, earlier})] {
      if (!expression) return problem_->setText(sentence(expression.error().message));
      const std::string title = name.empty() ? expression->text() : name;
      if (title != edited_ && !edited_.empty()) columns_.undefine(edited_);
      name.empty() && expression->isKey() ? columns_.bringToFront({expression->keys()[0]})
                                          : columns_.define({title, *expression});
      QDialog::accept();
    });
  });
}

}  // namespace rs
