// Long work that the user asked for: it waits for what it needs, runs in the background, and has a progress and a
// Cancel for the status line. UI thread only, but for `TaskInputs` and the work itself.
#pragma once

#include <functional>
#include <optional>

#include "core/checks/analysis.h"
#include "ui/document/workspace.h"

namespace rs {

/// The workspace as it stood when the work began.
struct TaskInputs {
  DatasetPtr dataset;
  Readings readings;
  std::shared_ptr<const LabelMap> labels;
  /// A complete survey of all of `dataset`, if there is one.
  std::optional<AnalysisSession::Outcome> analyzed;
  /// The board's findings that are not the survey's, such as a spec's.
  FindingList otherFindings;
  std::vector<Silence> silences;
  /// The one that was tried, if any.
  std::shared_ptr<const ParseSpec> spec;
  /// The chosen model, if any, and its plan if that follows the user's choices.
  std::optional<Model> model;
  std::shared_ptr<const RunPlan> plan;
  ScanOptions scan;

  /// Of all records; scans them unless `analyzed` is set. Fails after a stop.
  [[nodiscard]] Result<Analysis> analysis() const;
};

class UserTask : public QObject {
  Q_OBJECT

 public:
  /// `Analysis` waits for one that is under way, to spare a second scan.
  enum class Needs : std::uint8_t { Nothing, Index, Analysis };
  /// What it returns is run on the UI thread.
  using Work = std::function<Result<Delivery>(const TaskInputs&)>;

  /// Quitting asks first while work that `Writes` a file is under way.
  enum class Effect : std::uint8_t { Reads, Writes };

  /// The window looks for errands once, when its panels have been made.
  UserTask(Workspace& workspace, QObject* owner, Effect effect = Effect::Reads);

  /// Replaces the work before. `title` says what goes on: "Comparing".
  void start(const QString& title, Needs needs, Work work);
  /// Asks the work to stop. It may still deliver; if it fails instead, that is `cancelled`.
  void cancel();
  /// Stops the work and tells nothing more of it.
  void drop();

  [[nodiscard]] bool busy() const { return waiting_ != nullptr || job_.busy(); }
  [[nodiscard]] bool isWriting() const { return effect_ == Effect::Writes && busy(); }
  [[nodiscard]] const QString& title() const { return title_; }
  /// Nothing while it is not known.
  [[nodiscard]] std::optional<double> progress() const;

 signals:
  void started();
  /// `busy` or `progress`.
  void changed();
  void failed(const QString& why);
  void cancelled();
  /// The dataset was closed, or its records have other numbers, so earlier results no longer hold.
  void outdated();

 private:
  [[nodiscard]] bool mustWait() const;
  [[nodiscard]] TaskInputs gather() const;
  void advance();

  Workspace& workspace_;
  Effect effect_;
  QString title_;
  Needs needs_ = Needs::Nothing;
  Work waiting_;
  std::optional<double> progress_;
  Job job_{Job::Priority::Background};
};

}  // namespace rs
