// The "Filter by…" entries of a context menu. UI thread only.
#pragma once

#include <QMenu>

#include "core/query/likeness.h"
#include "ui/document/fwd.h"

namespace rs {

/// Each narrows the present filter. While there is one, a submenu offers them in its place too.
void addFilterChoices(QMenu& menu, Browsing& browsing, Filtering& filtering, const std::vector<Likeness>& likenesses);

}  // namespace rs
