#include "ui/document/column_layout.h"

#include <algorithm>
#include <set>

#include "core/model/metrics/model_results.h"
#include "ui/document/document.h"

namespace rs {
namespace {

std::vector<ColumnName> storedColumns(const Settings& settings, const QString& key) {
  std::vector<ColumnName> columns;
  for (const std::string& item : settings.bytesList(key)) {
    if (!item.empty()) columns.push_back({item.substr(1), item[0] == '@'});
  }
  return columns;
}

std::map<ColumnName, int> storedWidths(const Settings& settings) {
  std::map<ColumnName, int> widths;
  for (const std::string& item : settings.bytesList("columns/widths")) {
    if (const std::size_t mark = item.find_first_of("@:"); mark != std::string::npos)
      widths[{item.substr(mark + 1), item[mark] == '@'}] = std::atoi(item.c_str());
  }
  return widths;
}

std::string storedName(const ColumnName& column) {
  return (column.computed ? '@' : ':') + column.name;
}

void storeColumns(Settings& settings, const QString& key, const std::vector<ColumnName>& columns) {
  std::vector<std::string> items(columns.size());
  std::ranges::transform(columns, items.begin(), storedName);
  items.empty() ? settings.remove(key) : settings.setBytesList(key, items);
}

}  // namespace

ColumnLayout::ColumnLayout(Document& document) : document_(document) {
  connect(&document, &Document::stateChanged, this, &ColumnLayout::load);
  connect(&document, &Document::keysChanged, this, &ColumnLayout::changed);
}

void ColumnLayout::provide(const ComputedColumns& columns, std::string_view source) {
  provided_[std::string(source)] = columns;
  gatherComputed();
}

void ColumnLayout::gatherComputed() {
  computed_ = recordColumns();
  for (const auto& [source, columns] : provided_) computed_.insert(computed_.end(), columns.begin(), columns.end());
  for (const auto& [name, expression] : defined_)
    computed_.push_back({.name = name, .meaning = expression.text(), .definition = expression});
  emit computedChanged();
  emit changed();
}

void ColumnLayout::define(const OutputColumn& column) {
  const auto earlier = std::ranges::find(defined_, column.name, &OutputColumn::name);
  (earlier != defined_.end() ? *earlier : defined_.emplace_back()) = column;
  gatherComputed();
  bringToFront({column.name, true});
}

void ColumnLayout::undefine(const std::string& name) {
  std::erase_if(defined_, [&](const OutputColumn& column) { return column.name == name; });
  std::erase(placed_, ColumnName{name, true});
  gatherComputed();
  save();
}

std::vector<std::string> ColumnLayout::shownAsText(absl::FunctionRef<bool(const ColumnName&)> wanted) const {
  std::vector<std::string> texts;
  for (const ColumnName& column : all()) {
    if (!isShown(column) || !wanted(column)) continue;
    const bool keepsName =
        column.computed && isColumnName(column.name) && column.name != "record" && !document_.knowsKey(column.name);
    texts.push_back(keepsName                                       ? column.name + '=' + column.text()
                    : isColumnName(column.name) || !column.computed ? column.text()
                                                                    : column.name);
  }
  return texts;
}

std::vector<ColumnName> ColumnLayout::all() const {
  std::vector<ColumnName> columns = placed_;
  std::erase_if(columns, [this](const ColumnName& column) {
    return column.computed && findColumn(computed_, column.name) == nullptr;
  });
  const std::set<ColumnName> placed(placed_.begin(), placed_.end());
  const auto add = [&](ColumnName column) {
    if (!placed.contains(column)) columns.push_back(std::move(column));
  };
  for (const ComputedColumn& column : computed_) add({column.name, true});
  for (const std::string& key : document_.keys()) add({key});
  return columns;
}

bool ColumnLayout::isShownByDefault(const ColumnName& column) const {
  if (!column.computed) return !hidesKeys_;
  // A model's columns must not crowd out the features.
  const bool isMinor = column.name == ModelResults::kLabelScore ||
                       (column.name.starts_with(kOtherModel) && !column.name.ends_with(ModelResults::kPredicted));
  return findColumn(recordColumns(), column.name) == nullptr && !isMinor;
}

bool ColumnLayout::isShown(const ColumnName& column) const {
  const auto choice = chosen_.find(column);
  return choice != chosen_.end() ? choice->second : isShownByDefault(column);
}

std::size_t ColumnLayout::hiddenKeys() const {
  const std::size_t departures = std::ranges::count_if(chosen_, [this](const auto& choice) {
    return !choice.first.computed && choice.second == hidesKeys_ && document_.knowsKey(choice.first.name);
  });
  return hidesKeys_ ? document_.keys().size() - departures : departures;
}

void ColumnLayout::setShown(const std::vector<ColumnName>& columns, bool shown) {
  const auto keys = static_cast<std::size_t>(std::ranges::count(columns, false, &ColumnName::computed));
  if (keys > 1 && keys >= document_.keys().size()) {
    hidesKeys_ = !shown;
    std::erase_if(chosen_, [](const auto& choice) { return !choice.first.computed; });
  }
  for (const ColumnName& column : columns) {
    chosen_.erase(column);
    if (shown != isShownByDefault(column)) chosen_.emplace(column, shown);
  }
  save();
}

void ColumnLayout::move(const ColumnName& column, const ColumnName& target) {
  std::vector<ColumnName> columns = all();
  const auto from = std::ranges::find(columns, column);
  const auto to = std::ranges::find(columns, target);
  if (from == columns.end() || to == columns.end()) return;
  from < to ? std::rotate(from, from + 1, to + 1) : std::rotate(to, from, from + 1);
  const auto moved = static_cast<std::size_t>(std::max(from, to) + 1 - columns.begin());
  columns.resize(std::min(columns.size(), std::max(moved, placed_.size())));
  placed_ = std::move(columns);
  save();
}

void ColumnLayout::bringToFront(const ColumnName& column) {
  std::erase(placed_, column);
  placed_.insert(placed_.begin(), column);
  setShown({column}, true);
  emit broughtToFront();
}

std::optional<int> ColumnLayout::widthOf(const ColumnName& column) const {
  const auto found = widths_.find(column);
  return found != widths_.end() ? std::optional(found->second) : std::nullopt;
}

void ColumnLayout::setWidth(const ColumnName& column, int width) {
  widths_[column] = width;
  std::vector<std::string> items;
  items.reserve(widths_.size());
  for (const auto& [sized, itsWidth] : widths_) items.push_back(std::to_string(itsWidth) + storedName(sized));
  widthSave_.schedule([dataset = dataset_, items] { Settings(dataset).setBytesList("columns/widths", items); });
}

void ColumnLayout::restoreDefaults() {
  placed_.clear();
  chosen_.clear();
  hidesKeys_ = false;
  widths_.clear();
  widthSave_.schedule([dataset = dataset_] { Settings(dataset).remove("columns/widths"); });
  emit widthsForgotten();
  save();
}

void ColumnLayout::load() {
  if (dataset_ == document_.names()) return;
  dataset_ = document_.names();
  widthSave_.flush();
  const Settings settings(dataset_);
  widths_ = storedWidths(settings);
  placed_ = storedColumns(settings, "columns/first");
  hidesKeys_ = settings.value("columns/hideKeys").toBool();
  chosen_.clear();
  for (const ColumnName& column : storedColumns(settings, "columns/shown")) chosen_[column] = true;
  for (const ColumnName& column : storedColumns(settings, "columns/hidden")) chosen_[column] = false;
  defined_.clear();
  const std::vector<std::string> pairs = settings.bytesList("columns/defined");
  for (std::size_t at = 0; at + 1 < pairs.size(); at += 2) {
    if (const auto expression = Expression::parse(pairs[at + 1])) defined_.push_back({pairs[at], *expression});
  }
  gatherComputed();
}

void ColumnLayout::save() {
  std::vector<ColumnName> shown;
  std::vector<ColumnName> hidden;
  for (const auto& [column, isChosen] : chosen_) (isChosen ? shown : hidden).push_back(column);
  Settings settings(dataset_);
  storeColumns(settings, "columns/first", placed_);
  storeColumns(settings, "columns/shown", shown);
  storeColumns(settings, "columns/hidden", hidden);
  std::vector<std::string> pairs;
  for (const auto& [name, expression] : defined_) pairs.insert(pairs.end(), {name, expression.text()});
  settings.setBytesList("columns/defined", pairs);
  settings.setValue("columns/hideKeys", hidesKeys_);
  emit changed();
}

}  // namespace rs

#include "moc_column_layout.cpp"
