// What a parser wants of each feature beside what the data has, problems first. UI thread only.
#pragma once

#include "core/checks/dry_run/dry_run.h"
#include "ui/document/fwd.h"
#include "ui/widgets/fact_table.h"

namespace rs {

/// A click or Enter on a row lists the records that fail on it, and Back undoes that.
class SpecTable : public FactTable {
 public:
  /// Made on any thread, since a spec may have very many features.
  struct Content {
    DatasetPtr dataset;
    std::shared_ptr<const DryRun> run;
    std::vector<FactRow> rows;
    /// For each of `rows`, its place in the run's.
    std::vector<std::size_t> places;
  };
  static Content contentOf(DatasetPtr dataset, DryRun run);

  SpecTable(Document& document, Browsing& browsing, CurrentRecord& current);

  void setContent(Content content);

 private:
  void listRecords(const QModelIndex& index);

  Document& document_;
  Browsing& browsing_;
  CurrentRecord& current_;
  Content content_;
};

}  // namespace rs
