// What a parser wants of each feature beside what the data has, problems first. UI thread only.
#pragma once

#include "core/checks/dry_run/dry_run.h"
#include "ui/document/workspace.h"
#include "ui/widgets/fact_table.h"

namespace rs {

/// A click or Enter on a row lists the records that fail over it, and Back undoes that.
class SpecTable : public FactTable {
  Q_OBJECT

 public:
  /// Made on any thread, since a spec may have very many features.
  struct Content {
    DatasetPtr dataset;
    std::shared_ptr<const DryRun> run;
    std::vector<FactRow> rows;
    /// For each of `rows`, its place in the run's.
    std::vector<std::size_t> places;
  };
  static Content contentOf(DatasetPtr dataset, std::shared_ptr<const DryRun> run);

  explicit SpecTable(Workspace& workspace);

  void setContent(Content content);

 private:
  void listRecords(const QModelIndex& index);

  Workspace& workspace_;
  Content content_;
};

}  // namespace rs
