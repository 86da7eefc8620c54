// Works out the constants, dicts and library calls in Python source by following its statements on paper. Nothing is
// imported or run: whatever comes from outside stays `Unknown`. One thread at a time.
#pragma once

#include "core/python/value.h"

namespace rs::python {

struct Scope {
  std::map<std::string, Value, std::less<>> names;
  const Scope* outer = nullptr;
  std::size_t doubts = 0;
};

struct Function {
  std::span<const Expression> parameters;
  /// A lambda has a result in place of a body.
  std::span<const Statement> body;
  const Expression* result = nullptr;
  Scope* scope = nullptr;
  bool called = false;
};

class Deduction {
 public:
  /// Expressions worked out, and items made.
  static constexpr std::size_t kMostSteps = 2'000'000;

  /// Follows the module, then each function that it did not call. The statements must outlive this.
  explicit Deduction(std::span<const Statement> module);
  Deduction(const Deduction&) = delete;
  Deduction& operator=(const Deduction&) = delete;
  ~Deduction() = default;

  [[nodiscard]] bool ranOutOfSteps() const { return steps_ > kMostSteps; }
  /// In the order in which they were met.
  [[nodiscard]] const std::deque<Dict>& dicts() const { return dicts_; }
  [[nodiscard]] const std::deque<Call>& calls() const { return calls_; }

 private:
  /// Gives what a `return` among them gave.
  std::optional<Value> follow(std::span<const Statement> block, Scope& scope);
  std::optional<Value> followBranch(const Statement& branch, Scope& scope, Value& taken);
  std::optional<Value> followLoop(const Statement& loop, Scope& scope);
  void followInDoubt(std::span<const Statement> block, Scope& scope, const Unknown& cause);
  void assign(const Expression& target, const Value& value, Scope& scope);
  void bind(const std::string& name, const Value& value, Scope& scope);
  Value apply(Function& function, const Call& call);

  Value valueOf(const Expression& expression, Scope& scope);
  Value named(const Expression& expression, Scope& scope);
  Value joined(const Expression& pieces, Scope& scope);
  Value operated(const Expression& operation, Scope& scope);
  Value indexed(const Expression& index, Scope& scope);
  Value called(const Expression& expression, Scope& scope);
  void addItem(const Value& holder, const Expression& item, Scope& scope);
  void comprehend(const Value& holder, const Expression& whole, std::size_t clause, Scope& scope);

  std::optional<Value> builtIn(const Call& call);
  std::optional<Value> methodOf(const Value& owner, std::string_view name, const Call& call);
  std::optional<Value> listMethod(List& list, std::string_view name, const Value& first);
  std::optional<Value> dictMethod(Dict& dict, std::string_view name, const Call& call);
  std::optional<Value> combined(std::string_view operation, const Value& left, const Value& right);
  /// Nothing if they are not all known.
  std::optional<std::vector<Value>> itemsOf(const Value& value);
  List* newList(std::vector<Value> items = {});
  Dict* newDict(int line);
  void put(Dict& dict, const Value& key, const Value& value);
  void merge(Dict& dict, const Value& more);
  void extend(List& list, const Value& more);
  bool spend(std::size_t steps);
  /// For a copy of these.
  bool spendOn(std::span<const Value> values);
  /// The unknown that keeps us from knowing something of `value`.
  [[nodiscard]] Unknown causeIn(const Value& value) const;

  std::deque<Scope> scopes_;
  std::deque<List> lists_;
  std::deque<Dict> dicts_;
  std::deque<Call> calls_;
  std::deque<Function> functions_;
  /// What each open branch or loop of unknown course depends on.
  std::vector<Unknown> doubts_;
  /// What decides whether the present function has returned already.
  std::optional<Unknown> mayHaveReturned_;
  /// Attributes that were assigned to, such as `self.size`, whichever function did that.
  Scope attributes_;
  std::size_t steps_ = 0;
  int depth_ = 0;
  int line_ = 0;
};

}  // namespace rs::python
