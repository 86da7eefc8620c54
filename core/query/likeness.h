// Filters that find records like, or unlike, the one at hand. Stateless.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/example/example.h"
#include "core/query/columns.h"

namespace rs {

struct Likeness {
  /// To follow "Filter by": "this value".
  std::string title;
  std::string filter;
};

/// `feature` is null for an absent key or a whole list; with `list`, it is one of its steps. `index` picks a value.
std::vector<Likeness> likenessesOf(Bytes key, const Feature* feature, const FeatureList* list,
                                   std::optional<std::size_t> index = std::nullopt);
std::vector<Likeness> likenessesOf(const ColumnName& column, const Scalar& value);

/// A filter that holds where both do. `first` may be empty.
std::string bothFilters(const std::string& first, const std::string& second);

}  // namespace rs
