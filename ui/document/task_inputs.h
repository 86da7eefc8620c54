// What a `UserTask` works on, and where that comes from.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/tasks/check.h"
#include "ui/document/analysis_session.h"
#include "ui/document/fwd.h"

namespace rs {

/// A snapshot of the window's state when the task began. Usable on any thread.
struct TaskInputs {
  DatasetPtr dataset;
  Readings readings;
  SavedScanPtr scan;
  std::shared_ptr<const LabelMap> labels;
  /// A complete analysis of all of `dataset`, if there is one.
  std::optional<AnalysisSession::Outcome> analyzed;
  /// The board's findings that are not the analysis's, such as a spec's.
  FindingList otherFindings;
  std::vector<Silence> silences;
  /// The one that was tried, if any.
  std::shared_ptr<const ParseSpec> spec;
  /// The chosen model, if any, and its plan if that follows the user's choices.
  std::optional<Model> model;
  std::shared_ptr<const RunPlan> plan;
  ComputedColumns columns;
  ProjectPtr project;
  TaskContext context;

  /// All records, read as the window reads them.
  [[nodiscard]] DataRequest data() const {
    return {.dataset = dataset, .readings = readings, .scan = scan, .columns = columns, .project = project};
  }
  /// A copy of `analyzed`.
  [[nodiscard]] std::optional<Analysis> analysis() const;
  /// One that gives the findings of the Findings tab.
  [[nodiscard]] CheckRequest check() const;
};

/// Gathers the inputs, so that a panel can run a task without knowing the objects that they come from. UI thread only.
class TaskSource {
 public:
  TaskSource(const Document& document, const AnalysisSession& analysis, const FindingBoard& findings,
             const Labelling& labels, const ModelSession& model, const ColumnLayout& columns)
      : document_(document),
        analysis_(analysis),
        findings_(findings),
        labels_(labels),
        model_(model),
        columns_(columns) {}

  /// A task may have to wait for these two.
  [[nodiscard]] const Document& document() const { return document_; }
  [[nodiscard]] const AnalysisSession& analysis() const { return analysis_; }
  [[nodiscard]] const ColumnLayout& columns() const { return columns_; }
  [[nodiscard]] TaskInputs gather() const;

 private:
  const Document& document_;
  const AnalysisSession& analysis_;
  const FindingBoard& findings_;
  const Labelling& labels_;
  const ModelSession& model_;
  const ColumnLayout& columns_;
};

}  // namespace rs
