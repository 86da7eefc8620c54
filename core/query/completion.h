// What may be typed next in a filter. Stateless.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/query/columns.h"

namespace rs {

struct Completions {
  struct Choice {
    std::string text;
    std::string meaning;
  };

  /// The bytes of the text that a choice replaces.
  std::size_t begin = 0;
  std::size_t end = 0;
  /// Those that start with what was typed come before those that only contain it.
  std::vector<Choice> choices;
  /// How many more there are.
  std::size_t leftOut = 0;
};

Completions completionsAt(std::string_view text, std::size_t cursor, std::span<const std::string> keys,
                          const ComputedColumns& columns, std::size_t limit);

}  // namespace rs
