// A list of objects as a table, or as their crops. UI thread only.
#pragma once

#include <QAbstractTableModel>
#include <QImage>

#include "ui/document/previews.h"
#include "ui/objects/object_list.h"

namespace rs {

class ObjectModel : public QAbstractTableModel {
 public:
  enum class Form : std::uint8_t { Table, Crops };
  static constexpr int kCropSide = 96;
  /// Qt lays out every item of a grid.
  static constexpr std::size_t kMaxCrops = 20'000;

  ObjectModel(Document& document, Form form);
  /// May be null.
  void setList(std::shared_ptr<const ObjectList> list);

  [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
  [[nodiscard]] int columnCount(const QModelIndex& /*parent*/) const override {
    return form_ == Form::Table ? ObjectList::kColumns : 1;
  }
  [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
  [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  struct Crops {
    std::vector<QImage> images;
    QString problem;
    [[nodiscard]] std::size_t cost() const { return 256 + images.size() * kCropSide * kCropSide * 4; }
  };
  static Crops cropsOf(const Record& record, const Readings& readings);
  [[nodiscard]] QVariant cropOf(const ListedObject& object) const;

  Form form_;
  std::shared_ptr<const ObjectList> list_;
  /// The records whose crops the last painting lacked.
  mutable std::vector<std::uint64_t> lacking_;
  mutable Previews<Crops> crops_;
};

}  // namespace rs
