// What is remembered between runs, in $XDG_CONFIG_HOME/recordscope/recordscope.ini. UI thread only.
#pragma once

#include <QSettings>
#include <string>
#include <vector>

namespace rs {

using DatasetNames = std::vector<std::string>;

/// Names the files that are kept for a dataset.
QString datasetId(const DatasetNames& names);

/// Keys that a release does not know are kept as they are.
class Settings : public QSettings {
 public:
  static constexpr int kVersion = 1;

  Settings();

  /// The latest first.
  [[nodiscard]] std::vector<DatasetNames> recentDatasets() const;
  void addRecentDataset(const DatasetNames& names);
  void clearRecentDatasets() { remove("recent"); }

  /// Paths and keys may be any bytes, so lists of them are stored percent-encoded.
  [[nodiscard]] std::vector<std::string> bytesList(const QString& key) const;
  void setBytesList(const QString& key, const std::vector<std::string>& list);
};

}  // namespace rs
