// Which records are listed, which is current and which are selected: one state for every panel. UI thread only.
#pragma once

#include <QObject>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/dataset/rows.h"
#include "ui/document/document.h"

namespace rs {

/// A part of the dataset to list. With neither shards nor records it is the whole.
struct Scope {
  /// What the part is, for the user: "split train".
  QString title;
  std::vector<std::size_t> shards;
  std::shared_ptr<const RecordSet> records;

  [[nodiscard]] bool isWhole() const { return shards.empty() && !records; }
};

class Browsing : public QObject {
  Q_OBJECT

 public:
  /// What choosing a row does to the selection: a click, Ctrl+click, Shift+click, or moving with Ctrl held.
  enum class Choice : std::uint8_t { Only, Toggle, Extend, Keep };

  explicit Browsing(Document& document);

  [[nodiscard]] const Rows& rows() const { return *rows_; }
  /// The sentence to show when there are no rows.
  [[nodiscard]] QString whyEmpty() const;

  [[nodiscard]] const Scope& scope() const { return scope_; }
  /// `back` undoes it.
  void narrowTo(Scope scope);
  [[nodiscard]] bool canGoBack() const { return !history_.empty(); }
  void back();

  [[nodiscard]] std::optional<std::uint64_t> currentRow() const { return currentRow_; }
  /// Nothing on a gap.
  [[nodiscard]] std::optional<std::uint64_t> currentRecord() const;
  [[nodiscard]] const RecordSet& selection() const { return *selection_; }

  void choose(std::uint64_t row, Choice choice = Choice::Only);
  void selectAll();
  /// Widens the list if need be. A record that indexing has yet to reach is gone to when it does.
  void goToRecord(std::uint64_t record);

 signals:
  void scopeChanged();
  void rowsChanged();
  void currentChanged();
  void selectionChanged();
  /// `goToRecord` named a record that there is not.
  void recordNotFound(const QString& why);

 private:
  struct Place {
    Scope scope;
    std::optional<std::uint64_t> record;
  };

  void forget();
  void followDataset(const DatasetPtr& before);
  void show(Place place);
  void setRows(std::shared_ptr<const Rows> rows, std::optional<std::uint64_t> record);
  void setSelection(RecordSet selection);
  void goToWanted();
  [[nodiscard]] std::shared_ptr<const Rows> rowsInScope() const;

  Document& document_;
  Scope scope_;
  std::vector<Place> history_;
  std::shared_ptr<const Rows> rows_;
  std::optional<std::uint64_t> currentRow_;
  std::uint64_t anchorRow_ = 0;
  std::shared_ptr<const RecordSet> selection_;
  std::optional<std::uint64_t> wanted_;
};

}  // namespace rs
