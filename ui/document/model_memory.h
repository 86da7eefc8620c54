// Brings back the dataset's model with its choices, and its predictions if nothing has changed. It runs nothing, and
// fetches nothing. UI thread only.
#pragma once

#include "ui/document/fwd.h"
#include "ui/document/job.h"

namespace rs {

class ModelMemory : public QObject {
 public:
  ModelMemory(Document& document, ModelSession& model);

 private:
  void recall();
  void remember();
  void loadPredictions();
  void savePredictions();

  Document& document_;
  ModelSession& model_;
  bool awaitsPlan_ = false;
  bool wasRunning_ = false;
  Job loading_;
  Job saving_{Job::Priority::Background};
};

}  // namespace rs
