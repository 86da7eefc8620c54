#include "ui/document/settings_migration.h"

#include "core/project/project.h"

namespace rs {
namespace {

void moveSetting(const Settings& settings, const QString& key, ProjectEditor& editor) {
  const std::vector<std::string> list = settings.bytesList(key);
  if (key == "views") {
    for (std::size_t at = 0; at + 1 < list.size(); at += 2) {
      if (const auto view = View::parse(list[at + 1])) editor.setView(list[at], *view);
    }
  } else if (key == "silenced") {
    for (const std::string& text : list) {
      if (const auto silence = Silence::parse(text)) editor.setSilenced(*silence, true);
    }
  } else if (key == "labels") {
    if (!list.empty()) editor.setFile("labels", list[0]);
  } else if (key.startsWith("columns/")) {
    editor.remember(key.toStdString(), list);
  } else {
    editor.remember(key.toStdString(), {settings.value(key).toByteArray().toStdString()});
  }
}

}  // namespace

Status migrateSettings(const DatasetNames& names, const Path& project) {
  Settings settings;
  settings.beginGroup("dataset-" + datasetId(names));
  if (settings.allKeys().empty()) return {};
  const auto moveAll = [&](ProjectEditor& editor) {
    for (const QString& key : settings.allKeys()) moveSetting(settings, key, editor);
  };
  return Project::update(project, moveAll).map([&](const ProjectPtr&) { settings.remove(""); });
}

}  // namespace rs
