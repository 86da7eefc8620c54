#include "core/media/codecs/field_tree.h"

#include <array>

#include <fmt/format.h>

#include "core/base/text.h"
#include "core/media/codecs/probe.h"

namespace rs {
namespace {

/// Stray bytes that happen to parse have field numbers all over the range; schemas keep theirs low.
constexpr std::uint32_t kHighestUsualField = 2047;

bool isAllFields(Bytes bytes) {
  WireReader reader(bytes);
  for (WireField field; reader.next(field);) {
    if (field.number > kHighestUsualField) return false;
  }
  return reader.finished() && !bytes.empty();
}

FieldNode::Content contentOf(const WireField& field) {
  using enum FieldNode::Content;
  if (field.type == WireType::Varint) return Varint;
  if (field.type != WireType::Sized) return field.type == WireType::Fixed32 ? Fixed32 : Fixed64;
  // A message that starts with a string in field 1 starts with a line feed, and may be all text.
  if (field.bytes.starts_with('\n') && isAllFields(field.bytes)) return Message;
  if (isText(field.bytes)) return Text;
  return isAllFields(field.bytes) ? Message : Binary;
}

class TreeBuilder {
 public:
  explicit TreeBuilder(FieldTree& tree) : tree_(tree) {}

  /// Returns the bytes that it did not reach.
  Bytes add(Bytes message, std::size_t depth, std::vector<FieldNode>& nodes) {
    WireReader reader(message);
    for (WireField field; count_ < kMaxFields && reader.next(field);) {
      ++count_;
      FieldNode& node = nodes.emplace_back(FieldNode{.field = field, .content = contentOf(field)});
      if (node.content != FieldNode::Content::Message) continue;
      if (depth == kMaxNesting) {
        tree_.problem = fmt::format("messages are nested more than {} deep; the rest is shown as bytes", kMaxNesting);
      }
      if (depth == kMaxNesting || !add(field.bytes, depth + 1, node.children).empty()) {
        if (node.children.empty()) node.content = FieldNode::Content::Binary;
      }
    }
    if (count_ == kMaxFields && !reader.finished())
      tree_.problem = fmt::format("only the first {} fields are shown", grouped(kMaxFields));
    return reader.rest();
  }

 private:
  FieldTree& tree_;
  std::size_t count_ = 0;
};

std::string binaryText(Bytes bytes, std::size_t limit) {
  const Header header = probe(bytes);
  std::string text = counted(bytes.size(), "byte");
  if (header.hasShape) {
    return fmt::format("{} {}, {}", kindTitle(header.kind), shapeText({header.shape().begin(), header.shape().end()}),
                       text);
  }
  const Bytes shown = bytes.substr(0, std::min<std::size_t>(limit / 3, 32));
  text += ':';
  for (const unsigned char byte : shown) text += fmt::format(" {:02x}", byte);
  return shown.size() < bytes.size() ? text + " …" : text;
}

}  // namespace

std::string_view FieldNode::typeName() const {
  constexpr std::array<std::string_view, 6> kNames{"varint", "fixed32", "fixed64", "text", "bytes", "message"};
  return kNames[static_cast<std::size_t>(content)];
}

std::string FieldNode::valueText(std::size_t limit) const {
  switch (content) {
    case Content::Varint: return std::to_string(static_cast<std::int64_t>(field.value));
    case Content::Fixed32: return fmt::format("{} ({:#010x})", shortest(load<float>(field.bytes.data())), field.value);
    case Content::Fixed64: return fmt::format("{} ({:#018x})", shortest(load<double>(field.bytes.data())), field.value);
    case Content::Text: return '"' + printable(field.bytes, limit) + '"';
    case Content::Message: return counted(children.size(), "field");
    case Content::Binary: break;
  }
  return binaryText(field.bytes, limit);
}

FieldTree fieldTreeOf(Bytes message) {
  FieldTree tree;
  tree.rest = TreeBuilder(tree).add(message, 1, tree.fields);
  if (!tree.rest.empty() && tree.problem.empty())
    tree.problem = fmt::format("from offset {} on, the bytes are not a protobuf", message.size() - tree.rest.size());
  return tree;
}

bool parsesAsMessage(Bytes bytes) {
  WireReader reader(bytes);
  for (WireField field; reader.next(field);) {
  }
  return reader.finished();
}

bool looksLikeMessage(Bytes bytes) {
  // A run of equal bytes parses as one number repeated, which a schema would have packed.
  constexpr std::size_t kMaxRepeats = 8;
  WireReader reader(bytes);
  std::size_t repeats = 0;
  Bytes previous;
  for (WireField field; reader.next(field); previous = field.whole()) {
    const bool repeated = !previous.empty() && previous[0] == *field.start &&
                          (field.type != WireType::Sized || previous == field.whole());
    repeats = repeated ? repeats + 1 : 0;
    if (field.number > kHighestUsualField || repeats > kMaxRepeats) return false;
  }
  return reader.finished() && !bytes.empty();
}

}  // namespace rs
