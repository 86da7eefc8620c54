#include "core/query/likeness.h"

#include <cmath>

#include "core/base/text.h"
#include "core/query/expression_tree.h"
#include "core/query/filter.h"

namespace rs {
namespace {

/// A longer string is not written into a filter.
constexpr std::size_t kMaxLikenedTextLength = 1000;
constexpr std::size_t kMaxLikenedBinaryLength = 64;

/// Empty if no filter can be written for it.
std::string equalityWith(const ColumnName& column, const Scalar& value) {
  const std::string start = column.text() + " == ";
  if (const auto number = numberOf(value)) {
    if (!std::isnan(*number)) return start + literalText(value);
    return column.computed ? "" : filterCall("nonfinite", column.name);
  }
  const auto* bytes = std::get_if<Bytes>(&value);
  if (bytes == nullptr || bytes->size() > kMaxLikenedTextLength) return "";
  return bytes->size() <= kMaxLikenedBinaryLength || isText(*bytes) ? start + filterString(*bytes) : "";
}

}  // namespace

std::vector<Likeness> likenessesOf(const ColumnName& column, const Scalar& value) {
  const std::string equality = equalityWith(column, value);
  if (equality.empty()) return {};
  // `!=` would leave out records that lack the key, and keep lists that hold the value among others.
  return {{"this value", equality}, {"not this value", "not " + equality}};
}

std::vector<Likeness> likenessesOf(Bytes key, const Feature* feature, const FeatureList* list,
                                   std::optional<std::size_t> index) {
  const std::string missing = filterCall("missing", key);
  if (feature == nullptr && list == nullptr) return {{"key missing", missing}, {"key present", "not " + missing}};

  std::vector<Likeness> found;
  const auto addMeasure = [&](const std::string& noun, std::string_view function, std::uint64_t amount) {
    found.push_back({"this " + noun, fmt::format("{} == {}", filterCall(function, key), amount)});
    found.push_back({"another " + noun, fmt::format("{} != {}", filterCall(function, key), amount)});
  };
  if (feature == nullptr) {
    addMeasure("length", "len", list->steps.size());
  } else {
    const Scalar value = index || feature->count == 1 ? valueAt(*feature, index.value_or(0)) : Scalar();
    found = likenessesOf({std::string(key)}, value);
    addMeasure("length", list != nullptr ? "steplen" : "len", feature->count);
    if (const auto* bytes = std::get_if<Bytes>(&value)) addMeasure("size", "size", bytes->size());
  }
  found.push_back({"key missing", missing});
  found.push_back({"feature empty", filterCall("empty", key)});
  return found;
}

std::string bothFilters(const std::string& first, const std::string& second) {
  const auto filter = Filter::parse(first);
  if (!filter) return second;
  return (filter->root().kind == ExpressionNode::Kind::Any ? "(" + first + ")" : first) + " and " + second;
}

}  // namespace rs
