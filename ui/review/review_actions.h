// The actions for tags and for the project file. UI thread only.
#pragma once

#include <QAction>

#include "ui/controls/saver.h"
#include "ui/document/fwd.h"

class QMenu;

namespace rs {

class ReviewActions : public QObject {
 public:
  ReviewActions(Document& document, Browsing& browsing, Filtering& filtering, Tagging& tagging, const TaskSource& tasks,
                QWidget* window);

  void addTo(QMenu& menu) const;
  /// For other windows and menus.
  [[nodiscard]] QList<QAction*> taggingActions() const { return {tag_, tagAs_, undo_}; }
  /// With the local data that it names, or else with that which is open.
  void openProject(const Path& file);

 private:
  void askForTag();
  void refresh();

  Document& document_;
  Tagging& tagging_;
  QWidget* window_;
  Saver saver_;
  QAction* tag_;
  QAction* tagAs_;
  QAction* undo_;
  QAction* list_;
  QAction* open_;
  QAction* save_;
  QAction* close_;
};

}  // namespace rs
