// The Files tab: each shard's size, count, compression and health, and a way to list only some. UI thread only.
#pragma once

#include <QAbstractTableModel>
#include <QComboBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTableView>

#include "core/dataset/dataset.h"
#include "ui/document/fwd.h"
#include "ui/widgets/labels.h"

namespace rs {

class FilesModel : public QAbstractTableModel {
 public:
  void setDataset(DatasetPtr dataset);

  [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
  [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
  [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
  [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

  /// Without the folder that all the files share.
  [[nodiscard]] QString nameOf(std::size_t file) const;

 private:
  [[nodiscard]] QString textAt(std::size_t file, int column) const;

  DatasetPtr dataset_;
  std::size_t sharedPrefix_ = 0;
};

class FilesPanel : public QWidget {
 public:
  FilesPanel(Document& document, Browsing& browsing);

 private:
  void follow(const DatasetPtr& before);
  void offerSplits();
  void describeCurrent();
  void showSelected();
  void showSplit();

  Document& document_;
  Browsing& browsing_;
  FilesModel model_;
  QTableView* table_ = named(new QTableView, "files", "Files");
  QComboBox* split_ = named(new QComboBox, "split", "Split");
  QPushButton* show_ = new QPushButton("List the records of the selected files");
  QPlainTextEdit* details_ = new QPlainTextEdit;
};

}  // namespace rs
