#include "ui/widgets/filter_menu.h"

#include "ui/document/strings.h"
#include "ui/widgets/actions.h"

namespace rs {

void addFilterChoices(QMenu& menu, Workspace& workspace, const std::vector<Likeness>& likenesses) {
  if (likenesses.empty()) return;
  const bool narrows = workspace.browsing.search() != Browsing::Search::Failed && !workspace.browsing.filter().empty();
  const auto addAll = [&](QMenu& target, const std::string& present) {
    for (const Likeness& likeness : likenesses) {
      // The filter stands where a shortcut would, which teaches the language.
      const QString text = qt("Filter by " + likeness.title + (present.empty() ? "\t" : "\t… and ")) +
                           menuText(shown(likeness.filter, 44));
      const auto apply = [&workspace, filter = bothFilters(present, likeness.filter)] {
        workspace.filtering.apply(filter, Filtering::Among::Scope);
      };
      target.addAction(
          makeAction(&target, "filterBy", text, &likeness == likenesses.data() ? "filter" : "", {}, apply));
    }
  };
  addAll(menu, narrows ? workspace.browsing.filter() : "");
  if (narrows) addAll(*menu.addMenu("Start a &new filter"), "");
}

}  // namespace rs
