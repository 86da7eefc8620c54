// The dataset's label map, which is remembered for it, and any that is next to its files. UI thread only.
#pragma once

#include <QObject>
#include <memory>
#include <optional>

#include "core/base/files.h"
#include "ui/document/class_naming.h"
#include "ui/document/fwd.h"
#include "ui/document/job.h"

namespace rs {

class Labelling : public QObject {
  Q_OBJECT

 public:
  explicit Labelling(Document& document);

  /// With no dataset open, it is for the next one. If the file cannot be read, the map before it stays.
  void open(const Path& path);
  void close();

  /// Null if there is none.
  [[nodiscard]] const std::shared_ptr<const LabelMap>& map() const { return map_; }
  [[nodiscard]] ClassNaming naming() const;
  /// A file beside the data that reads as a label map, while none is open.
  [[nodiscard]] std::optional<Path> offer() const { return map_ ? std::nullopt : offer_; }

 signals:
  void changed();
  void offerChanged();
  void failed(const QString& why);

 private:
  void followState();
  void findLabelMap();
  void forget();

  Document& document_;
  std::shared_ptr<const LabelMap> map_;
  ClassNaming ofRecords_;
  ClassNaming ofObjects_;
  std::optional<Path> forNextDataset_;
  std::optional<Path> offer_;
  bool looked_ = false;
  Job reading_;
  Job looking_{Job::Priority::Background};
};

}  // namespace rs
