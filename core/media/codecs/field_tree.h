// Any protobuf message as a tree of numbered fields, which borrows the message's bytes. Usable on any thread.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/example/wire.h"

namespace rs {

struct FieldNode {
  /// With no schema, what a sized field holds is a guess.
  enum class Content : std::uint8_t { Varint, Fixed32, Fixed64, Text, Binary, Message };

  /// Its number, value and spans.
  WireField field;
  Content content = Content::Binary;
  std::vector<FieldNode> children;

  /// "varint", "fixed32", "fixed64", "text", "bytes" or "message".
  [[nodiscard]] std::string_view typeName() const;
  /// One printable line: "4243", "0.25 (0x3e800000)", "\"train/loss\"", "3 fields", "JPEG 24×40×3, 702 bytes".
  [[nodiscard]] std::string valueText(std::size_t limit = 200) const;
};

struct FieldTree {
  std::vector<FieldNode> fields;
  /// The bytes at the end that are not in the tree.
  Bytes rest;
  /// Why the tree is not the whole message: it is nested too deep, has too many fields, or is no protobuf.
  std::string problem;
};

FieldTree fieldTreeOf(Bytes message);

/// Whether the bytes are fields from first to last. Does not allocate.
bool parsesAsMessage(Bytes bytes);
/// Whether they are also numbered as people number them, and so no raw numbers that parse by chance.
bool looksLikeMessage(Bytes bytes);

}  // namespace rs
