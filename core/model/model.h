// What a SavedModel or a TF1 checkpoint offers, read from its protobuf with no TensorFlow and nothing executed.
// Plain values, usable on any thread.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <stop_token>
#include <string_view>
#include <vector>

#include "core/base/files.h"
#include "core/model/graph/effects.h"
#include "core/model/graph/parsing.h"

namespace rs {

struct Signature {
  std::string name;
  /// Each in order of name.
  std::vector<Port> inputs;
  std::vector<Port> outputs;
  Parsing parsing;
  /// Its `writes` include those of loading the model.
  Effects effects;

  /// The input that the graph parses as records, or null.
  [[nodiscard]] const Port* recordInput() const;
  /// Whether one call can take several records.
  [[nodiscard]] bool batches() const;

  bool operator==(const Signature&) const = default;
};

struct Model {
  enum class Kind : std::uint8_t { SavedModel, Checkpoint };

  /// The largest graph file that is read. Protobuf cannot parse more.
  static constexpr std::uint64_t kMaxFileSize = INT32_MAX;

  /// Takes whatever `locateModel` does. A remote model is copied into the cache. Reads the whole graph, so keep it off
  /// the window's thread.
  static Result<Model> open(const Path& path, const std::stop_token& stop = {},
                            const std::function<void(double)>& onFetched = {});

  /// The one of that name. For an empty name, the first that parses records, trying "serving_default" before others.
  [[nodiscard]] Result<Signature> signature(std::string_view name = {}) const;

  /// A signature with `fetches` for outputs, if there are any: names of its outputs, or of any tensors. Of a
  /// checkpoint, it has only the inputs that those need, and `fed` may name any tensors as inputs. Walks the whole
  /// graph.
  [[nodiscard]] Result<Signature> narrowed(std::string_view name, std::span<const std::string> fetches,
                                           std::span<const std::string> fed = {}) const;

  /// Fails, naming them, if there are such ops and the user has not agreed.
  [[nodiscard]] Status permits(std::span<const std::string> writes) const;
  /// The graph's file, the weights, the assets and the op libraries, as far as they exist. Looks at the disk.
  [[nodiscard]] std::vector<Path> files() const;
  /// What to give `open` for this very model: the folder, or a checkpoint's prefix.
  [[nodiscard]] Path path() const;
  /// The same as the user knows it, which for a remote model is not where its copy is.
  [[nodiscard]] Path origin() const;

  Kind kind = Kind::SavedModel;
  /// Holds the graph's file. Absolute.
  Path folder;
  /// The address that `folder` is a copy of, if it is one.
  Path remoteFolder;
  /// saved_model.pb, saved_model.pbtxt or PREFIX.meta.
  Path file;
  /// Of the graph that is used: the one for serving, or else the first.
  std::vector<std::string> tags;
  /// In order of name, without TensorFlow's internal ones. A checkpoint has one, "checkpoint", with all its inputs and
  /// its likely outputs.
  std::vector<Signature> signatures;
  /// When the file was written, so that a model exported again is loaded again.
  std::filesystem::file_time_type modified;
  /// Libraries of custom ops, which the user has chosen, to load before the model.
  std::vector<Path> opLibraries;
  /// The ops that write or delete files while the model is loaded.
  std::vector<std::string> loadWrites;
  /// Whether the user has agreed to that, and to what its signatures write.
  bool allowWrites = false;
  std::shared_ptr<const Graph> graph;

  bool operator==(const Model&) const = default;
};

/// "float32 ?×10", "string scalar", "string, any shape".
std::string portTypeText(const Port& port);
/// "the op `WriteFile`", "the ops `A`, `B`".
std::string opsText(std::span<const std::string> ops);

/// "`a`, `b`", and past the first few, how many more.
std::string portNames(std::span<const Port> ports);

}  // namespace rs
