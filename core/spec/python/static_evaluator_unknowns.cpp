// How values become unknown: when they change in a way, or at a time, that cannot be evaluated statically.
#include <set>
#include <utility>

#include "core/spec/python/static_evaluator.h"

namespace rs::python {

void StaticEvaluator::beginConditional(Unknown cause) {
  conditionals_.push_back({{std::move(cause.name), cause.line, cause.why}, ++clock_});
}

bool StaticEvaluator::isConditionalSince(std::size_t createdAt) const {
  return !conditionals_.empty() && conditionals_.back().since > createdAt;
}

Unknown StaticEvaluator::oneOf(Unknown cause, std::vector<Value> candidates) {
  if (cause.candidates != nullptr) candidates.emplace_back(cause.candidates);
  cause.candidates = newList(std::move(candidates));
  cause.candidates->isTuple = true;
  return cause;
}

void StaticEvaluator::invalidate(List& list, const Unknown& cause) {
  if (list.createdAt < uncalledSince_)
    lateFacts_.changedLines.emplace(list.line, Unknown{cause.name, cause.line, cause.why});
  if (list.unsure) return;
  list.unsure = oneOf(cause, std::exchange(list.items, {cause}));
  list.unsure->isParameter = false;
}

void StaticEvaluator::invalidate(Dict& dict, const Unknown& cause) {
  if (dict.createdAt < uncalledSince_)
    lateFacts_.changedLines.emplace(dict.line, Unknown{cause.name, cause.line, cause.why});
  if (!dict.unsure) dict.unsure = cause;
}

void StaticEvaluator::escape(const Value& start, const Unknown& cause) {
  std::set<const void*> seen;
  for (std::vector<Value> pending{start}; !pending.empty() && spend(1);) {
    const Value value = std::move(pending.back());
    pending.pop_back();
    if (const auto* list = std::get_if<List*>(&value); list != nullptr && seen.insert(*list).second) {
      pending.insert(pending.end(), (*list)->items.begin(), (*list)->items.end());
      if ((*list)->unsure) pending.emplace_back((*list)->unsure.value_or(Unknown()));
      if (!(*list)->isTuple) invalidate(**list, cause);
    } else if (const auto* dict = std::get_if<Dict*>(&value); dict != nullptr && seen.insert(*dict).second) {
      for (const auto& [key, each] : (*dict)->entries) pending.push_back(each);
      invalidate(**dict, cause);
    } else if (const auto* function = std::get_if<Function*>(&value)) {
      (*function)->escaped = (*function)->mayGetAnything = true;
    } else if (const auto* unknown = std::get_if<Unknown>(&value)) {
      if (unknown->candidates != nullptr) pending.emplace_back(unknown->candidates);
      lateFacts_.escapedNames.emplace(lastName(*unknown), Unknown{cause.name, cause.line, cause.why});
    }
  }
}

void StaticEvaluator::escapeArguments(const Call& call) {
  const bool harmless = leavesArgumentsAlone(call.function);
  const bool maps = mapsOverDataset(call.function);
  const std::string name(lastName(call.function));
  std::vector<Value> arguments = call.positional;
  for (std::size_t place = 0; place < arguments.size(); ++place) lateFacts_.given.emplace(name, std::to_string(place));
  for (const auto& [keyword, value] : call.keywords) {
    lateFacts_.given.emplace(name, keyword);
    arguments.push_back(value);
  }
  for (const Value& value : arguments) {
    if (const auto* function = std::get_if<Function*>(&value)) {
      (*function)->mayGetAnything |= !maps;
      (*function)->getsRecords |= maps;
      // It may run now, or at any later time.
      if (!std::exchange((*function)->escaped, true)) executeUncalled(**function);
    } else if (!harmless && !maps) {
      escape(value, {"", call.function.line, "it is given to a function that may change it"});
    }
    if (const auto* dict = std::get_if<Dict*>(&value)) (*dict)->inUse |= parsesRecords(call.function);
    if (const auto* list = std::get_if<List*>(&value)) (*list)->inUse |= name.ends_with("Feature");
  }
}

void StaticEvaluator::executeUncalled(Function& function) {
  const std::size_t before = conditionals_.size();
  beginConditional({"", function.line, "it is changed by a function whose calls cannot be seen"});
  const std::size_t outer = std::exchange(uncalledSince_, clock_);
  apply(function, nullptr);
  uncalledSince_ = outer;
  conditionals_.resize(before);
}

bool StaticEvaluator::mayBeGiven(const Function& function, std::size_t place, const std::string& keyword) const {
  if (function.mayGetAnything || function.name == "__call__") return true;
  if (function.className.empty()) return false;
  // Method calls are not resolved, so any call of that name may be one.
  const std::string& name = function.name == "__init__" ? function.className : function.name;
  return lateFacts_.escapedNames.contains(name) || lateFacts_.given.contains({name, keyword}) ||
         lateFacts_.given.contains({name, std::to_string(place)});
}

void StaticEvaluator::forget(const Statement& unreadable, Scope& scope) {
  const Unknown cause{"", unreadable.line, "it may be changed by a statement that is not followed"};
  for (const Expression& token : unreadable.parts) {
    if (token.kind != Expression::Kind::Name) continue;
    const Value old = named(token, scope);
    escape(old, cause);
    const bool constant = token.text == "None" || token.text == "True" || token.text == "False";
    if (!constant && !std::holds_alternative<Unknown>(old)) scope.names[token.text] = cause;
  }
}

}  // namespace rs::python
