// All the state that panels share. They meet here and never include each other. UI thread only.
#pragma once

#include "ui/document/analysis_session.h"
#include "ui/document/browsing.h"
#include "ui/document/current_record.h"
#include "ui/document/document.h"
#include "ui/document/filtering.h"
#include "ui/document/model_session.h"
#include "ui/document/sorting.h"

namespace rs {

struct Workspace {
  Document document;
  Browsing browsing{document};
  ColumnLayout columns{document};
  Filtering filtering{document, browsing, columns};
  Sorting sorting{document, browsing, columns};
  CurrentRecord current{document, browsing};
  ModelSession model{document, columns};
  AnalysisSession analysis{document, browsing};
};

}  // namespace rs
