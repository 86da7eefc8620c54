// Searches for the records that match the list's filter, and hands them to `Browsing` as they come. UI thread only.
#pragma once

#include <QObject>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "core/dataset/rows.h"
#include "core/query/filter.h"
#include "ui/document/fwd.h"
#include "ui/document/job.h"

namespace rs {

/// Records that indexing or a growing file adds are searched as they come, and only they.
class Filtering : public QObject {
  Q_OBJECT

 public:
  /// Whether a filter replaces the shards or records that the list is narrowed to, or searches within them.
  enum class Among : std::uint8_t { Dataset, Scope };

  Filtering(Document& document, Browsing& browsing, const ColumnLayout& columns);

  /// Lists the matches; Back undoes it. A blank text ends filtering. One that does not parse leaves the list alone.
  void apply(const std::string& text, Among among = Among::Dataset);
  /// Keeps the matches so far, marked as partial.
  void cancel();

  /// What was last applied or gone back to, even if it is wrong. `Browsing::filter` is what the list obeys.
  [[nodiscard]] const std::string& text() const { return text_; }
  /// What is wrong with `text`.
  [[nodiscard]] const std::optional<ExpressionError>& error() const { return error_; }
  /// The share of the records known so far that has been searched.
  [[nodiscard]] double progress() const { return progress_; }

  /// The records so far for which a part of the filter could not be computed.
  [[nodiscard]] std::uint64_t failures() const { return failures_; }
  /// Narrows the present filter by one more test.
  void narrowBy(const std::string& test);

 signals:
  /// Also when the same text is applied again, and when `error` changes.
  void textChanged();
  void progressChanged();

 private:
  class Search;

  void setText(std::string text, std::optional<ExpressionError> error);
  void restart();
  void followReadings();
  void followColumns();
  void advance();
  void finishPass(const DatasetPtr& dataset, bool wasLast, const ExpressionResult<std::shared_ptr<const Rows>>& found);

  Document& document_;
  Browsing& browsing_;
  const ColumnLayout& columns_;
  std::string text_;
  std::optional<ExpressionError> error_;
  double progress_ = 0;
  std::uint64_t failures_ = 0;
  /// Null when there is nothing more to search for. Only tasks use what it points to.
  std::shared_ptr<Search> search_;
  bool needsReadings_ = false;
  /// Set once a pass has gone through all of a dataset that indexing is done with.
  DatasetPtr finished_;
  DatasetPtr searched_;
  Job searching_{Job::Priority::Background};
};

}  // namespace rs
