#include "ui/inspector/feature_tree.h"

#include <QApplication>
#include <QClipboard>
#include <QContextMenuEvent>
#include <QHeaderView>
#include <QScopedValueRollback>
#include <QStyledItemDelegate>

#include "ui/controls/filter_menu.h"
#include "ui/controls/record_copier.h"
#include "ui/controls/saver.h"
#include "ui/document/column_layout.h"
#include "ui/document/finding_board.h"
#include "ui/document/labelling.h"
#include "ui/document/strings.h"
#include "ui/inspector/file_naming.h"
#include "ui/inspector/inspection.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/labels.h"

namespace rs {
namespace {

class LineDelegate final : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    return {QStyledItemDelegate::sizeHint(option, index).width(), option.fontMetrics.height() + 5};
  }

 protected:
  void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override {
    QStyledItemDelegate::initStyleOption(option, index);
    // Related keys share a prefix and differ at the end.
    if (index.column() == OutlineModel::kName) option->textElideMode = Qt::ElideMiddle;
    if (index.column() == OutlineModel::kSize) option->text += "  ";
  }
};

/// The bytes of a line that is one string or one field.
std::optional<Bytes> singleString(const Line& line) {
  const Target& target = line.target;
  if (target.field) return target.number ? std::nullopt : std::optional(line.content);
  if (target.feature == nullptr || target.feature->type != FeatureType::Binary) return std::nullopt;
  if (target.index) return line.content;
  return target.feature->count == 1 ? std::optional(target.feature->stringAt(0)) : std::nullopt;
}

}  // namespace

FeatureTree::FeatureTree(Document& document, Browsing& browsing, ColumnLayout& columns, Filtering& filtering,
                         CurrentRecord& current, FindingBoard& findings, Labelling& labels, Saver& saver,
                         QAction* decodeAs)
    : document_(document),
      browsing_(browsing),
      columns_(columns),
      filtering_(filtering),
      current_(current),
      labels_(labels),
      saver_(saver),
      model_(new OutlineModel(this)),
      decodeAs_(decodeAs),
      copyKey_(makeAction(this, "copyKey", "Copy &key", "", QKeySequence("Ctrl+Shift+C"),
                          [this] {
                            const auto& key = chosenLine().target.key;
                            QApplication::clipboard()->setText(key && isText(*key) ? qt(*key) : chosenLine().name);
                          })),
      copyValue_(makeAction(this, "copyValue", "&Copy value", "copy", QKeySequence::Copy, [this] { copyValue(); })) {
  named(this, "features", "Features of the record");
  model_->setMarker([this, &findings](std::string_view key) {
    return record_ ? findings.marks().ofCell(record_->number, key) : FindingMark();
  });
  setModel(model_);
  setItemDelegate(new LineDelegate(this));
  setUniformRowHeights(true);
  setAllColumnsShowFocus(true);
  setFrameShape(QFrame::NoFrame);
  setIndentation(14);
  setIconSize({14, 14});
  header()->setSectionsMovable(false);
  for (QAction* action : {copyKey_, copyValue_}) {
    action->setShortcutContext(Qt::WidgetShortcut);
    addAction(action);
  }

  connect(&current, &CurrentRecord::changed, this, [this] { rebuild(faultBytes()); });
  connect(&document, &Document::keysChanged, this, [this] { rebuild(); });
  connect(&labels, &Labelling::changed, this, [this] { rebuild(); });
  connect(&findings, &FindingBoard::changed, viewport(), qOverload<>(&QWidget::update));
  connect(&document, &Document::reset, this, [this] {
    opened_.clear();
    chosenPath_.clear();
    columnsDragged_ = false;
  });
  connect(&current, &CurrentRecord::keyChanged, this, [this] {
    if (following_) return;
    chosenPath_.clear();
    chooseLine();
    emit chosen();
    const bool isWide = record_ && record_->example.features().size() > kMaxFeaturesInPlace;
    if (const Bytes fault = faultBytes(); !fault.empty() || isWide) rebuild(fault);
  });
  connect(this, &QTreeView::expanded, this, [this](const QModelIndex& index) { setOpen(index, true); });
  connect(this, &QTreeView::collapsed, this, [this](const QModelIndex& index) { setOpen(index, false); });
  // A click on the line that was shown by default makes it the user's choice.
  connect(this, &QTreeView::clicked, this, &FeatureTree::takeChoice);
  connect(header(), &QHeaderView::sectionResized, this, [this](int column) {
    columnsDragged_ = columnsDragged_ || (!following_ && column != OutlineModel::kValue && header()->underMouse());
  });
}

void FeatureTree::reveal(Bytes bytes) {
  if (record_ == current_.record()) rebuild(bytes);
}

int FeatureTree::wantedHeight() const {
  int lines = 1;
  model_->forEachLine([&](const QModelIndex&, const Line&) { ++lines; });
  return header()->sizeHint().height() + std::min(lines, 1000) * sizeHintForRow(0);
}

Bytes FeatureTree::faultBytes() const {
  const ValuePlace place = current_.faultPlace();
  return place.empty() ? Bytes() : bytesAt(*current_.record(), *current_.key(), place);
}

void FeatureTree::rebuild(Bytes reveal) {
  const LoadedRecordPtr record = current_.record();
  if (!record) {
    building_.cancel();
    return showOutline(nullptr, {});
  }
  building_.start([this, record,
                   request = OutlineRequest{document_.keys(), opened_, reveal, labels_.naming(), current_.key()},
                   pictureKeys = document_.pictureKeys()](const Job::Context& job) {
    const auto telling = mostTellingKey(*record, pictureKeys);
    OutlineRequest asked = request;
    if (!asked.chosenKey) asked.chosenKey = telling;
    const auto outline = std::make_shared<Outline>(outlineOf(*record, asked));
    job.post([this, record, outline, telling] {
      defaultKey_ = telling;
      showOutline(record, std::move(*outline));
    });
  });
}

void FeatureTree::showOutline(LoadedRecordPtr record, Outline outline) {
  {
    const QScopedValueRollback following(following_, true);
    std::swap(record_, record);
    model_->show(std::move(outline.lines));
    model_->forEachLine([&](const QModelIndex& index, const Line& line) {
      if (line.expandable) setExpanded(index, line.open);
      if (!outline.revealed || !outline.revealed->starts_with(line.path)) return;
      if (line.open) opened_[line.path] = true;
      chosenPath_ = line.path;
      current_.setKey(line.target.key);
    });
  }
  fitColumns();
  chooseLine();
  if (outline.revealed) scrollTo(currentIndex());
  emit chosen();
}

void FeatureTree::chooseLine() {
  const QScopedValueRollback following(following_, true);
  const auto& key = current_.key() ? current_.key() : defaultKey_;
  QModelIndex byPath;
  QModelIndex byKey;
  model_->forEachLine([&](const QModelIndex& index, const Line& line) {
    if (chosenPath_.starts_with(line.path)) byPath = index;
    if (key && line.target.key == key && !byKey.isValid()) byKey = index;
  });
  const QModelIndex wanted = byPath.isValid() ? byPath : byKey;
  if (wanted != currentIndex().siblingAtColumn(0)) setCurrentIndex(wanted);
}

void FeatureTree::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
  QTreeView::currentChanged(current, previous);
  if (!following_ && current.isValid()) takeChoice();
}

void FeatureTree::takeChoice() {
  {
    const QScopedValueRollback following(following_, true);
    chosenPath_ = chosenLine().path;
    current_.setKey(chosenLine().target.key);
  }
  emit chosen();
}

void FeatureTree::setOpen(const QModelIndex& index, bool open) {
  if (following_) return;
  opened_[model_->lineAt(index).path] = open;
  for (QModelIndex above = currentIndex().parent(); !open && above.isValid(); above = above.parent()) {
    if (above == index) setCurrentIndex(index);
  }
  rebuild();
}

void FeatureTree::fitColumns() {
  if (columnsDragged_) return;
  constexpr int kMeasuredLines = 300;
  const QScopedValueRollback following(following_, true);
  const QFontMetrics metrics = fontMetrics();
  int name = metrics.horizontalAdvance("Feature") + indentation();
  int type = metrics.horizontalAdvance("bytes[1]");
  int size = metrics.horizontalAdvance("88.8 kB");
  int deepest = 0;
  int measured = 0;
  model_->forEachLine([&](QModelIndex index, const Line& line) {
    if (++measured > kMeasuredLines) return;
    int indent = 0;
    for (; index.isValid(); index = index.parent()) indent += indentation();
    deepest = std::max(deepest, indent);
    name = std::max(name, indent + metrics.horizontalAdvance(line.name));
    type = std::max(type, metrics.horizontalAdvance(line.type));
    size = std::max(size, metrics.horizontalAdvance(qt(roughSize(line.size.value_or(0)))));
  });
  setColumnWidth(OutlineModel::kName,
                 std::min(name + 14, std::max(viewport()->width() * 2 / 5,
                                              deepest + metrics.horizontalAdvance("[000,000 … 000,000]"))));
  setColumnWidth(OutlineModel::kType, type + 12);
  setColumnWidth(OutlineModel::kSize, size + 16);
}

void FeatureTree::resizeEvent(QResizeEvent* event) {
  QTreeView::resizeEvent(event);
  fitColumns();
}

void FeatureTree::contextMenuEvent(QContextMenuEvent* event) {
  if (!currentIndex().isValid()) return;
  QMenu* menu = makePopupMenu(this, "featureMenu");
  fillMenu(*menu, chosenLine());
  const bool byKey = event->reason() == QContextMenuEvent::Keyboard;
  menu->popup(byKey ? viewport()->mapToGlobal(visualRect(currentIndex()).bottomLeft()) : event->globalPos());
}

void FeatureTree::fillMenu(QMenu& menu, const Line& line) {
  menu.addActions({copyValue_, copyKey_});
  if (const auto bytes = singleString(line)) {
    const auto save = [this, bytes = *bytes, record = record_, target = line.target] {
      saver_.ask(suggestedName(*record, target, "bin"), "All files (*)",
                 [bytes, record, target]() -> Result<std::string> { return std::string(bytes); });
    };
    menu.addAction(makeAction(&menu, "saveBytes", "&Save the bytes as…", "save", {}, save));
  }
  menu.addSeparator();
  if (const Target& target = line.target; target.key && !target.field) {
    addFilterChoices(menu, browsing_, filtering_, likenessesOf(*target.key, target.feature, target.list, target.index));
    menu.addSeparator();
    menu.addAction(makeAction(&menu, "showAsColumn", "Show as c&olumn", "table", {},
                              [this, key = *target.key] { columns_.bringToFront({key}); }));
  }
  menu.addAction(decodeAs_);
  RecordCopier::offerIn(menu, *this);
}

void FeatureTree::copyValue() {
  copying_.start([record = record_, line = chosenLine()](const Job::Context& job) {
    job.post([text = valueAsText(line)] { QApplication::clipboard()->setText(text); });
  });
}

}  // namespace rs

#include "moc_feature_tree.cpp"
