#include "ui/shell/resuming.h"

#include <QTabWidget>

#include "core/scans/scan_file.h"
#include "core/storage/address.h"
#include "ui/document/strings.h"
#include "ui/shell/workspace.h"

namespace rs {
namespace {

constexpr const char* kPlaceKey = "place";

enum PlacePart : std::uint8_t { kTab, kFilter, kOrder, kDirection, kRecord, kPlaceParts };

}  // namespace

Resuming::Resuming(Workspace& workspace, QTabWidget& tabs, QObject* owner)
    : QObject(owner), workspace_(workspace), tabs_(tabs) {
  // Also now and then, in case of a crash.
  later_.setInterval(5000);
  later_.callOnTimeout(this, &Resuming::save);
  later_.start();
  connect(&workspace.document, &Document::closing, this, &Resuming::save);
  connect(&workspace.document, &Document::stateChanged, this, &Resuming::resume);
}

void Resuming::save() {
  const Browsing& browsing = workspace_.browsing;
  if (!enabled_ || workspace_.document.state() != Document::State::Open) return;
  const auto& order = workspace_.sorting.key();
  const auto record = browsing.currentRecord();
  workspace_.document.project().remember(
      kPlaceKey, {tabs_.currentWidget()->property("view").toString().toStdString(),
                  browsing.search() == Browsing::Search::Failed ? "" : browsing.filter(), order ? order->text() : "",
                  order && order->descending ? "descending" : "", record ? std::to_string(*record) : ""});
}

void Resuming::resume() {
  const Document& document = workspace_.document;
  const std::vector<std::string> place = document.project().recalled(kPlaceKey);
  if (!enabled_ || document.state() != Document::State::Indexing || place.size() != kPlaceParts) return;
  // Going there would fetch what the user has not asked for.
  if (isAddress(document.names().front()) || isNamedAsScan(document.names().front())) return;
  workspace_.browsing.resume(place[kFilter], place[kRecord].empty()
                                                 ? std::nullopt
                                                 : std::optional(std::strtoull(place[kRecord].c_str(), nullptr, 10)));
  if (auto order = SortKey::parse(place[kOrder])) {
    order->descending = !place[kDirection].empty();
    workspace_.sorting.resume(*order);
  }
  for (int tab = 0; tab < tabs_.count(); ++tab) {
    if (tabs_.widget(tab)->property("view") != qt(place[kTab])) continue;
    if (!tabs_.isTabVisible(tab)) tabs_.setTabVisible(tab, true);
    tabs_.setCurrentIndex(tab);
  }
}

}  // namespace rs
