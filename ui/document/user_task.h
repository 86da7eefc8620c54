// Long work that the user asked for: it waits for what it needs, runs in the background, and has progress and
// Cancel for the status line. UI thread only, except for `TaskInputs` and the work itself.
#pragma once

#include <functional>
#include <optional>

#include "core/base/parallel.h"
#include "core/base/result.h"
#include "ui/document/fwd.h"
#include "ui/document/job.h"

namespace rs {

class UserTask : public QObject {
  Q_OBJECT

 public:
  /// `Analysis` waits for one that is under way, to spare a second scan.
  enum class Needs : std::uint8_t { Nothing, Index, Analysis };
  /// What it returns is run on the UI thread.
  using Work = std::function<Result<Delivery>(const TaskInputs&)>;

  /// Quitting asks first while work that `Writes` a file is under way.
  enum class Effect : std::uint8_t { Reads, Writes };

  /// The window looks for user tasks once, when its panels have been made.
  UserTask(const TaskSource& source, QObject* owner, Effect effect = Effect::Reads);

  /// Replaces the work before. `title` names the activity: "Comparing".
  void start(const QString& title, Needs needs, Work work);
  /// Asks the work to stop. It may still deliver; if it fails instead, that is `cancelled`.
  void cancel();
  /// Stops the work, and discards its result or failure.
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
  void advance();

  const TaskSource& source_;
  Effect effect_;
  QString title_;
  Needs needs_ = Needs::Nothing;
  Work waiting_;
  std::optional<double> progress_;
  Job job_{Job::Priority::Background};
};

}  // namespace rs
