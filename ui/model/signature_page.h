// What the signature takes, parses and gives, above what the data has of that. UI thread only.
#pragma once

#include <QSplitter>

#include "ui/document/fwd.h"
#include "ui/model/model_check.h"

namespace rs {

class SignaturePage : public QSplitter {
 public:
  SignaturePage(Document& document, Browsing& browsing, CurrentRecord& current, ModelSession& model,
                const ModelCheck& check);

 private:
  void showModel();

  ModelSession& model_;
  FactTable* ports_;
  /// Of the last rows, which choose those signatures.
  std::vector<std::string> others_;
};

}  // namespace rs
