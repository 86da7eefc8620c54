#include "ui/widgets/filter_menu.h"

#include "ui/document/strings.h"
#include "ui/widgets/actions.h"

namespace rs {

void addFilterChoices(QMenu& menu, Workspace& workspace, const std::vector<Likeness>& likenesses) {
  if (likenesses.empty()) return;
  const bool narrows = workspace.browsing.search() != Browsing::Search::Failed && !workspace.browsing.filter().empty();
  const auto addAll = [&](QMenu& target, const std::string& present) {
    target.setToolTipsVisible(true);
    for (const Likeness& likeness : likenesses) {
      const std::string filter = bothFilters(present, likeness.filter);
      QAction* action = makeAction(
          &target, "filterBy", qt("Filter by " + likeness.title), &likeness == likenesses.data() ? "filter" : "", {},
          [&workspace, filter] { workspace.filtering.apply(filter, Filtering::Among::Scope); });
      action->setToolTip(tooltip(shown(filter, 300)));
      target.addAction(action);
    }
  };
  addAll(menu, narrows ? workspace.browsing.filter() : "");
  if (narrows) addAll(*menu.addMenu("Start a &new filter"), "");
}

}  // namespace rs
