// A filter expression, parsed. Immutable and cheap to copy, so usable on any thread.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/result.h"

namespace rs {

struct FilterError {
  std::string message;
  /// The bytes of the filter's text that it is about.
  std::size_t begin = 0;
  std::size_t end = 0;
  /// What was probably meant in that place; empty if there is no telling.
  std::string replacement;

  /// The message, then the filter with a line of carets under the place.
  [[nodiscard]] Error pointingInto(std::string_view text) const;
};

template <class T>
using FilterResult = tl::expected<T, FilterError>;

struct FilterNode;

class Filter {
 public:
  static constexpr std::size_t kDeepest = 100;

  static FilterResult<Filter> parse(std::string_view text);

  /// One that holds if all, or any, of these do. There must be at least one.
  static Filter allOf(std::span<const Filter> parts) { return joined(parts, false); }
  static Filter anyOf(std::span<const Filter> parts) { return joined(parts, true); }

  /// Parses as this filter.
  [[nodiscard]] const std::string& text() const { return text_; }
  /// Each key once, as first named.
  [[nodiscard]] const std::vector<std::string>& keys() const { return keys_; }
  /// The same for computed columns, without their `@`.
  [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }
  [[nodiscard]] const FilterNode& root() const { return *root_; }
  /// Whether it asks what bytes are, so that inferred `Readings` matter.
  [[nodiscard]] bool needsReadings() const;

 private:
  friend class FilterSubject;

  static Filter joined(std::span<const Filter> parts, bool any);

  std::string text_;
  std::vector<std::string> keys_;
  std::vector<std::string> columns_;
  std::shared_ptr<const FilterNode> root_;
};

/// These write any bytes so that a filter reads them back.
std::string filterKey(Bytes key);
std::string filterString(Bytes value);
/// "len(`odd key`)".
std::string filterCall(std::string_view function, Bytes key);

}  // namespace rs
