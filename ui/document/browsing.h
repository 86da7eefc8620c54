// Which records are listed, which is current and which are selected: one state for every panel. UI thread only.
#pragma once

#include <QObject>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/dataset/rows.h"
#include "ui/document/fwd.h"

namespace rs {

/// A part of the dataset to list. With neither shards nor records it is the whole.
struct Scope {
  /// What the part is, for the user: "split train".
  QString title;
  std::vector<std::size_t> shards;
  std::shared_ptr<const RecordSet> records;
  /// If predictions chose the records, their `ModelSession::generation`.
  std::optional<std::uint64_t> predictions;

  [[nodiscard]] bool isWhole() const { return shards.empty() && !records; }
  /// Usable on any thread.
  [[nodiscard]] std::shared_ptr<const Rows> rowsOf(const DatasetPtr& dataset) const;
};

/// The same records, by their numbers in a dataset that has grown.
Scope carriedOver(Scope scope, const DatasetPtr& before, const DatasetPtr& after);

class Browsing : public QObject {
  Q_OBJECT

 public:
  /// What choosing a row does to the selection: a click, Ctrl+click, Shift+click, or moving with Ctrl held.
  enum class Choice : std::uint8_t { Only, Toggle, Extend, Keep };

  /// How far the search for the filter's matches has come. `Done` with no filter.
  enum class Search : std::uint8_t { Done, Running, Cancelled, Failed };

  explicit Browsing(Document& document);

  [[nodiscard]] const Rows& rows() const { return *rows_; }
  /// The same, for background work to keep.
  [[nodiscard]] const std::shared_ptr<const Rows>& sharedRows() const { return rows_; }
  /// The sentence to show when there are no rows.
  [[nodiscard]] QString whyEmpty() const;

  [[nodiscard]] const Scope& scope() const { return scope_; }
  /// `back` undoes it. The filter stays, unless the scope names its very records.
  void narrowTo(Scope scope);
  /// Whether the list is less than the dataset, by scope or by filter.
  [[nodiscard]] bool isNarrowed() const { return !scope_.isWhole() || !filter_.empty(); }
  [[nodiscard]] bool canGoBack() const { return !history_.empty(); }
  void back();
  /// Starts with this filter, and goes to the record if that turns up.
  void resume(std::string filter, std::optional<std::uint64_t> record);
  /// For when what the filter tests has changed.
  void searchAgain();

  /// The text of the filter that the list obeys; empty if none. Panels set it through `Filtering`.
  [[nodiscard]] const std::string& filter() const { return filter_; }
  [[nodiscard]] Search search() const { return search_; }
  /// For `Filtering`: the list is empty until it brings the matches.
  void filterBy(std::string filter, Scope scope);
  void setMatches(std::shared_ptr<const Rows> matches, Search search);

  /// The listed records in their own order. Background work may keep it.
  [[nodiscard]] const std::shared_ptr<const Rows>& unsortedRows() const { return unsorted_; }
  /// For `Sorting`: shows these in place of `unsortedRows`, until the scope or the numbers change. Null ends that.
  void setSorted(std::shared_ptr<const Rows> sorted);
  [[nodiscard]] bool isSorted() const { return sorted_ != nullptr; }
  /// Whether the current record was chosen or gone back to, rather than being the first of a new list.
  [[nodiscard]] bool keepsPlace() const { return keepsPlace_; }

  [[nodiscard]] std::optional<std::uint64_t> currentRow() const { return currentRow_; }
  /// Nothing on a gap.
  [[nodiscard]] std::optional<std::uint64_t> currentRecord() const;
  /// After a range of millions of sorted rows this takes a while; the next two never do.
  [[nodiscard]] const RecordSet& selection() const;
  [[nodiscard]] bool isSelected(std::uint64_t record) const;
  [[nodiscard]] std::uint64_t selectedCount() const { return selection_ ? selection_->size() : selectedRows_.size(); }

  void choose(std::uint64_t row, Choice choice = Choice::Only);
  void selectAll();
  /// Widens the list if need be. If the record is not indexed yet, goes there once it is.
  void goToRecord(std::uint64_t record);

 signals:
  /// Also when the filter changes.
  void scopeChanged();
  /// After `scopeChanged`, unless that was only `searchAgain`.
  void navigated();
  void rowsChanged();
  void currentChanged();
  void selectionChanged();
  /// `goToRecord` named a record that does not exist.
  void recordNotFound(const QString& why);
  /// `goToRecord` named a record that the filter leaves out, so the filter was dropped.
  void filterDropped(std::uint64_t record);

 private:
  struct Place {
    Scope scope;
    std::string filter;
    std::optional<std::uint64_t> record;
  };

  void forget();
  void followDataset(const DatasetPtr& before);
  void show(Place place);
  void arrange(std::optional<std::uint64_t> record);
  void moveTo(std::uint64_t row, Choice choice);
  void setSelection(RecordSet selection);
  void goToWanted();
  void fetchWanted();

  Document& document_;
  Scope scope_;
  std::string filter_;
  Search search_ = Search::Done;
  std::vector<Place> history_;
  std::shared_ptr<const Rows> unsorted_;
  std::shared_ptr<const Rows> sorted_;
  std::shared_ptr<const Rows> rows_;
  std::optional<std::uint64_t> currentRow_;
  std::uint64_t anchorRow_ = 0;
  /// Null while the selection is `selectedRows_` of the sorted `rows_`.
  mutable std::shared_ptr<const RecordSet> selection_;
  Range selectedRows_;
  std::optional<std::uint64_t> wanted_;
  bool wantedIsFetched_ = false;
  /// The record to make current once it is listed, unless the user chooses another first.
  std::optional<std::uint64_t> awaited_;
  bool keepsPlace_ = false;
};

}  // namespace rs
