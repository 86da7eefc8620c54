// The window's banners, and when each is shown or hidden. UI thread only.
#pragma once

#include "core/dataset/dataset.h"
#include "ui/shell/banner.h"

namespace rs {

struct Workspace;

class Notices : public QObject {
  Q_OBJECT

 public:
  /// `salvage` is offered beside a damaged file.
  Notices(Workspace& workspace, QAction* salvage);

  void fail(const QString& why);
  void tell(Severity severity, const QString& text) const { output->say(severity, text); }

  // The window lays the banners out, and so owns them.
  Banner* const filter = new Banner("filterBanner");
  /// About the dataset as a whole.
  Banner* const dataset = new Banner("datasetBanner");
  /// That it is read only in part.
  Banner* const extent = new Banner("extentBanner");
  /// About the last thing asked for.
  Banner* const failure = new Banner("failureBanner");
  Banner* const labels = new Banner("labelsBanner");
  Banner* const spec = new Banner("specBanner");
  Banner* const vocabulary = new Banner("vocabularyBanner");
  /// What was last exported or copied. It stays while the user browses.
  Banner* const output = new Banner("outputBanner");

 signals:
  void failed(const QString& why);
  void fileDetailsAsked();

 private:
  void showState();
  void showDamage();
  void tellOfRenumbering(const DatasetPtr& before);
  void offerLabels();
  void showFilterError();

  Workspace& workspace_;
  QAction* salvage_;
  QString damageReported_;
  bool renumberingReported_ = false;
};

}  // namespace rs
