#include "ui/document/column_layout.h"

#include <algorithm>
#include <set>

#include "core/model/metrics/model_results.h"
#include "core/project/tags.h"
#include "ui/document/document.h"

namespace rs {
namespace {

std::vector<ColumnName> storedColumns(const ProjectSession& project, const std::string& key) {
  std::vector<ColumnName> columns;
  for (const std::string& item : project.recalled(key)) {
    if (!item.empty()) columns.push_back({item.substr(1), item[0] == '@'});
  }
  return columns;
}

std::map<ColumnName, int> storedWidths(const ProjectSession& project) {
  std::map<ColumnName, int> widths;
  for (const std::string& item : project.recalled("columns/widths")) {
    if (const std::size_t mark = item.find_first_of("@:"); mark != std::string::npos)
      widths[{item.substr(mark + 1), item[mark] == '@'}] = std::atoi(item.c_str());
  }
  return widths;
}

std::string storedName(const ColumnName& column) {
  return (column.computed ? '@' : ':') + column.name;
}

void storeColumns(ProjectSession& project, const std::string& key, const std::vector<ColumnName>& columns) {
  std::vector<std::string> items(columns.size());
  std::ranges::transform(columns, items.begin(), storedName);
  project.remember(key, items);
}

}  // namespace

ColumnLayout::ColumnLayout(Document& document) : document_(document) {
  connect(&document, &Document::stateChanged, this, &ColumnLayout::load);
  connect(&document, &Document::keysChanged, this, &ColumnLayout::changed);
  connect(&document, &Document::closing, this, [this] { widthSave_.flush(); });
  connect(&document.project(), &ProjectSession::changed, this, &ColumnLayout::followProject);
}

void ColumnLayout::provide(const ComputedColumns& columns, std::string_view source) {
  provided_[std::string(source)] = columns;
  gatherComputed();
}

void ColumnLayout::gatherComputed() {
  followProject();
  emit computedChanged();
}

/// A list that was filtered by tags stays as it is while its records are being tagged.
void ColumnLayout::followProject() {
  computed_ = recordColumns();
  std::ranges::move(tagColumnsOf(document_.project().shared()), std::back_inserter(computed_));
  for (const auto& [source, columns] : provided_) computed_.insert(computed_.end(), columns.begin(), columns.end());
  for (const auto& [name, expression] : defined_)
    computed_.push_back({.name = name, .meaning = expression.text(), .definition = expression});
  emit changed();
}

void ColumnLayout::define(const OutputColumn& column) {
  const auto earlier = std::ranges::find(defined_, column.name, &OutputColumn::name);
  (earlier != defined_.end() ? *earlier : defined_.emplace_back()) = column;
  document_.project().edit(
      [column](ProjectEditor& editor) { editor.setColumn(column.name, column.expression.text()); });
  gatherComputed();
  bringToFront({column.name, true});
}

void ColumnLayout::undefine(const std::string& name) {
  std::erase_if(defined_, [&](const OutputColumn& column) { return column.name == name; });
  std::erase(placed_, ColumnName{name, true});
  document_.project().edit([name](ProjectEditor& editor) { editor.setColumn(name, std::nullopt); });
  gatherComputed();
  save();
}

std::vector<std::string> ColumnLayout::shownAsText(absl::FunctionRef<bool(const ColumnName&)> wanted) const {
  std::vector<std::string> texts;
  for (const ColumnName& column : all()) {
    if (!isShown(column) || !wanted(column)) continue;
    if (column == ColumnName{kTagsColumn, true} && !isShown({"notes", true})) texts.emplace_back("notes=@notes");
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
  std::vector<std::pair<int, const std::string*>> keys;
  for (const std::string& key : document_.keys()) keys.emplace_back(document_.dullnessOf(key), &key);
  std::ranges::sort(keys);
  for (const auto& [dullness, key] : keys) add({*key});
  return columns;
}

bool ColumnLayout::isShownByDefault(const ColumnName& column) const {
  if (!column.computed) return !hidesKeys_ && !folded_.contains(column.name);
  if (column.name == kTagsColumn) return !document_.project().shared()->tagged.empty();
  if (column.name == "notes") return false;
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

void ColumnLayout::fold(std::map<std::string, std::string> constants) {
  if (!document_.project().recalled("columns/unfolded").empty()) constants.clear();
  std::erase_if(constants, [this](const auto& each) {
    return chosen_.contains({each.first}) || std::ranges::count(placed_, ColumnName{each.first}) > 0;
  });
  if (std::exchange(folded_, constants) != constants) emit changed();
}

void ColumnLayout::unfold() {
  document_.project().remember("columns/unfolded", {"true"});
  fold({});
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
  widthSave_.schedule([&project = document_.project(), items] { project.remember("columns/widths", items); });
}

void ColumnLayout::restoreDefaults() {
  placed_.clear();
  chosen_.clear();
  hidesKeys_ = false;
  document_.project().remember("columns/unfolded", {});
  widths_.clear();
  widthSave_.schedule([&project = document_.project()] { project.remember("columns/widths", {}); });
  emit widthsForgotten();
  save();
}

void ColumnLayout::load() {
  if (document_.state() > Document::State::Indexing) return;
  const ProjectSession& project = document_.project();
  widths_ = storedWidths(project);
  placed_ = storedColumns(project, "columns/first");
  hidesKeys_ = project.recalledOne("columns/hideKeys") == "true";
  chosen_.clear();
  folded_.clear();
  for (const ColumnName& column : storedColumns(project, "columns/shown")) chosen_[column] = true;
  for (const ColumnName& column : storedColumns(project, "columns/hidden")) chosen_[column] = false;
  defined_.clear();
  for (const ComputedColumn& column : definedColumnsOf(*project.shared()))
    defined_.push_back({column.name, column.definition.value_or(Expression())});
  gatherComputed();
}

void ColumnLayout::save() {
  std::vector<ColumnName> shown;
  std::vector<ColumnName> hidden;
  for (const auto& [column, isChosen] : chosen_) (isChosen ? shown : hidden).push_back(column);
  ProjectSession& project = document_.project();
  storeColumns(project, "columns/first", placed_);
  storeColumns(project, "columns/shown", shown);
  storeColumns(project, "columns/hidden", hidden);
  project.remember("columns/hideKeys", hidesKeys_ ? std::vector<std::string>{"true"} : std::vector<std::string>());
  emit changed();
}

}  // namespace rs

#include "moc_column_layout.cpp"
