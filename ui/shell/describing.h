// The actions by which the user says what the data is: its vocabulary, and its message. UI thread only.
#pragma once

#include <QMenu>

#include "ui/document/document.h"
#include "ui/shell/banner.h"

namespace rs {

class Describing : public QObject {
 public:
  /// A vocabulary beside the data is offered on `offers`.
  Describing(Document& document, Banner& offers, QWidget* window);
  void addTo(QMenu& menu) const { menu.addActions({openVocabulary_, closeVocabulary_, openProto_, closeProto_}); }

 private:
  void refresh();
  void lookForVocabulary();
  void askFor(const QString& title, std::function<void(const std::string&)> use);

  Document& document_;
  Banner& offers_;
  QWidget* window_;
  QAction* openVocabulary_;
  QAction* closeVocabulary_;
  QAction* openProto_;
  QAction* closeProto_;
  Job looking_{Job::Priority::Background};
};

}  // namespace rs
