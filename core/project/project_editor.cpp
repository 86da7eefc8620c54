#include <nlohmann/json.hpp>

#include "core/dataset/places.h"
#include "core/project/project.h"
#include "core/project/project_text.h"
#include "core/storage/address.h"

namespace rs {

std::string ProjectEditor::relative(const std::string& name) const {
  const std::string whole = wholeName(name);
  return projectText(isAddress(whole) ? whole : Path(whole).lexically_proximate(folder_).native());
}

/// Null removes the key, and an emptied section too.
void ProjectEditor::put(const char* section, const std::string& key, nlohmann::json value) {
  nlohmann::json& entries = root_[section];
  if (!value.is_null()) {
    entries[projectText(key)] = std::move(value);
  } else if (entries.is_object()) {
    entries.erase(projectText(key));
  }
  if (entries.empty()) root_.erase(section);
}

void ProjectEditor::setData(std::span<const std::string> names) {
  root_["data"] = nlohmann::json::array();
  for (const std::string& name : names) root_["data"].push_back(relative(name));
}

void ProjectEditor::setFile(const std::string& role, const std::optional<std::string>& name) {
  put("files", role, name ? nlohmann::json(relative(*name)) : nlohmann::json());
}

void ProjectEditor::setView(const std::string& key, const std::optional<View>& view) {
  put("views", key, view ? nlohmann::json(projectText(view->text())) : nlohmann::json());
}

void ProjectEditor::setColumn(const std::string& name, const std::optional<std::string>& expression) {
  nlohmann::json& columns = root_.emplace("columns", nlohmann::json::array()).first.value();
  const auto found = std::find_if(columns.begin(), columns.end(),
                                  [&](const nlohmann::json& each) { return each.at("name") == projectText(name); });
  if (found != columns.end() && !expression) columns.erase(found);
  if (expression)
    (found != columns.end() ? *found : columns.emplace_back())
        .update({{"name", projectText(name)}, {"expression", projectText(*expression)}});
  if (columns.empty()) root_.erase("columns");
}

void ProjectEditor::setTag(std::uint64_t fingerprint, const std::string& seen, const std::string& name,
                           const std::optional<std::string>& note) {
  nlohmann::json entry = root_["tagged"][fingerprintText(fingerprint)];
  if (entry.is_null()) entry = {{"seen", projectText(seen)}, {"tags", nlohmann::json::object()}};
  note ? void(entry["tags"][projectText(name)] = projectText(*note)) : void(entry["tags"].erase(projectText(name)));
  put("tagged", fingerprintText(fingerprint), entry["tags"].empty() ? nlohmann::json() : entry);
}

void ProjectEditor::setSilenced(const Silence& silence, bool silenced) {
  auto texts = root_.value("silenced", std::set<std::string>());
  silenced ? void(texts.insert(projectText(silence.text()))) : void(texts.erase(projectText(silence.text())));
  root_["silenced"] = texts;
  if (texts.empty()) root_.erase("silenced");
}

void ProjectEditor::accept(const std::string& key, const Acceptance& more) {
  nlohmann::json& entry = root_["accepted"].emplace(projectText(key), nlohmann::json::object()).first.value();
  auto records = entry.value("records", std::set<std::string>());
  for (const std::uint64_t fingerprint : more.records) records.insert(fingerprintText(fingerprint));
  if (!records.empty()) entry["records"] = records;
  if (more.upTo) entry["up_to"] = *more.upTo;
}

void ProjectEditor::setMessage(const std::string& message) {
  message.empty() ? void(root_.erase("message")) : void(root_["message"] = projectText(message));
}

void ProjectEditor::forgetAccepted() {
  root_.erase("accepted");
}

void ProjectEditor::remember(const std::string& key, const std::vector<std::string>& values) {
  nlohmann::json list;
  for (const std::string& value : values) list.push_back(projectText(value));
  put("window", key, list);
}

void ProjectEditor::addAllOf(const Project& other) {
  for (const auto& [role, name] : other.files) setFile(role, name);
  if (!other.message.empty()) setMessage(other.message);
  for (const Silence& silence : other.silences) setSilenced(silence, true);
  for (const auto& [key, view] : other.views) setView(key, view);
  for (const auto& [name, expression] : other.columns) setColumn(name, expression);
  for (const auto& [key, acceptance] : other.accepted) accept(key, acceptance);
  for (const auto& [fingerprint, record] : other.tagged) {
    for (const auto& [name, note] : record.tags) {
      const auto place =
          nlohmann::json::json_pointer("/tagged") / fingerprintText(fingerprint) / "tags" / projectText(name);
      if (!note.empty() || !root_.contains(place)) setTag(fingerprint, record.seen, name, note);
    }
  }
}

}  // namespace rs
