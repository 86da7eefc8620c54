// Finds what is wrong with a dataset: by the rules, a parse spec and a model, all in one pass.
#pragma once

#include "core/checks/analysis/analysis.h"
#include "core/checks/dry_run/dry_run.h"
#include "core/checks/silence.h"
#include "core/checks/user_code/function_run.h"
#include "core/tasks/model_request.h"

namespace rs {

/// What earlier checks of the same records have found.
struct EarlierChecks {
  /// Complete. It spares running the rules.
  std::optional<Analysis> analysis;
  /// Those of a spec or a model, and the spec that the analysis then defers to.
  Findings findings;
  std::shared_ptr<const ParseSpec> spec;
};

struct CheckRequest {
  DataRequest data;
  /// Otherwise the index cache is trusted, and a dataset with no file of records is refused.
  bool judgesFiles = true;
  /// Otherwise only the files are checked, and the spec, the model and the function.
  bool runsRules = true;
  /// Also searches for pictures that are near copies, in a pass of its own.
  bool nearCopies = false;
  std::optional<LabelMap> labels;
  std::optional<ParseSpec> spec;
  std::optional<ModelRequest> model;
  /// The user's own code, to map over the records; and with more than 1, the size of the batches that its results must
  /// make.
  std::shared_ptr<UserFunction> function;
  std::size_t batch = 0;
  std::vector<Silence> silences;
  /// Each finding lists this many of its records, as far as it has them and memory allows.
  std::uint64_t listed = kListedRecords;
  EarlierChecks earlier;
  /// A file that is to be written afterwards. If it is one of the inputs, the check is refused.
  std::optional<Path> output;
  /// Gets the analysis so far, a few times a second at most. One call at a time, on any thread.
  std::function<void(Analysis)> onPartial;
};

struct CheckOutcome {
  Selection data;
  /// With all findings that are not silenced, those of the dry runs too. It has no profile unless the rules ran.
  Analysis analysis;
  std::optional<DryRun> specRun;
  std::optional<DryRun> modelRun;
  std::optional<FunctionRun> functionRun;
  std::size_t silenced = 0;
  /// The findings that the project has accepted in full.
  std::size_t accepted = 0;
};

/// After a stop in the scan, gives what there is so far, as not complete.
Result<CheckOutcome> runCheck(const CheckRequest& request, const TaskContext& context);

/// For tasks that need all of it: fails after a stop.
Result<CheckOutcome> runWholeCheck(const CheckRequest& request, const TaskContext& context);

/// Accepts the findings of a check in its project, and adds what `also` writes. Gives how many there were.
Result<std::size_t> runAccept(CheckRequest request, const Project::Edit& also, const TaskContext& context);

}  // namespace rs
