// The current record as a tree, and which of its lines is chosen. UI thread only.
#pragma once

#include <QMenu>
#include <QTreeView>

#include "ui/document/fwd.h"
#include "ui/inspector/outline_model.h"

namespace rs {

class Saver;

class FeatureTree : public QTreeView {
  Q_OBJECT

 public:
  /// `decodeAs` is offered in the menu of each line.
  FeatureTree(Document& document, Browsing& browsing, ColumnLayout& columns, Filtering& filtering,
              CurrentRecord& current, FindingBoard& findings, Labelling& labels, Saver& saver, QAction* decodeAs);

  /// What the lines point into. It follows the current record a moment later; null if there is none.
  [[nodiscard]] const LoadedRecordPtr& record() const { return record_; }
  /// With no line chosen, one that stands for the whole record.
  [[nodiscard]] const Line& chosenLine() const { return model_->lineAt(currentIndex()); }

  /// Expands the tree to the smallest line that holds these bytes of `record`, and chooses it.
  void reveal(Bytes bytes);

  /// Enough for all its lines.
  [[nodiscard]] int wantedHeight() const;

 signals:
  /// Another line is chosen, or the record is another.
  void chosen();

 protected:
  void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;
  void contextMenuEvent(QContextMenuEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  /// Every entry of the context menu is added here.
  void fillMenu(QMenu& menu, const Line& line);
  [[nodiscard]] Bytes faultBytes() const;
  void rebuild(Bytes reveal = {});
  void showOutline(LoadedRecordPtr record, Outline outline);
  void chooseLine();
  void takeChoice();
  void setOpen(const QModelIndex& index, bool open);
  void fitColumns();
  void copyValue();

  Document& document_;
  Browsing& browsing_;
  ColumnLayout& columns_;
  Filtering& filtering_;
  CurrentRecord& current_;
  Labelling& labels_;
  Saver& saver_;
  OutlineModel* model_;
  QAction* decodeAs_;
  QAction* copyKey_;
  QAction* copyValue_;
  LoadedRecordPtr record_;
  std::map<std::string, bool> opened_;
  std::string chosenPath_;
  /// The feature that is shown while the user has chosen none.
  std::optional<std::string> defaultKey_;
  /// Set while the view changes for other reasons than the user's.
  bool following_ = false;
  bool columnsDragged_ = false;
  Job building_;
  Job copying_;
};

}  // namespace rs
