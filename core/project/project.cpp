#include "core/project/project.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/ascii.h>
#include <fcntl.h>
#include <nlohmann/json.hpp>
#include <sys/file.h>
#include <unistd.h>

#include "core/base/output.h"
#include "core/base/text.h"
#include "core/dataset/places.h"
#include "core/project/project_text.h"
#include "core/storage/address.h"

namespace rs {
namespace {

using Json = nlohmann::json;

constexpr const char* kProjectMark = "recordscope_project";

Result<Json> projectJsonAt(const Path& path, bool toWrite = false) {
  constexpr int kDeepest = 100;
  if (isAddress(path.native())) return fail("a project is a local file, and {} is not", publicName(path.native()));
  const Json empty{{kProjectMark, Project::kVersion}};
  if (std::error_code ignored; !exists(path, ignored)) return empty;
  const auto text = readTextFile(path, Project::kMaxFileSize);
  if (!text) return fail(text);
  if (absl::StripAsciiWhitespace(*text).empty()) return empty;
  if (text->find("\n<<<<<<< ") != std::string::npos) return fail("{} has a merge conflict in it", path.string());
  try {
    // Writing it back would recurse that deep.
    int depth = 0;
    bool quoted = false;
    for (std::size_t at = 0; at < text->size(); ++at) {
      const char letter = (*text)[at];
      at += quoted && letter == '\\' ? 1 : 0;
      quoted = quoted != (letter == '"');
      depth += quoted ? 0 : letter == '[' || letter == '{' ? 1 : letter == ']' || letter == '}' ? -1 : 0;
      if (depth > kDeepest) return fail("{} is nested more than {} deep", path.string(), kDeepest);
    }
    Json root = Json::parse(*text, nullptr, true, true);
    if (toWrite && !Json::accept(*text))
      return fail("{} has comments, which writing it would lose; put them under a key of your own", path.string());
    if (root == Json::object()) return empty;
    if (!root.contains(kProjectMark))
      return fail("{} is not a recordscope project: it has no \"{}\"", path.string(), kProjectMark);
    if (root[kProjectMark].get<int>() > Project::kVersion)
      return fail("{} is a project of a newer recordscope", path.string());
    return root;
  } catch (const Json::exception& error) {
    return fail("the project {} cannot be read: {}", path.string(), error.what());
  }
}

std::vector<std::string> bytesListOf(const Json& list) {
  std::vector<std::string> all = list.get<std::vector<std::string>>();
  std::ranges::transform(all, all.begin(), projectBytes);
  return all;
}

/// Throws where a value has the wrong type.
Status fillProject(Project& project, const Json& root) {
  const auto section = [&](const char* name) -> const Json::object_t& {
    static const Json::object_t kNone;
    return root.contains(name) ? root[name].get_ref<const Json::object_t&>() : kNone;
  };
  const auto whole = [folder = project.path.parent_path()](const std::string& name) {
    return isAddress(name) ? name : wholeName(folder / name);
  };
  for (const std::string& name : bytesListOf(root.value("data", Json::array()))) project.data.push_back(whole(name));
  for (const auto& [role, name] : section("files")) project.files[role] = whole(projectBytes(name.get<std::string>()));
  for (const std::string& text : bytesListOf(root.value("silenced", Json::array()))) {
    // A later release may have more rules.
    if (const auto silence = Silence::parse(text)) project.silences.push_back(*silence);
  }
  for (const auto& [key, text] : section("views")) {
    const auto view = View::parse(projectBytes(text.get<std::string>()));
    if (!view) return fail(view);
    project.views.emplace(projectBytes(key), *view);
  }
  for (const Json& column : root.value("columns", Json::array()))
    project.columns.emplace_back(projectBytes(column.at("name").get<std::string>()),
                                 projectBytes(column.at("expression").get<std::string>()));
  for (const auto& [text, entry] : section("tagged")) {
    const auto fingerprint = fingerprintIn(text);
    if (!fingerprint) return fail("{} is no fingerprint", quoteName(text));
    TaggedRecord record{projectBytes(entry.value("seen", ""))};
    for (const auto& [name, note] : entry.at("tags").get_ref<const Json::object_t&>())
      record.tags[projectBytes(name)] = projectBytes(note.get<std::string>());
    project.tagged[*fingerprint] = std::move(record);
  }
  for (const auto& [key, entry] : section("accepted")) {
    Acceptance& acceptance = project.accepted[projectBytes(key)];
    if (entry.contains("up_to")) acceptance.upTo = entry["up_to"].get<std::uint64_t>();
    for (const std::string& text : bytesListOf(entry.value("records", Json::array()))) {
      const auto fingerprint = fingerprintIn(text);
      if (!fingerprint) return fail("{} is no fingerprint", quoteName(text));
      acceptance.records.insert(*fingerprint);
    }
  }
  project.message = projectBytes(root.value("message", ""));
  for (const auto& [key, values] : section("window")) project.window[key] = bytesListOf(values);
  return {};
}

Result<ProjectPtr> projectOf(const Path& path, const Json& root) {
  const auto project = std::make_shared<Project>(Project{wholeName(path)});
  try {
    if (const Status filled = fillProject(*project, root); !filled)
      return fail("the project {}: {}", path.string(), filled.error().message);
  } catch (const Json::exception& error) {
    return fail("the project {} cannot be read: {}", path.string(), error.what());
  }
  return project;
}

}  // namespace

Result<ProjectPtr> Project::read(const Path& path) {
  return projectJsonAt(path).and_then([&](const Json& root) { return projectOf(path, root); });
}

Result<ProjectPtr> Project::update(const Path& path, const Edit& edit) {
  // The file itself is replaced by each write, so the lock is on its folder.
  const Path folder = Path(wholeName(path)).parent_path();
  const int lock = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (lock < 0) return fail("cannot write {}: {}", path.string(), lastSystemError());
  const absl::Cleanup unlock = [lock] { close(lock); };
  flock(lock, LOCK_EX);
  auto root = projectJsonAt(path, true);
  if (const auto before = root.and_then([&](const Json& read) { return projectOf(path, read); }); !before)
    return before;
  ProjectEditor editor(*root, folder);
  edit(editor);
  const std::string text = root->dump(2) + '\n';
  if (text.size() > kMaxFileSize)
    return fail("the project {} would be larger than {}", path.string(), roughSize(kMaxFileSize));
  return writeFile(path, text).and_then([&] { return projectOf(path, *root); });
}

std::optional<std::string> Project::localFile(const std::string& role) const {
  const auto found = files.find(role);
  return found == files.end() || isAddress(found->second) ? std::nullopt : std::optional(found->second);
}

}  // namespace rs
