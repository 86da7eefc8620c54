// The choice of how much of the files is read, and the cache of remote ones. UI thread only.
#pragma once

#include <QAction>

#include "ui/document/fwd.h"
#include "ui/document/job.h"

namespace rs {

class Banner;
struct SavedScan;

class Fetching : public QObject {
 public:
  /// `banner` says when the dataset is partial. Dialogs open over `window`.
  Fetching(Document& document, Browsing& browsing, Banner& banner, QWidget* window);

  QAction* const readAll;
  QAction* const readHeads;
  QAction* const showCache;

 private:
  void followState();
  void tellOfScan(const SavedScan& scan, const QString& readAllText);
  void readEverything();
  void askForHead();
  void tellOfCache(bool clear);

  Document& document_;
  Browsing& browsing_;
  Banner& banner_;
  QWidget* window_;
  Job measuring_;
};

}  // namespace rs
