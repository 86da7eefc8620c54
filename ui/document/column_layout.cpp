#include "ui/document/column_layout.h"

#include <algorithm>
#include <set>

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

void ColumnLayout::provide(const ComputedColumns& columns) {
  computed_ = recordColumns();
  computed_.insert(computed_.end(), columns.begin(), columns.end());
  emit computedChanged();
  emit changed();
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
  return column.computed ? findColumn(recordColumns(), column.name) == nullptr : !hidesKeys_;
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
  emit changed();
}

void ColumnLayout::save() {
  std::vector<ColumnName> shown;
  std::vector<ColumnName> hidden;
  for (const auto& [column, isChosen] : chosen_) (isChosen ? shown : hidden).push_back(column);
  Settings settings(dataset_);
  storeColumns(settings, "columns/first", placed_);
  storeColumns(settings, "columns/shown", shown);
  storeColumns(settings, "columns/hidden", hidden);
  settings.setValue("columns/hideKeys", hidesKeys_);
  emit changed();
}

}  // namespace rs

#include "moc_column_layout.cpp"
