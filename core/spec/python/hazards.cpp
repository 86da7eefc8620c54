#include "core/spec/python/hazards.h"

#include "core/base/text.h"

namespace rs::python {
namespace {

class HazardFinder {
 public:
  Hazards run(std::span<const Statement> module) && {
    Names names;
    visit(module, names);
    return std::move(hazards_);
  }

 private:
  /// Of one function or class, each with a line.
  struct Names {
    std::multimap<std::string, int> assigned;
    std::map<std::string, int> declared;
  };

  void visitTarget(const Expression& target, Names& names) {
    using enum Expression::Kind;
    if (target.kind == Name) names.assigned.emplace(target.text, target.line);
    if (target.kind == Attribute) hazards_.attributeLines[target.text].push_back(target.line);
    if (target.kind != List && target.kind != Spread) return;
    for (const Expression& part : target.parts) visitTarget(part, names);
  }

  void visit(const Expression& expression) {
    using enum Expression::Kind;
    const std::string& token = expression.text;
    if (expression.kind == Name || expression.kind == Attribute) {
      if (isOneOf(token, {"setattr", "delattr", "__dict__", "__setattr__", "__getattribute__"}))
        hazards_.anyAttribute = expression.line;
      const bool runsAnything = expression.kind == Name ? isOneOf(token, {"exec", "execfile", "globals"})
                                                        : token == "modules" && !expression.parts.empty() &&
                                                              expression.parts[0].text == "sys";
      if (runsAnything && !hazards_.anyName) hazards_.anyName = {token, expression.line};
    }
    // `vars(x)[…]` and `locals().update(…)`; passing either on only reads it.
    if ((expression.kind == Index || expression.kind == Attribute) && !expression.parts.empty()) {
      const Expression& owner = expression.parts[0];
      if (owner.kind == Call && isOneOf(owner.parts[0].text, {"vars", "locals"})) {
        hazards_.anyAttribute = owner.line;
        if (owner.parts.size() == 1 && !hazards_.anyName) hazards_.anyName = {owner.parts[0].text, owner.line};
      }
    }
    for (const Expression& part : expression.parts) visit(part);
  }

  void visitDefinition(const Statement& definition) {
    Names inner;
    visit(definition.body, inner);
    for (const auto& [name, line] : inner.assigned) {
      if (inner.declared.contains(name)) hazards_.rebound.emplace(name, inner.declared[name]);
      if (definition.kind == Statement::Kind::Class) hazards_.attributeLines[name].push_back(line);
    }
  }

  void visit(std::span<const Statement> block, Names& names) {
    using enum Statement::Kind;
    for (const Statement& statement : block) {
      const std::span<const Expression> parts = statement.parts;
      for (const Expression& part : parts) visit(part);
      if (statement.kind == Function || statement.kind == Class) {
        names.assigned.emplace(parts[0].text, statement.line);
        visitDefinition(statement);
        continue;
      }
      std::span<const Expression> targets;
      if (statement.kind == Assignment) targets = parts.first(parts.size() - 1);
      if (statement.kind == For) targets = parts.first(1);
      if (statement.kind == Import || statement.kind == Unreadable) targets = parts;
      for (const Expression& target : targets) visitTarget(target, names);
      for (const Expression& name : statement.kind == Global ? parts : parts.first(0))
        names.declared.emplace(name.text, statement.line);
      visit(statement.body, names);
    }
  }

  Hazards hazards_;
};

}  // namespace

Hazards hazardsIn(std::span<const Statement> module) {
  return HazardFinder().run(module);
}

bool leavesArgumentsAlone(const Unknown& function) {
  const std::string_view whole = function.name;
  const std::string_view name = lastName(function);
  if (name == "shuffle") return false;
  if (name.size() == whole.size() && !function.isParameter &&
      isOneOf(name, {"print", "pprint", "len", "repr", "str", "type", "isinstance", "min", "max", "sum", "any", "all",
                     "sorted", "reversed", "set", "frozenset", "bool", "float"}))
    return true;
  return name.ends_with("Feature") || parsesRecords(function) ||
         isOneOf(whole.substr(0, whole.find('.')), {"tf", "tensorflow", "np", "numpy", "keras", "layers", "math", "os",
                                                    "json", "logging", "logger", "pprint", "copy"}) ||
         isOneOf(name, {"set_shape", "reshape", "padded_batch", "format", "join"});
}

bool changesItsOwner(std::string_view method) {
  return method.starts_with("__") || isOneOf(method, {"append", "extend", "insert", "pop", "remove", "clear", "sort",
                                                      "reverse", "update", "setdefault", "popitem", "add", "discard"});
}

bool mapsOverDataset(const Unknown& function) {
  return function.name.find('.') != std::string::npos &&
         isOneOf(lastName(function), {"map", "flat_map", "interleave", "filter", "map_and_batch", "map_fn"});
}

bool parsesRecords(const Unknown& function) {
  return isOneOf(lastName(function),
                 {"parse_example", "parse_single_example", "parse_sequence_example", "parse_single_sequence_example",
                  "parse_example_dataset", "make_batched_features_dataset"});
}

}  // namespace rs::python
