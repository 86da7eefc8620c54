// A row for each profiled feature, searched and sorted. Only rows on screen are formatted. UI thread only.
#pragma once

#include <QAbstractTableModel>
#include <QCache>
#include <map>
#include <vector>

#include "core/profile/profile.h"
#include "ui/document/marks.h"

namespace rs {

class ProfileModel : public QAbstractTableModel {
 public:
  enum Column : std::uint8_t { kKey, kType, kPresent, kEmpty, kDistinct, kMean, kContent, kHistogram, kColumns };

  void setProfile(ProfilePtr profile, const FindingList& findings);
  /// Keeps the features whose keys contain `text`, in any case.
  void search(const QString& text);
  /// With no column, those with the worst findings come first.
  void sort(int column, Qt::SortOrder order) override;

  [[nodiscard]] const ProfilePtr& profile() const { return profile_; }
  [[nodiscard]] const FeatureProfile& featureAt(int row) const { return *rows_[row].feature; }
  /// -1 if it is not listed.
  [[nodiscard]] int rowOf(std::string_view key, std::optional<bool> isList) const;
  /// Notes too, the worst first.
  [[nodiscard]] FindingMark findingsOf(const FeatureProfile& feature) const;
  /// The heights of the bars of the row's main histogram.
  [[nodiscard]] const std::vector<std::uint64_t>& barsAt(int row) const;

  [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
  [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
  [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
  [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  struct Entry {
    const FeatureProfile* feature = nullptr;
    /// What the rows are sorted by; ties stay in the natural order of their keys.
    double rank = 0;
  };

  void arrange();
  [[nodiscard]] double rankOf(const FeatureProfile& feature) const;
  [[nodiscard]] QString textOf(const FeatureProfile& feature, int column) const;
  [[nodiscard]] QString tipOf(const FeatureProfile& feature, int column) const;

  ProfilePtr profile_;
  std::map<std::string, FindingMark, std::less<>> findings_;
  /// In the natural order of their keys.
  std::vector<const FeatureProfile*> features_;
  std::vector<Entry> rows_;
  QString searched_;
  int sortColumn_ = -1;
  Qt::SortOrder sortOrder_ = Qt::AscendingOrder;
  mutable QCache<const FeatureProfile*, std::vector<std::uint64_t>> bars_{500};
};

}  // namespace rs
