#include "ui/profile/profile_model.h"

#include <array>
#include <cstring>

#include "core/profile/describe.h"
#include "core/profile/histograms.h"
#include "ui/document/strings.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/theme.h"

namespace rs {
namespace {

std::uint64_t emptyRecords(const FeatureProfile& feature) {
  return feature.withNoValues() + (feature.isList ? 0 : feature.ofEmptiness(Emptiness::EmptyString).count);
}

std::uint64_t filledRecords(const FeatureProfile& feature) {
  return feature.present - std::min(feature.present, emptyRecords(feature));
}

/// Less the number of distinct values, which has a column of its own.
QString valuesText(const FeatureProfile& feature) {
  std::string text = contentText(feature);
  if (const NumberSummary& numbers = feature.numbers;
      numbers.least.type == FeatureType::Float && text.starts_with(numbers.least.text() + " …"))
    text = roughNumber(numbers.least.number()) + " … " + roughNumber(numbers.most.number());
  const std::string count = countText(feature.values.distinct, feature.values.exact) + " distinct: ";
  return qt(text.starts_with(count) ? text.substr(count.size()) : text);
}

}  // namespace

void ProfileModel::setProfile(ProfilePtr profile, const FindingList& findings) {
  beginResetModel();
  findings_.clear();
  for (const FindingPtr& finding : findings) {
    for (const std::string_view key : finding->features()) findings_[std::string(key)].findings.push_back(finding);
  }
  if (profile != profile_) {
    profile_ = std::move(profile);
    bars_.clear();
    features_.clear();
    for (std::size_t at = 0; profile_ && at < profile_->features.size(); ++at)
      features_.push_back(&profile_->features[at]);
    std::ranges::stable_sort(features_, [](const FeatureProfile* left, const FeatureProfile* right) {
      return left->isList != right->isList ? right->isList : strverscmp(left->key.c_str(), right->key.c_str()) < 0;
    });
  }
  arrange();
  endResetModel();
}

void ProfileModel::search(const QString& text) {
  beginResetModel();
  searched_ = text.trimmed();
  arrange();
  endResetModel();
}

void ProfileModel::sort(int column, Qt::SortOrder order) {
  beginResetModel();
  sortColumn_ = column;
  sortOrder_ = order;
  arrange();
  endResetModel();
}

void ProfileModel::arrange() {
  rows_.clear();
  for (const FeatureProfile* feature : features_) {
    if (searched_.isEmpty() || qt(feature->key).contains(searched_, Qt::CaseInsensitive))
      rows_.push_back({feature, rankOf(*feature)});
  }
  std::ranges::stable_sort(rows_, {}, &Entry::rank);
  if (sortColumn_ >= 0 && sortOrder_ == Qt::DescendingOrder) std::ranges::reverse(rows_);
}

double ProfileModel::rankOf(const FeatureProfile& feature) const {
  switch (sortColumn_) {
    case kKey: return 0;
    case kType: return static_cast<double>(feature.commonestType());
    case kPresent: return static_cast<double>(filledRecords(feature));
    case kEmpty: return static_cast<double>(emptyRecords(feature));
    case kDistinct: return static_cast<double>(feature.values.distinct);
    case kMean: return feature.numbers.finite > 0 ? feature.numbers.mean : -HUGE_VAL;
    case kContent:
    case kHistogram: return feature.numbers.finite > 0 ? feature.numbers.most.number() : -HUGE_VAL;
    default: break;
  }
  const auto found = findings_.find(feature.key);
  return found != findings_.end() ? -1 - static_cast<int>(found->second.severity()) : 0;
}

int ProfileModel::rowOf(std::string_view key, std::optional<bool> isList) const {
  const auto row = std::ranges::find_if(rows_, [&](const Entry& entry) {
    return entry.feature->key == key && isList.value_or(entry.feature->isList) == entry.feature->isList;
  });
  return row != rows_.end() ? static_cast<int>(row - rows_.begin()) : -1;
}

FindingMark ProfileModel::findingsOf(const FeatureProfile& feature) const {
  const auto found = findings_.find(feature.key);
  return found != findings_.end() ? found->second : FindingMark();
}

const std::vector<std::uint64_t>& ProfileModel::barsAt(int row) const {
  const FeatureProfile* feature = rows_[row].feature;
  if (!bars_.contains(feature)) {
    auto* heights = new std::vector<std::uint64_t>;
    for (const Histogram histogram = mainHistogram(*feature); const HistogramBar& bar : histogram.bars)
      heights->push_back(bar.count);
    bars_.insert(feature, heights);
  }
  return *bars_.object(feature);
}

int ProfileModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

int ProfileModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : kColumns;
}

QString ProfileModel::textOf(const FeatureProfile& feature, int column) const {
  switch (column) {
    case kKey: return feature.key.empty() ? "\"\"" : shown(feature.key, 300);
    case kType: return qt(typeText(feature));
    case kPresent: return qt(percentText(filledRecords(feature), profile_->examples));
    case kEmpty: return qt(grouped(emptyRecords(feature)));
    case kDistinct: return qt(countText(feature.values.distinct, feature.values.exact));
    case kMean: return feature.numbers.finite > 0 ? qt(roughNumber(feature.numbers.mean)) : "";
    case kContent: return valuesText(feature);
    default: return {};
  }
}

QString ProfileModel::tipOf(const FeatureProfile& feature, int column) const {
  if (column == kKey) return (textOf(feature, kKey) + '\n' + findingsOf(feature).text()).trimmed();
  if (column == kPresent || column == kEmpty) return qt(featureSentence(*profile_, feature));
  if (column == kDistinct && !feature.values.exact) return "An estimate: there are too many values to count each.";
  if (column == kContent) return qt(contentText(feature));
  if (column == kMean && feature.numbers.finite > 0) return qt(shortest(feature.numbers.mean));
  if (column != kHistogram) return textOf(feature, column);
  const Histogram histogram = mainHistogram(feature);
  return histogram.bars.empty() ? QString() : qt(histogram.title + ". " + histogram.caveat).trimmed();
}

QVariant ProfileModel::data(const QModelIndex& index, int role) const {
  const FeatureProfile& feature = featureAt(index.row());
  const int column = index.column();
  switch (role) {
    case Qt::DisplayRole: return textOf(feature, column);
    case Qt::ToolTipRole: return tooltip(tipOf(feature, column));
    case Qt::TextAlignmentRole: return headerData(column, Qt::Horizontal, role);
    case Qt::DecorationRole: {
      const FindingMark mark = column == kKey ? findingsOf(feature) : FindingMark();
      return mark ? severityIcon(mark.severity()) : QVariant();
    }
    case Qt::ForegroundRole: {
      // Unremarkable values are dimmed.
      const bool plain = column == kType || (column == kPresent && filledRecords(feature) == profile_->examples) ||
                         (column == kEmpty && emptyRecords(feature) == 0);
      return plain ? mutedColour() : QVariant();
    }
    default: return {};
  }
}

QVariant ProfileModel::headerData(int section, Qt::Orientation orientation, int role) const {
  constexpr std::array kTitles{"Feature", "Type", "Filled", "Empty", "Distinct", "Mean", "Values", "Histogram"};
  if (orientation != Qt::Horizontal) return {};
  const bool numeric = section >= kPresent && section <= kMean;
  if (role == Qt::TextAlignmentRole) return (Qt::AlignVCenter | (numeric ? Qt::AlignRight : Qt::AlignLeft)).toInt();
  // The spaces line the titles up with the padded cells.
  return role == Qt::DisplayRole ? QString(" %1 ").arg(kTitles.at(section)) : QVariant();
}

}  // namespace rs
