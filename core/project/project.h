// The work that goes with a dataset: tags, accepted findings and the user's choices, in a JSON file.
#pragma once

#include <map>
#include <set>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <nlohmann/json_fwd.hpp>

#include "core/base/files.h"
#include "core/checks/silence.h"
#include "core/media/infer/readings.h"

namespace rs {

struct TaggedRecord {
  /// Where it was when it was tagged, for people: "train.tfrecord:7".
  std::string seen;
  /// Each tag's name, with its note.
  std::map<std::string, std::string> tags;
};

struct Acceptance {
  /// By their fingerprints.
  absl::flat_hash_set<std::uint64_t> records;
  /// In place of those, for a finding with no records or very many: it is accepted while it counts no more.
  std::optional<std::uint64_t> upTo;

  bool operator==(const Acceptance&) const = default;
};

class ProjectEditor;

/// Immutable once read, so usable on any thread. Reading and updating block their caller.
struct Project {
  static constexpr int kVersion = 1;
  static constexpr std::uint64_t kMaxFileSize = 256 << 20;
  using Edit = std::function<void(ProjectEditor&)>;

  /// A file that does not exist is an empty project.
  static Result<std::shared_ptr<const Project>> read(const Path& path);
  /// Edits the file as it is now, under a lock, so that no other writer's change is lost. One that cannot be read is
  /// left alone.
  static Result<std::shared_ptr<const Project>> update(const Path& path, const Edit& edit);

  Path path;
  /// Whole paths or addresses.
  std::vector<std::string> data;
  /// By role: "labels", "spec", "vocab" or "proto".
  std::map<std::string, std::string> files;
  /// What the records are, among the messages of the "proto" file.
  std::string message;
  std::vector<Silence> silences;
  Readings::Views views;
  /// Names and expressions, in order.
  std::vector<std::pair<std::string, std::string>> columns;
  /// By the fingerprint of a record's content.
  absl::flat_hash_map<std::uint64_t, TaggedRecord> tagged;
  /// By the rule and the feature, or the place, of a finding.
  std::map<std::string, Acceptance> accepted;
  /// What only the window reads.
  std::map<std::string, std::vector<std::string>> window;

  /// Nothing if there is none, or if it is an address: a project fetches nothing.
  [[nodiscard]] std::optional<std::string> localFile(const std::string& role) const;
};

using ProjectPtr = std::shared_ptr<const Project>;

/// Changes only what it is asked to, so keys that it does not know are kept.
class ProjectEditor {
 public:
  ProjectEditor(nlohmann::json& root, Path folder) : root_(root), folder_(std::move(folder)) {}

  void setData(std::span<const std::string> names);
  /// With nothing, each of these removes the entry.
  void setFile(const std::string& role, const std::optional<std::string>& name);
  void setMessage(const std::string& message);
  void setView(const std::string& key, const std::optional<View>& view);
  void setColumn(const std::string& name, const std::optional<std::string>& expression);
  void setTag(std::uint64_t fingerprint, const std::string& seen, const std::string& name,
              const std::optional<std::string>& note);
  void setSilenced(const Silence& silence, bool silenced);
  void accept(const std::string& key, const Acceptance& more);
  void forgetAccepted();
  void remember(const std::string& key, const std::vector<std::string>& values);
  /// All of another project but what only the window reads.
  void addAllOf(const Project& other);

 private:
  [[nodiscard]] std::string relative(const std::string& name) const;
  void put(const char* section, const std::string& key, nlohmann::json value);

  nlohmann::json& root_;
  Path folder_;
};

}  // namespace rs
