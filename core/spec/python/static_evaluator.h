// Evaluates the constants, dicts and library calls in Python source statically. Nothing is imported or run: whatever
// comes from outside, or cannot be evaluated for certain, is `Unknown`. One thread at a time.
#pragma once

#include <deque>
#include <set>

#include "core/spec/python/hazards.h"

namespace rs::python {

struct Scope {
  std::map<std::string, Value, std::less<>> names;
  Scope* outer = nullptr;
  /// As in `List`.
  std::size_t createdAt = 0;
  /// Of a class's body.
  std::string className;
};

struct Function {
  std::span<const Expression> parameters;
  /// A lambda has a result in place of a body.
  std::span<const Statement> body;
  const Expression* result = nullptr;
  Scope* scope = nullptr;
  std::string name;
  std::string className;
  int line = 0;
  /// One for each parameter, as they were when it was defined.
  std::vector<std::optional<Value>> defaults;
  bool called = false;
  /// Whether unseen code holds it; may pass it any arguments; passes it the elements of a dataset.
  bool escaped = false;
  bool mayGetAnything = false;
  bool getsRecords = false;
};

class StaticEvaluator {
 public:
  /// Counts expressions evaluated and items made.
  static constexpr std::size_t kMaxSteps = 2'000'000;

  /// Evaluates the module, then each function that it did not call. The statements must outlive this.
  explicit StaticEvaluator(std::span<const Statement> module);
  StaticEvaluator(const StaticEvaluator&) = delete;
  StaticEvaluator& operator=(const StaticEvaluator&) = delete;
  ~StaticEvaluator() = default;

  [[nodiscard]] bool ranOutOfSteps() const { return steps_ > kMaxSteps; }
  /// What may change any name, so that nothing is known.
  [[nodiscard]] const std::optional<Unknown>& obstacle() const { return hazards_.anyName; }
  /// In the order in which they were met.
  [[nodiscard]] const std::deque<Dict>& dicts() const { return dicts_; }
  [[nodiscard]] const std::deque<Call>& calls() const { return calls_; }

 private:
  /// A branch, loop or call that may or may not run.
  struct Conditional {
    Unknown cause;
    std::size_t since = 0;
  };
  struct Attribute {
    Unknown owner;
    Value value;
  };
  /// Facts that affect code evaluated before they were found. The module is evaluated again with them.
  struct LateFacts {
    /// The lines that make lists and dicts which a function changes at an unknown time.
    std::map<int, Unknown> changedLines;
    /// Attributes, methods and classes that escape to unseen code.
    std::map<std::string, Unknown, std::less<>> escapedNames;
    /// The names of calls that are not evaluated, each with the keyword or the position of an argument.
    std::set<std::pair<std::string, std::string>> given;
    /// The lines of the functions that may get any arguments.
    std::set<int> openFunctions;

    [[nodiscard]] std::size_t size() const {
      return changedLines.size() + escapedNames.size() + given.size() + openFunctions.size();
    }
  };

  void executeModule(std::span<const Statement> module);
  /// Returns the value of a `return` among them.
  std::optional<Value> execute(std::span<const Statement> block, Scope& scope);
  std::optional<Value> executeBranch(const Statement& branch, Scope& scope, Value& taken);
  std::optional<Value> executeLoop(const Statement& loop, Scope& scope);
  void executeUnknownLoop(const Statement& loop, Scope& scope, const Unknown& cause);
  void executeClass(const Statement& definition, Scope& scope);
  void executeImport(const Statement& import, Scope& scope);
  Function* define(Function function, Scope& scope);
  void executeConditionally(std::span<const Statement> block, Scope& scope, const Unknown& cause);
  void assign(const Expression& target, const Value& value, Scope& scope);
  void bind(const std::string& name, const Value& value, Scope& scope);
  void setAttribute(const Unknown& owner, const std::string& name, const Value& value, bool certain);
  /// With no call, its arguments are unknown.
  Value apply(Function& function, const Call* call);

  void beginConditional(Unknown cause);
  /// Whether we are in a conditional block that began after the time `createdAt`.
  [[nodiscard]] bool isConditionalSince(std::size_t createdAt) const;
  Unknown oneOf(Unknown cause, std::vector<Value> candidates);
  void invalidate(List& list, const Unknown& cause);
  void invalidate(Dict& dict, const Unknown& cause);
  /// Invalidates everything that can be changed through the value.
  void escape(const Value& start, const Unknown& cause);
  /// The same for the arguments of a function that the source does not define.
  void escapeArguments(const Call& call);
  void executeUncalled(Function& function);
  [[nodiscard]] bool mayBeGiven(const Function& function, std::size_t place, const std::string& keyword) const;
  void forget(const Statement& unreadable, Scope& scope);

  Value valueOf(const Expression& expression, Scope& scope);
  Value evaluated(const Expression& expression, Scope& scope);
  Value evaluateConditionally(const Expression& expression, Scope& scope, const Unknown& cause);
  Value attributeOf(const Expression& expression, Scope& scope);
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
  /// Charges the steps of copying these.
  bool spendOn(std::span<const Value> values);
  /// The unknown that keeps us from knowing something of `value`.
  [[nodiscard]] Unknown causeIn(const Value& value) const;

  std::deque<Scope> scopes_;
  std::deque<List> lists_;
  std::deque<Dict> dicts_;
  std::deque<Call> calls_;
  std::deque<Function> functions_;
  Hazards hazards_;
  LateFacts lateFacts_;
  /// The open conditional blocks, and how many have begun.
  std::vector<Conditional> conditionals_;
  std::size_t clock_ = 0;
  /// When evaluation of the present uncalled function began; 0 if there is none.
  std::size_t uncalledSince_ = 0;
  /// What decides whether the present function has returned already.
  std::optional<Unknown> mayHaveReturned_;
  /// Those that just one line assigns, such as `self.size`, by their last name.
  std::map<std::string, Attribute, std::less<>> attributes_;
  std::size_t steps_ = 0;
  int depth_ = 0;
  int line_ = 0;
};

}  // namespace rs::python
