// What is remembered between runs, in $XDG_CONFIG_HOME/recordscope/recordscope.ini. UI thread only.
#pragma once

#include <QSettings>
#include <string>
#include <vector>

#include "core/media/infer/readings.h"

namespace rs {

using DatasetNames = std::vector<std::string>;

/// Keys that a release does not know are kept as they are.
class Settings : public QSettings {
 public:
  static constexpr int kVersion = 1;

  Settings();
  /// Starts in the group of one dataset.
  explicit Settings(const DatasetNames& dataset);

  /// The latest first.
  [[nodiscard]] std::vector<DatasetNames> recentDatasets() const;
  void addRecentDataset(const DatasetNames& names);
  void clearRecentDatasets() { remove("recent"); }

  /// Of the dataset's group.
  [[nodiscard]] Readings::Views views() const;
  void setViews(const Readings::Views& views);

  /// Paths and keys may be any bytes, so lists of them are stored percent-encoded.
  [[nodiscard]] std::vector<std::string> bytesList(const QString& key) const;
  void setBytesList(const QString& key, const std::vector<std::string>& list);
};

}  // namespace rs
