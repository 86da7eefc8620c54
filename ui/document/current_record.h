// The current record, read into memory, and the part of it that the user is looking at. UI thread only.
#pragma once

#include <QObject>
#include <QTimer>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/checks/finding.h"
#include "core/dataset/record_reader.h"
#include "ui/document/cell.h"
#include "ui/document/fwd.h"
#include "ui/document/job.h"

namespace rs {

/// Immutable, so background jobs may share it. Every view in it points into it.
struct LoadedRecord {
  std::uint64_t number = 0;
  /// As `Dataset::labelOf`.
  std::string label;
  Path file;
  std::uint64_t offset = 0;
  /// The header, the payload and its checksum.
  std::string frame;
  /// In `frame`; and the same, or as an Example in `translated`.
  Bytes stored;
  Bytes payload;
  std::string translated;
  /// Completes the sentence "The record …"; empty if it is undamaged.
  std::string damage;
  Example example;
  std::optional<std::uint64_t> fingerprint;
  Readings readings;
};

using LoadedRecordPtr = std::shared_ptr<const LoadedRecord>;

class CurrentRecord : public QObject {
  Q_OBJECT

 public:
  CurrentRecord(Document& document, Browsing& browsing);

  /// Null on a gap, with no rows, or when `problem` is set. It stays the former record until the next has been read.
  [[nodiscard]] const LoadedRecordPtr& record() const { return record_; }
  [[nodiscard]] const QString& problem() const { return problem_; }

  /// The feature that the user chose last, in any panel. It stays chosen from record to record.
  [[nodiscard]] const std::optional<std::string>& key() const { return key_; }
  void setKey(std::optional<std::string> key);
  /// Chooses the feature that a finding is about, in `record` if that is given. From then on, each of its records is
  /// opened on the step or value at fault.
  void lookAt(std::shared_ptr<const Finding> finding, std::optional<std::uint64_t> record = {});
  /// The same for one place in one record.
  void lookInto(const std::string& key, std::uint64_t record, const ValuePlace& place);
  /// In the chosen feature of the current record; empty if none is known.
  [[nodiscard]] ValuePlace faultPlace() const;

 signals:
  void changed();
  void keyChanged();

 private:
  void load();
  void show(LoadedRecordPtr record, QString problem);

  Document& document_;
  Browsing& browsing_;
  LoadedRecordPtr record_;
  QString problem_;
  std::optional<std::string> key_;
  std::shared_ptr<const Finding> finding_;
  QTimer slow_;
  Job loading_;
};

}  // namespace rs
