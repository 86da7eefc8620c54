#include "ui/shell/scope_bar.h"

#include <QPainter>
#include <QPushButton>

#include "ui/document/browsing.h"
#include "ui/document/document.h"
#include "ui/document/model_session.h"
#include "ui/document/strings.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/theme.h"

namespace rs {

ScopeBar::ScopeBar(const Document& document, Browsing& browsing, ModelSession& model) {
  auto* text = named(new ElidedLabel, "scope");
  QPushButton* showAll = makeButton("showAll", "Show all", "", [&browsing] { browsing.narrowTo({}); });
  setLayout(hbox({{text, 1}, showAll}, {36, 3, 4, 3}, kStyleSpacing));
  const auto refresh = [this, text, &document, &browsing, &model = model] {
    const bool outdated = browsing.scope().predictions.value_or(model.generation()) != model.generation();
    setVisible(!browsing.scope().isWhole());
    const auto isUncounted = [&](std::size_t file) {
      return document.isOnlyLooking() && !document.dataset()->shard(file).index.complete;
    };
    const bool hasMore = std::ranges::any_of(browsing.scope().shards, isUncounted);
    text->setText(qt(counted(browsing.rows().records().size(), "record") + (hasMore ? " seen so far" : "")) +
                  (browsing.filter().empty() ? ": " : " matching the filter, among: ") + browsing.scope().title +
                  (outdated ? " (of an earlier run)" : ""));
  };
  connect(&browsing, &Browsing::scopeChanged, this, refresh);
  connect(&browsing, &Browsing::rowsChanged, this, refresh);
  connect(&model, &ModelSession::resultsChanged, this, refresh);
  hide();
}

void ScopeBar::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), tinted(severityColour(Severity::Note)));
  icon("filter").paint(&painter, QRect(10, height() / 2 - 8, 16, 16));
}

}  // namespace rs
