#include "ui/shell/scope_bar.h"

#include <QPainter>
#include <QPushButton>

#include "ui/document/browsing.h"
#include "ui/document/model_session.h"
#include "ui/document/strings.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/theme.h"

namespace rs {

ScopeBar::ScopeBar(Browsing& browsing, ModelSession& model) {
  auto* text = named(new ElidedLabel, "scope");
  QPushButton* showAll = makeButton("showAll", "Show all", "", [&browsing] { browsing.narrowTo({}); });
  setLayout(hbox({{text, 1}, showAll}, {36, 3, 4, 3}, kStyleSpacing));
  const auto refresh = [this, text, &browsing, &model = model] {
    const bool outdated = browsing.scope().predictions.value_or(model.generation()) != model.generation();
    setVisible(!browsing.scope().isWhole());
    text->setText(qt(counted(browsing.rows().records().size(), "record")) +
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
