#include "ui/review/tag_list.h"

#include "core/tasks/tag.h"
#include "ui/document/browsing.h"
#include "ui/document/document.h"
#include "ui/document/filtering.h"
#include "ui/document/strings.h"
#include "ui/document/task_inputs.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/figure_table.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/layouts.h"

namespace rs {

TagList::TagList(Browsing& browsing, Filtering& filtering, const TaskSource& tasks, QWidget* parent)
    : QDialog(parent),
      summary_(named(plainLabel(), "tagSummary")),
      table_(named(new FigureTable, "tagTable", "Tags")),
      task_(tasks, this) {
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle("Tags and notes");
  QPushButton* list = makeButton("listTagged", "List the tagged records", "filter", [this, &filtering] {
    filtering.apply("not missing(@tags[0])");
    accept();
  });
  list->setAutoDefault(false);
  setLayout(vbox({{table_, 1}, toolRow({{summary_, 1}, list})}));
  resize(640, 380);
  connect(table_, &FigureTable::chosen, this, [this, &browsing](std::size_t row) {
    if (const auto record = tags_[row].record) browsing.goToRecord(*record);
  });
  connect(&task_, &UserTask::failed, summary_, &QLabel::setText);
  connect(&tasks.document(), &Document::reset, this, &QDialog::reject);
  connect(&tasks.document().project(), &ProjectSession::changed, this, &TagList::refresh);
  refresh();
}

void TagList::refresh() {
  summary_->setText("Looking for the tagged records…");
  task_.start("Finding tags", UserTask::Needs::Index, [this](const TaskInputs& inputs) {
    return runListTags(inputs.data(), inputs.context).map([this](const std::vector<TagListing>& tags) -> Delivery {
      return [this, tags] { showTags(tags); };
    });
  });
}

void TagList::showTags(std::vector<TagListing> tags) {
  tags_ = std::move(tags);
  std::vector<FigureRow> rows;
  std::size_t gone = 0;
  for (const TagListing& tag : tags_) {
    gone += tag.record ? 0 : 1;
    rows.push_back(
        {{{shown(tag.name, 100)},
          tag.record ? FigureCell::ofCount(*tag.record) : FigureCell{"gone; it was " + shown(tag.seen), HUGE_VAL},
          {shown(tag.note, 1000)}}});
  }
  table_->setRows({"Tag", "Record", "Note"}, std::move(rows));
  summary_->setText(
      tags_.empty() ? "No record is tagged. Select one, and press T."
                    : qt(counted(tags_.size(), "tag") +
                         (gone > 0 ? fmt::format("; for {}, the record has gone or changed.", grouped(gone)) : ".") +
                         " Equal records share their tags."));
}

}  // namespace rs
