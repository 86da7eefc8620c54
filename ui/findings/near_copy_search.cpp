#include "ui/findings/near_copy_search.h"

#include "core/checks/compare/near_copies.h"
#include "ui/document/task_inputs.h"
#include "ui/widgets/actions.h"

namespace rs {

NearCopySearch::NearCopySearch(const TaskSource& tasks, FindingBoard& findings, QObject* owner)
    : QObject(owner),
      action(makeAction(this, "findNearCopies", "Find &near copies of pictures", [this] { search(); })),
      findings_(findings),
      task_(tasks, this) {
  const auto refresh = [this, &document = tasks.document()] { action->setEnabled(!document.pictureKeys().empty()); };
  connect(&tasks.document(), &Document::readingsChanged, this, refresh);
  connect(&tasks.document(), &Document::reset, this, refresh);
  connect(&task_, &UserTask::failed, this, [this](const QString& why) { emit told(Severity::Error, why); });
  refresh();
}

void NearCopySearch::search() {
  task_.start("Comparing pictures", UserTask::Needs::Index, [this](const TaskInputs& inputs) -> Result<Delivery> {
    const auto copies = findNearCopies(*inputs.dataset, inputs.dataset->allRecords(), inputs.readings,
                                       inputs.context.scanning("Comparing pictures"));
    if (!copies) return fail(copies);
    if (inputs.context.stop.stop_requested()) return fail("stopped");
    return [this, set = FindingSet{inputs.dataset, shareFindings(*copies)}] {
      findings_.post("near copies", set);
      if (!set.findings.empty()) return emit found();
      emit told(
          Severity::Note,
          "No picture is a near copy of another. Those under 32 pixels a side, or nearly flat, were not compared.");
    };
  });
}

}  // namespace rs

#include "moc_near_copy_search.cpp"
