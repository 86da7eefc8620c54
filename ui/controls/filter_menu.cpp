#include "ui/controls/filter_menu.h"

#include "ui/document/browsing.h"
#include "ui/document/filtering.h"
#include "ui/document/strings.h"
#include "ui/widgets/actions.h"

namespace rs {

void addFilterChoices(QMenu& menu, Browsing& browsing, Filtering& filtering, const std::vector<Likeness>& likenesses) {
  if (likenesses.empty()) return;
  const bool narrows = browsing.search() != Browsing::Search::Failed && !browsing.filter().empty();
  const auto addAll = [&](QMenu& target, const std::string& present) {
    target.setToolTipsVisible(true);
    for (const Likeness& likeness : likenesses) {
      const std::string filter = bothFilters(present, likeness.filter);
      QAction* action = makeAction(&target, "filterBy", qt("Filter by " + likeness.title),
                                   &likeness == likenesses.data() ? "filter" : "", {},
                                   [&filtering, filter] { filtering.apply(filter, Filtering::Among::Scope); });
      action->setToolTip(tooltip(shown(filter, 300)));
      target.addAction(action);
    }
  };
  addAll(menu, narrows ? browsing.filter() : "");
  if (narrows) addAll(*menu.addMenu("Start a &new filter"), "");
}

}  // namespace rs
