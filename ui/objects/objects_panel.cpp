#include "ui/objects/objects_panel.h"

#include <QHeaderView>
#include <QListView>
#include <QTabWidget>

#include "core/checks/box_lists.h"
#include "ui/document/task_inputs.h"
#include "ui/widgets/layouts.h"

namespace rs {

std::optional<std::string> boxKeyOf(const Document& document) {
  const auto key = std::ranges::find_if(
      document.keys(), [](const std::string& each) { return isBoxKey(each, "xmin") || isBoxKey(each, "bbox"); });
  return key != document.keys().end() ? std::optional(*key) : std::nullopt;
}

ObjectsPanel::ObjectsPanel(Document& document, Browsing& browsing, CurrentRecord& current, const Labelling& labels,
                           const TaskSource& tasks)
    : document_(document),
      browsing_(browsing),
      current_(current),
      labels_(labels),
      rows_(document, ObjectModel::Form::Table),
      crops_(document, ObjectModel::Form::Crops),
      task_(tasks, this) {
  auto* grid = named(new QListView, "objectCrops", "Crops");
  grid->setViewMode(QListView::IconMode);
  grid->setMovement(QListView::Static);
  grid->setResizeMode(QListView::Adjust);
  grid->setUniformItemSizes(true);
  grid->setGridSize({ObjectModel::kCropSide + 12, ObjectModel::kCropSide + fontMetrics().height() + 14});
  grid->setModel(&crops_);
  table_->setModel(&rows_);
  table_->setSelectionBehavior(QAbstractItemView::SelectRows);
  table_->setSelectionMode(QAbstractItemView::SingleSelection);
  table_->setShowGrid(false);
  table_->setAlternatingRowColors(true);
  table_->setTabKeyNavigation(false);
  table_->verticalHeader()->hide();
  table_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
  table_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
  table_->horizontalHeader()->setSortIndicator(ObjectList::kRecord, Qt::AscendingOrder);
  table_->horizontalHeader()->setSortIndicatorShown(true);
  for (QAbstractItemView* view : std::initializer_list<QAbstractItemView*>{grid, table_}) {
    view->setFrameShape(QFrame::NoFrame);
    connect(view->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &ObjectsPanel::goToObject);
  }
  auto* pages = named(new QTabWidget, "objectPages");
  pages->setDocumentMode(true);
  pages->addTab(grid, "Crops");
  pages->addTab(table_, "Table");
  pages->addTab(buildCharts(), "Charts");
  class_->setMinimumWidth(180);
  setLayout(vbox({toolRow({new QLabel("Class"), class_, {status_, 1}}), {pages, 1}}));
  setFocusProxy(class_);
  connect(class_, &QComboBox::activated, this, &ObjectsPanel::arrange);
  connect(table_->horizontalHeader(), &QHeaderView::sortIndicatorChanged, this, &ObjectsPanel::arrange);
  connect(&task_, &UserTask::outdated, this, &ObjectsPanel::invalidate);
  connect(&document, &Document::readingsChanged, this, &ObjectsPanel::invalidate);
  connect(&labels, &Labelling::changed, this, &ObjectsPanel::invalidate);
}

QWidget* ObjectsPanel::buildCharts() {
  counts_->setAxisTitles("", "objects");
  areas_->setAxisTitles("share of the picture", "objects");
  aspects_->setAxisTitles("width : height", "objects");
  connect(counts_, &Chart::clicked, this, [this](int /*series*/, int bar) {
    class_->setCurrentIndex(bar + 1);
    arrange();
  });
  connect(areas_, &Chart::clicked, this, [this](int /*series*/, int bar) { listBin(ObjectList::kArea, bar); });
  connect(aspects_, &Chart::clicked, this, [this](int /*series*/, int bar) { listBin(ObjectList::kAspect, bar); });
  return widgetOf(vbox({{counts_, 1}, {hbox({areas_, aspects_}, {}, 1), 1}}, {}, 1));
}

void ObjectsPanel::invalidate() {
  stale_ = true;
  task_.drop();
  arranging_.cancel();
  objects_.reset();
  class_->clear();
  showList(nullptr);
  QMetaObject::invokeMethod(this, &ObjectsPanel::gather, Qt::QueuedConnection);
}

void ObjectsPanel::gather() {
  if (!isVisible() || !document_.sampled() || !std::exchange(stale_, false)) return;
  task_.start("Listing objects", UserTask::Needs::Index, [this, naming = labels_.naming()](const TaskInputs& inputs) {
    return runObjects(inputs.data(), naming.names(), inputs.context).map([this](Objects found) -> Delivery {
      return [this, all = std::make_shared<const Objects>(std::move(found))] {
        objects_ = all;
        arrange();
      };
    });
  });
}

void ObjectsPanel::arrange() {
  if (!objects_) return;
  const QHeaderView& header = *table_->horizontalHeader();
  arranging_.start([this, objects = objects_, order = static_cast<ObjectList::Column>(header.sortIndicatorSection()),
                    descending = header.sortIndicatorOrder() == Qt::DescendingOrder,
                    only = class_->currentIndex() > 0 ? std::optional(class_->currentData().toUInt())
                                                      : std::nullopt](const Job::Context& job) {
    job.post([this, list = std::make_shared<const ObjectList>(objects, only, order, descending)] { showList(list); });
  });
}

void ObjectsPanel::showList(std::shared_ptr<const ObjectList> list) {
  list_ = std::move(list);
  rows_.setList(list_);
  crops_.setList(list_);
  if (!list_) return status_->say({});
  if (class_->count() == 0) {
    class_->addItem("All");
    for (const std::uint32_t number : list_->classes)
      class_->addItem(objects_->classes[number].empty() ? "No class" : qt(objects_->classes[number]), number);
  }
  counts_->showBars(list_->counts);
  areas_->showBars(list_->areas);
  aspects_->showBars(list_->aspects);
  std::string text = counted(list_->rows.size(), "object") + '.';
  if (objects_->leftOut > 0)
    text += fmt::format(" The last {} are past the limit, and left out.", grouped(objects_->leftOut));
  if (list_->rows.size() > ObjectModel::kMaxCrops)
    text += fmt::format(" Crops has the table's first {}.", grouped(ObjectModel::kMaxCrops));
  if (list_->classes.size() > list_->counts.series[0].y.size()) text += " The chart has the commonest classes.";
  status_->say(qt(text));
}

void ObjectsPanel::goToObject(const QModelIndex& index) {
  const auto key = boxKeyOf(document_);
  if (!index.isValid() || !key) return;
  const ListedObject& object = list_->at(index.row());
  browsing_.goToRecord(object.record);
  current_.lookInto(*key, object.record, {.value = object.box * (isBoxKey(*key, "bbox") ? 4 : 1)});
}

void ObjectsPanel::listBin(ObjectList::Column column, int bin) {
  if (!list_) return;
  arranging_.start([this, list = list_, column, bin](const Job::Context& job) {
    RecordBitmap records;
    for (const std::uint32_t place : list->rows) {
      const ListedObject& object = list->objects->all[place];
      if (std::cmp_equal(ObjectList::binOf(object, column), bin)) records.add(object.record);
    }
    job.post([this, found = std::make_shared<const RecordSet>(records.listed()),
              title = list->histogram(column).categories[bin]] {
      if (!found->empty()) browsing_.narrowTo({"boxes of " + title, {}, found});
    });
  });
}

}  // namespace rs
