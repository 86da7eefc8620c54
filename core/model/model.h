// What a SavedModel offers, read from its protobuf with no TensorFlow and nothing executed.
// Plain values, usable on any thread.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/array.h"
#include "core/base/files.h"

namespace rs {

/// An input or output. A sparse or ragged one appears as its dense parts: "ids/indices", "ids/values" and so on.
struct Port {
  std::string name;
  /// As the graph knows it: "StatefulPartitionedCall:0".
  std::string tensor;
  /// Nothing for a type that an Array cannot hold, such as a variant.
  std::optional<DType> dtype;
  /// Nothing for an unknown rank.
  std::optional<Shape> shape;

  bool operator==(const Port&) const = default;
};

/// "float32 ?×10", "string scalar", "string, any shape".
std::string portTypeText(const Port& port);

struct Signature {
  std::string name;
  /// Each in order of name.
  std::vector<Port> inputs;
  std::vector<Port> outputs;

  /// Whether its one input is strings, in a shape that serialized records fit. If not, the error says why.
  [[nodiscard]] Status takesRecords() const;

  bool operator==(const Signature&) const = default;
};

struct Model {
  /// The largest saved_model.pb that is read. Protobuf cannot parse more.
  static constexpr std::uint64_t kMaxFileSize = INT32_MAX;

  /// Takes a model's folder, its saved_model.pb, or a folder above it; of several versions, the highest.
  /// Reads the whole file, so keep it off the window's thread.
  static Result<Model> open(const Path& path);

  /// The one of that name. For an empty name, the first that takes records, trying "serving_default" before others.
  [[nodiscard]] Result<Signature> signature(std::string_view name = {}) const;

  /// Holds saved_model.pb. Absolute.
  Path folder;
  /// Of the graph that is used: the one for serving, or else the first.
  std::vector<std::string> tags;
  /// In order of name, without TensorFlow's internal ones.
  std::vector<Signature> signatures;
  /// When saved_model.pb was written, so that a model exported again is loaded again.
  std::filesystem::file_time_type modified;

  bool operator==(const Model&) const = default;
};

}  // namespace rs
