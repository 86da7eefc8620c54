// The statements.
#include "core/python/deduction.h"

#include <utility>

#include <absl/cleanup/cleanup.h>

namespace rs::python {
namespace {

constexpr std::int64_t kTrue = 1;

/// "break", "continue", or nothing for what a function returns.
std::string_view loopJumpIn(const Value& result) {
  const auto* word = std::get_if<Unknown>(&result);
  return word != nullptr && (word->name == "break" || word->name == "continue") ? std::string_view(word->name) : "";
}

}  // namespace

Deduction::Deduction(std::span<const Statement> module) {
  follow(module, scopes_.emplace_back());
  // NOLINTNEXTLINE(modernize-loop-convert): following a function may add more.
  for (std::size_t next = 0; next < functions_.size() && spend(1); ++next) {
    if (!functions_[next].called) apply(functions_[next], {});
  }
}

bool Deduction::spend(std::size_t steps) {
  steps_ += steps;
  return !ranOutOfSteps();
}

std::optional<Value> Deduction::follow(std::span<const Statement> block, Scope& scope) {
  using enum Statement::Kind;
  const auto restore = absl::MakeCleanup([this, depth = depth_++] { depth_ = depth; });
  // Whether an earlier branch of the present `if` was taken: true, false or unknown.
  Value taken = kTrue;
  for (const Statement& statement : block) {
    if (!spend(1)) break;
    std::optional<Value> result;
    if (statement.kind != Else) taken = kTrue;
    const std::span<const Expression> parts = statement.parts;
    switch (statement.kind) {
      case Assignment: {
        const Value value = valueOf(parts.back(), scope);
        for (const Expression& target : parts.first(parts.size() - 1)) assign(target, value, scope);
        break;
      }
      case Return: result = valueOf(parts.back(), scope); break;
      case For: result = followLoop(statement, scope); break;
      case If: taken = std::int64_t{0}; [[fallthrough]];
      case Else: result = followBranch(statement, scope, taken); break;
      case Function:
        scope.names[parts[0].text] =
            &functions_.emplace_back(python::Function{parts[0].parts, statement.body, nullptr, &scope});
        break;
      case Class: {
        Scope& members = scopes_.emplace_back(Scope{{}, &scope, doubts_.size()});
        follow(statement.body, members);
        for (const auto& [name, value] : members.names) {
          if (std::holds_alternative<python::Function*>(value)) continue;
          for (const std::string& owner : {parts[0].text, std::string("self"), std::string("cls")})
            attributes_.names[owner + "." + name] = value;
        }
        break;
      }
      case Block: result = follow(statement.body, scope); break;
      case Import:
        for (std::size_t at = 0; at < parts.size(); at += 2) {
          // A module keeps the short name that the user knows it by.
          if (parts[at + 1].text != "tf") scope.names[parts[at + 1].text] = Unknown{parts[at].text};
        }
        break;
    }
    if (result) return result;
  }
  return std::nullopt;
}

std::optional<Value> Deduction::followBranch(const Statement& branch, Scope& scope, Value& taken) {
  if (truthOf(taken) == true) return std::nullopt;
  const Value condition = branch.parts.empty() ? kTrue : valueOf(branch.parts[0], scope);
  if (truthOf(condition) == false) return std::nullopt;
  if (!unknownIn(taken)) taken = condition;
  const auto doubt = unknownIn(taken);
  if (!doubt) return follow(branch.body, scope);
  followInDoubt(branch.body, scope, *doubt);
  return std::nullopt;
}

std::optional<Value> Deduction::followLoop(const Statement& loop, Scope& scope) {
  const auto settle = absl::MakeCleanup([this, before = doubts_.size()] { doubts_.resize(before); });
  const Value range = valueOf(loop.parts[1], scope);
  const auto items = itemsOf(range);
  // Loops over epochs and steps are long, and build no spec.
  constexpr std::size_t kLongestLoop = 20'000;
  if (!items || items->size() > kLongestLoop) {
    const Unknown cause =
        items ? Unknown{fmt::format("a loop of more than {} rounds", kLongestLoop), line_} : causeIn(range);
    assign(loop.parts[0], cause, scope);
    followInDoubt(loop.body, scope, cause);
    return std::nullopt;
  }
  for (const Value& item : *items) {
    assign(loop.parts[0], item, scope);
    if (auto result = follow(loop.body, scope)) {
      if (loopJumpIn(*result).empty()) return result;
      if (loopJumpIn(*result) == "break") break;
    }
  }
  return std::nullopt;
}

void Deduction::followInDoubt(std::span<const Statement> block, Scope& scope, const Unknown& cause) {
  const std::size_t before = doubts_.size();
  doubts_.push_back(cause);
  const auto jump = follow(block, scope);
  // After a jump that may be taken, the rest of the loop or the function is in the same doubt.
  if (!jump && doubts_.size() == before + 1) doubts_.pop_back();
  if (jump && loopJumpIn(*jump).empty()) mayHaveReturned_ = cause;
}

void Deduction::bind(const std::string& name, const Value& value, Scope& scope) {
  const auto [place, isNew] = scope.names.emplace(name, value);
  if (!isNew) place->second = doubts_.size() > scope.doubts ? doubts_.back() : value;
  if (const auto* dict = std::get_if<Dict*>(&value); dict != nullptr && (*dict)->name.empty()) (*dict)->name = name;
}

void Deduction::assign(const Expression& target, const Value& value, Scope& scope) {
  using enum Expression::Kind;
  if (target.kind == Name) {
    bind(target.text, value, scope);
  } else if (target.kind == Attribute) {
    if (const auto owner = unknownIn(valueOf(target.parts[0], scope)))
      bind(owner->name + "." + target.text, value, attributes_);
  } else if (target.kind == Index) {
    const Value owner = valueOf(target.parts[0], scope);
    if (const auto* dict = std::get_if<python::Dict*>(&owner)) put(**dict, valueOf(target.parts[1], scope), value);
  } else if (target.kind == List) {
    const auto items = itemsOf(value);
    const bool fits = items && items->size() == target.parts.size();
    for (std::size_t at = 0; at < target.parts.size(); ++at)
      assign(target.parts[at], fits ? (*items)[at] : causeIn(value), scope);
  }
}

Value Deduction::apply(Function& function, const Call& call) {
  function.called = true;
  Scope& scope = scopes_.emplace_back(Scope{{}, function.scope, doubts_.size()});
  for (const Expression& parameter : function.parameters) {
    const Value* given = call.argument(scope.names.size(), parameter.text);
    Value value = Unknown{parameter.text, parameter.line};
    if (parameter.kind == Expression::Kind::Keyword) value = valueOf(parameter.parts[0], *function.scope);
    if (given != nullptr && parameter.kind != Expression::Kind::Spread) value = *given;
    scope.names[parameter.text] = std::move(value);
  }
  if (function.result != nullptr) return valueOf(*function.result, scope);
  std::optional<Unknown> outer = std::exchange(mayHaveReturned_, std::nullopt);
  const Value result = follow(function.body, scope).value_or(None());
  doubts_.resize(scope.doubts);
  const std::optional<Unknown> doubt = std::exchange(mayHaveReturned_, std::move(outer));
  return doubt ? *doubt : result;
}

}  // namespace rs::python
