// From a finding to its records, whether or not it is on the board. UI thread only.
#pragma once

#include "ui/document/finding_board.h"
#include "ui/document/fwd.h"

namespace rs {

/// Lists all the records of a finding that was made as `set` says. Back undoes it.
void listRecordsOf(const FindingPtr& finding, const FindingSet& set, const Document& document, Browsing& browsing);
/// Makes its first record current, if that is listed and none of the others is current.
void goToFirstOf(const FindingPtr& finding, const FindingSet& set, const Document& document, Browsing& browsing);

}  // namespace rs
