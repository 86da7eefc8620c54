// How Python source may change a name non-locally, found before any of it is evaluated. Stateless.
#pragma once

#include "core/spec/python/value.h"

namespace rs::python {

struct Hazards {
  /// The names that a function assigns under `global` or `nonlocal`, each with that line.
  std::map<std::string, int, std::less<>> rebound;
  /// The lines that assign each attribute, of whatever object or class.
  std::map<std::string, std::vector<int>, std::less<>> attributeLines;
  /// A line that sets attributes by a computed name, as `setattr` does.
  std::optional<int> anyAttribute;
  /// What may change any name at all, as `exec` does.
  std::optional<Unknown> anyName;
};

Hazards hazardsIn(std::span<const Statement> module);

/// Whether a library function leaves the lists and dicts that it gets as they are.
bool leavesArgumentsAlone(const Unknown& function);
/// Whether it is a method that changes a list, a set or a dict.
bool changesItsOwner(std::string_view method);
/// Whether it calls the function that it gets with a dataset's elements, and nothing else.
bool mapsOverDataset(const Unknown& function);
/// Whether it is one of TensorFlow's functions that take a dict of features.
bool parsesRecords(const Unknown& function);

}  // namespace rs::python
