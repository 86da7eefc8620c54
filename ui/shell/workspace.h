// Owns the state that panels share. The window gives each panel only the parts that it uses. UI thread only.
#pragma once

#include "ui/document/analysis_session.h"
#include "ui/document/annotations.h"
#include "ui/document/browsing.h"
#include "ui/document/chosen_function.h"
#include "ui/document/column_layout.h"
#include "ui/document/current_record.h"
#include "ui/document/document.h"
#include "ui/document/filtering.h"
#include "ui/document/finding_board.h"
#include "ui/document/labelling.h"
#include "ui/document/model_memory.h"
#include "ui/document/model_session.h"
#include "ui/document/sorting.h"
#include "ui/document/tagging.h"
#include "ui/document/task_inputs.h"

namespace rs {

struct Workspace {
  Document document;
  Browsing browsing{document};
  ColumnLayout columns{document};
  Filtering filtering{document, browsing, columns};
  Sorting sorting{document, browsing, columns};
  CurrentRecord current{document, browsing};
  ModelSession otherModel{document, columns, nullptr};
  ModelSession model{document, columns, &otherModel};
  ModelMemory modelMemory{document, model};
  Tagging tagging{document, browsing};
  FindingBoard findings{document, browsing};
  Labelling labels{document};
  ChosenFunction function;
  AnalysisSession analysis{document, browsing, findings, labels};
  const Annotations annotations{findings, labels, model};
  const TaskSource tasks{document, analysis, findings, labels, model, columns};
};

}  // namespace rs
