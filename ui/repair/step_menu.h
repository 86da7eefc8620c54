// The ways to add a step to a repair. UI thread only.
#pragma once

#include <QMenu>

#include "core/repair/steps.h"
#include "ui/document/fwd.h"

namespace rs {

class StepMenu : public QMenu {
 public:
  using Use = std::function<void(const RepairStep&)>;

  StepMenu(const TaskSource& tasks, const FindingBoard& findings, const Tagging& tagging, Use add, QWidget* parent);

  /// Asks for a step's text, starting from that of `step`.
  void ask(const RepairStep& step, const Use& use);

 private:
  void fill();

  const TaskSource& tasks_;
  const FindingBoard& findings_;
  const Tagging& tagging_;
  Use add_;
};

}  // namespace rs
