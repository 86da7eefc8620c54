// The statements.
#include "core/spec/python/static_evaluator.h"

#include <algorithm>
#include <utility>

#include <absl/cleanup/cleanup.h>

namespace rs::python {
namespace {

constexpr std::int64_t kTrue = 1;

/// "break", "continue", or nothing for a function's return value.
std::string_view loopJumpIn(const Value& result) {
  const auto* token = std::get_if<Unknown>(&result);
  return token != nullptr && (token->name == "break" || token->name == "continue") ? std::string_view(token->name) : "";
}

}  // namespace

StaticEvaluator::StaticEvaluator(std::span<const Statement> module) : hazards_(hazardsIn(module)) {
  // All passes share one budget of steps, so this ends.
  for (std::size_t known = SIZE_MAX; known != lateFacts_.size() && !ranOutOfSteps();) {
    known = lateFacts_.size();
    executeModule(module);
  }
}

void StaticEvaluator::executeModule(std::span<const Statement> module) {
  scopes_.clear();
  lists_.clear();
  dicts_.clear();
  calls_.clear();
  functions_.clear();
  attributes_.clear();
  conditionals_.clear();
  mayHaveReturned_.reset();
  execute(module, scopes_.emplace_back());
  // NOLINTNEXTLINE(modernize-loop-convert): following a function may add more.
  for (std::size_t next = 0; next < functions_.size() && spend(1); ++next) {
    if (!functions_[next].called || functions_[next].escaped) executeUncalled(functions_[next]);
  }
  // A function may have been evaluated with its defaults before something was found to override them.
  for (const Function& function : functions_) {
    if (function.mayGetAnything) lateFacts_.openFunctions.insert(function.line);
  }
}

bool StaticEvaluator::spend(std::size_t steps) {
  steps_ += steps;
  return !ranOutOfSteps();
}

std::optional<Value> StaticEvaluator::execute(std::span<const Statement> block, Scope& scope) {
  using enum Statement::Kind;
  const auto restore = absl::MakeCleanup([this, depth = depth_++] { depth_ = depth; });
  // Whether an earlier branch of the present `if` was taken: true, false or unknown.
  Value taken = kTrue;
  for (const Statement& statement : block) {
    if (!spend(1)) break;
    std::optional<Value> result;
    if (statement.kind != Else) taken = kTrue;
    line_ = statement.line;
    const std::span<const Expression> parts = statement.parts;
    switch (statement.kind) {
      case Assignment: {
        const Value value = valueOf(parts.back(), scope);
        for (const Expression& target : parts.first(parts.size() - 1)) assign(target, value, scope);
        break;
      }
      case Return: result = valueOf(parts.back(), scope); break;
      case While:
      case For:
        result = executeLoop(statement, scope);
        taken = Unknown{"", statement.line, "it is changed in the `else` of a loop"};
        break;
      case If: taken = std::int64_t{0}; [[fallthrough]];
      case Else: result = executeBranch(statement, scope, taken); break;
      case Function: {
        python::Function* function = define({parts[0].parts, statement.body, nullptr, nullptr, parts[0].text}, scope);
        function->mayGetAnything |= statement.decorated;
        const Unknown wrapped{"", statement.line, "it comes from a function with a decorator"};
        bind(parts[0].text, statement.decorated ? Value(wrapped) : function, scope);
        break;
      }
      case Class: executeClass(statement, scope); break;
      case Block: result = execute(statement.body, scope); break;
      case Import: executeImport(statement, scope); break;
      case Global: break;
      case Unreadable: forget(statement, scope); [[fallthrough]];
      case Try:
        taken = Unknown{"", statement.line, "it is changed in a block that may not run in full"};
        executeConditionally(statement.body, scope, std::get<Unknown>(taken));
        break;
    }
    if (result) return result;
  }
  return std::nullopt;
}

Function* StaticEvaluator::define(Function function, Scope& scope) {
  // A method does not see the names of its class.
  function.scope = scope.className.empty() ? &scope : scope.outer;
  function.className = scope.className;
  function.line = line_;
  function.mayGetAnything = lateFacts_.openFunctions.contains(line_);
  for (const Expression& parameter : function.parameters) {
    const bool hasDefault = parameter.kind == Expression::Kind::Keyword;
    function.defaults.push_back(hasDefault ? std::optional(valueOf(parameter.parts[0], scope)) : std::nullopt);
  }
  return &functions_.emplace_back(std::move(function));
}

void StaticEvaluator::executeClass(const Statement& definition, Scope& scope) {
  const Unknown self{definition.parts[0].text, definition.line};
  for (const Expression& base : std::span(definition.parts).subspan(1)) escape(Unknown{base.text}, self);
  Scope& members = scopes_.emplace_back(Scope{{}, &scope, clock_, self.name});
  execute(definition.body, members);
  // In a dataclass, a NamedTuple and the like, these are only defaults.
  const bool fields = definition.decorated ||
                      (definition.parts.size() > 1 && std::ranges::any_of(definition.body, &Statement::annotated));
  if (definition.decorated) escape(self, self);
  for (const auto& [name, value] : members.names) {
    if (!std::holds_alternative<Function*>(value)) setAttribute(self, name, value, !fields);
  }
  bind(self.name, self, scope);
}

void StaticEvaluator::executeImport(const Statement& import, Scope& scope) {
  for (std::size_t at = 0; at < import.parts.size(); at += 2) {
    const std::string& name = import.parts[at].text;
    const std::string& alias = import.parts[at + 1].text;
    // A module keeps the short name that the user knows it by.
    if (alias != "*") scope.names[alias] = Unknown{alias == "tf" ? alias : name};
    if (alias != "*" || name.starts_with("tensorflow.")) continue;
    for (auto& [known, value] : scope.names) {
      if (!std::holds_alternative<Unknown>(value))
        value = Unknown{"", import.line, "it may be replaced by a star import"};
    }
  }
}

std::optional<Value> StaticEvaluator::executeBranch(const Statement& branch, Scope& scope, Value& taken) {
  if (truthOf(taken) == true) return std::nullopt;
  const Value condition = branch.parts.empty() ? kTrue : valueOf(branch.parts[0], scope);
  if (truthOf(condition) == false) return std::nullopt;
  if (!unknownIn(taken)) taken = condition;
  const auto cause = unknownIn(taken);
  if (!cause) return execute(branch.body, scope);
  executeConditionally(branch.body, scope, *cause);
  return std::nullopt;
}

std::optional<Value> StaticEvaluator::executeLoop(const Statement& loop, Scope& scope) {
  const auto settle = absl::MakeCleanup([this, before = conditionals_.size()] {
    conditionals_.resize(before);
    if (mayHaveReturned_) beginConditional(*mayHaveReturned_);
  });
  if (loop.kind == Statement::Kind::While) {
    executeUnknownLoop(loop, scope, {"", loop.line, "it is changed in a `while` loop"});
    return std::nullopt;
  }
  const Value range = valueOf(loop.parts[1], scope);
  const auto items = itemsOf(range);
  // Loops over epochs and steps are long, and build no spec.
  constexpr std::size_t kMaxIterations = 20'000;
  if (!items || items->size() > kMaxIterations) {
    executeUnknownLoop(
        loop, scope,
        items ? Unknown{"", loop.line, "it is changed in a very long loop"} : oneOf(causeIn(range), {range}));
    return std::nullopt;
  }
  for (const Value& item : *items) {
    assign(loop.parts[0], item, scope);
    if (auto result = execute(loop.body, scope)) {
      if (loopJumpIn(*result).empty()) return result;
      if (loopJumpIn(*result) == "break") break;
    }
    if (const auto* list = std::get_if<List*>(&range); list != nullptr && (*list)->items.size() != items->size()) {
      const Unknown cause{"", loop.line, "it is changed by a loop over itself"};
      invalidate(**list, cause);
      executeUnknownLoop(loop, scope, cause);
      break;
    }
  }
  return std::nullopt;
}

/// The first pass finds what the loop changes. The second treats all that as unknown, so it holds for any iteration.
void StaticEvaluator::executeUnknownLoop(const Statement& loop, Scope& scope, const Unknown& cause) {
  std::set<std::string> before;
  for (const auto& [name, value] : scope.names) before.insert(name);
  spend(before.size() / 8);
  for (const bool first : {true, false}) {
    if (loop.kind == Statement::Kind::For) assign(loop.parts[0], cause, scope);
    if (loop.kind == Statement::Kind::While) evaluateConditionally(loop.parts[0], scope, cause);
    executeConditionally(loop.body, scope, cause);
    if (!first) break;
    // A name that the loop itself brings in is unknown until it is assigned again.
    std::erase_if(scope.names, [&](const auto& entry) { return !before.contains(entry.first); });
  }
}

void StaticEvaluator::executeConditionally(std::span<const Statement> block, Scope& scope, const Unknown& cause) {
  const std::size_t before = conditionals_.size();
  beginConditional(cause);
  const auto jump = execute(block, scope);
  // After a jump that may be taken, the rest of the loop or the function is conditional too.
  if (!jump && conditionals_.size() == before + 1) conditionals_.pop_back();
  if (jump && loopJumpIn(*jump).empty())
    mayHaveReturned_ = oneOf(conditionals_[before].cause, {*jump, mayHaveReturned_.value_or(Unknown())});
}

void StaticEvaluator::bind(const std::string& name, const Value& value, Scope& scope) {
  if (hazards_.rebound.contains(name)) escape(value, causeIn(named({Expression::Kind::Name, name}, scope)));
  const auto [place, isNew] = scope.names.emplace(name, value);
  if (!isNew)
    place->second =
        isConditionalSince(scope.createdAt) ? oneOf(conditionals_.back().cause, {place->second, value}) : value;
  if (const auto* dict = std::get_if<Dict*>(&value); dict != nullptr && (*dict)->name.empty()) (*dict)->name = name;
}

void StaticEvaluator::setAttribute(const Unknown& owner, const std::string& name, const Value& value, bool certain) {
  const Unknown cause{"", line_, "it is kept in an attribute that cannot be followed"};
  if (const auto escaped = lateFacts_.escapedNames.find(name); escaped != lateFacts_.escapedNames.end())
    escape(value, escaped->second);
  if (const auto* dict = std::get_if<Dict*>(&value); dict != nullptr && (*dict)->name.empty()) (*dict)->name = name;
  const auto [place, isNew] = attributes_.try_emplace(name, Attribute{owner, value});
  if (isNew && certain && !hazards_.anyAttribute && hazards_.attributeLines[name].size() == 1) return;
  escape(value, cause);
  escape(std::exchange(place->second.value, cause), cause);
}

void StaticEvaluator::assign(const Expression& target, const Value& value, Scope& scope) {
  using enum Expression::Kind;
  if (target.kind == Name) {
    bind(target.text, value, scope);
  } else if (target.kind == Attribute) {
    // Only a method's own instance is certain to be meant, whenever a function runs.
    const bool own = target.parts[0].text == "self";
    setAttribute(causeIn(valueOf(target.parts[0], scope)), target.text, value,
                 !isConditionalSince(own ? scope.createdAt : 0));
  } else if (target.kind == Index) {
    const Value owner = valueOf(target.parts[0], scope);
    const Value key = valueOf(target.parts[1], scope);
    if (const auto* dict = std::get_if<python::Dict*>(&owner)) return put(**dict, key, value);
    escape(newList({owner, value}), {"", target.line, "it is changed in place"});
  } else if (target.kind == Spread) {
    assign(target.parts[0], value, scope);
  } else if (target.kind == List) {
    const auto items = itemsOf(value);
    const bool fits = items && items->size() == target.parts.size() &&
                      std::ranges::count(target.parts, Spread, &Expression::kind) == 0;
    for (std::size_t at = 0; at < target.parts.size(); ++at)
      assign(target.parts[at], fits ? (*items)[at] : oneOf(causeIn(value), {value}), scope);
  }
}

Value StaticEvaluator::apply(Function& function, const Call* call) {
  function.called = true;
  const std::size_t outerConditionals = conditionals_.size();
  Scope& scope = scopes_.emplace_back(Scope{{}, function.scope, clock_});
  std::size_t place = 0;
  for (const Expression& parameter : function.parameters) {
    const std::optional<Value>& fallback = function.defaults[scope.names.size()];
    if (parameter.kind == Expression::Kind::Spread) place = SIZE_MAX;
    const bool self = call == nullptr && scope.names.empty() && !function.className.empty() &&
                      (parameter.text == "self" || parameter.text == "cls");
    Value value = Unknown{.name = self ? function.className : parameter.text,
                          .line = parameter.line,
                          .isParameter = !self,
                          .fromRecord = function.getsRecords && !self};
    const Value* given = call != nullptr ? call->argument(place, parameter.text) : nullptr;
    if (parameter.kind == Expression::Kind::Spread && call != nullptr) {
      std::vector<Value> gathered = call->positional;
      for (const auto& [keyword, each] : call->keywords) gathered.push_back(each);
      value = oneOf({parameter.text, parameter.line}, std::move(gathered));
    } else if (given != nullptr) {
      value = *given;
    } else if (fallback && call == nullptr && mayBeGiven(function, place, parameter.text)) {
      value = oneOf({"", parameter.line, "it is a default argument that a caller may override"}, {*fallback});
    } else if (fallback) {
      value = *fallback;
    }
    if (!self && place != SIZE_MAX) ++place;
    scope.names[parameter.text] = std::move(value);
  }
  if (function.result != nullptr) return valueOf(*function.result, scope);
  std::optional<Unknown> outer = std::exchange(mayHaveReturned_, std::nullopt);
  const Value result = execute(function.body, scope).value_or(None());
  conditionals_.resize(outerConditionals);
  const std::optional<Unknown> cause = std::exchange(mayHaveReturned_, std::move(outer));
  return cause ? oneOf(*cause, {result}) : result;
}

}  // namespace rs::python
