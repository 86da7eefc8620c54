// What the signature takes, parses and gives, above what the data has of that. UI thread only.
#pragma once

#include <QSplitter>

#include "ui/model/model_check.h"

namespace rs {

class SignaturePage : public QSplitter {
  Q_OBJECT

 public:
  SignaturePage(Workspace& workspace, const ModelCheck& check);

 private:
  void showModel();

  Workspace& workspace_;
  FactTable* ports_;
  /// Of the last rows, which choose those signatures.
  std::vector<std::string> others_;
};

}  // namespace rs
