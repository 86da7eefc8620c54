// Keeps the list in the order that the user asked for, as filters and the dataset change it. UI thread only.
#pragma once

#include <QObject>
#include <memory>
#include <optional>

#include "core/dataset/rows.h"
#include "core/query/sort.h"
#include "ui/document/fwd.h"
#include "ui/document/job.h"

namespace rs {

/// It waits for indexing and filtering to end; until then the list is in its stored order.
class Sorting : public QObject {
  Q_OBJECT

 public:
  Sorting(Document& document, Browsing& browsing, const ColumnLayout& columns);

  /// With no key, goes back to the stored order, which also cancels a sort.
  void sortBy(std::optional<SortKey> key);
  /// The same, staying on the current record.
  void resume(SortKey key);
  [[nodiscard]] const std::optional<SortKey>& key() const { return key_; }

  /// Whether the list has yet to take the order of `key`.
  [[nodiscard]] bool pending() const;
  [[nodiscard]] double progress() const { return progress_; }

 signals:
  void keyChanged();
  void progressChanged();
  void failed(const QString& why);

 private:
  void restart();
  void advance();
  void finish(const Result<std::shared_ptr<const Rows>>& sorted);

  Document& document_;
  Browsing& browsing_;
  const ColumnLayout& columns_;
  std::optional<SortKey> key_;
  bool isNewKey_ = false;
  bool resumes_ = false;
  double progress_ = 0;
  /// The rows that are being sorted, or were last.
  std::shared_ptr<const Rows> source_;
  Job sorting_{Job::Priority::Background};
};

}  // namespace rs
