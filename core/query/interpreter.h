// Evaluates expressions on one record after another, decoding only the keys that they name. Belongs to one thread; make
// one for each piece of a scan.
#pragma once

#include <deque>

#include "core/example/key_decoder.h"
#include "core/example/value_place.h"
#include "core/media/infer/value_form.h"
#include "core/query/columns.h"
#include "core/query/expression.h"

namespace rs {

/// What the records so far held under a key.
struct KeyUsage {
  bool present = false;
  bool numbers = false;
  bool strings = false;

  void merge(const KeyUsage& other) {
    *this = {present || other.present, numbers || other.numbers, strings || other.strings};
  }
};

class Interpreter {
 public:
  /// All must outlive the interpreter. A column that is not among `columns` has no value in any record.
  Interpreter(std::span<const Expression> expressions, const Dataset& dataset, const Readings& readings,
              const ComputedColumns& columns);

  /// Its payload must stay until the next is given.
  void moveTo(const Record& record);
  /// Of a test. A record that is no Example matches none that names a key.
  bool matches(std::size_t expression = 0);
  /// Text is valid until the next record. A test gives one value, however long its lists.
  Values valuesOf(std::size_t expression = 0);
  /// The same, where a test gives a value for each place in its lists.
  Values eachValueOf(std::size_t expression) { return evaluate(*bindings_[expression].root, bindings_[expression]); }
  /// Whether the last of those calls lacked a value for another cause than an absent key, such as a division by zero.
  [[nodiscard]] bool failed() const { return faulted_ && lacked_; }
  /// After a match: the first step or value that meets one of the tests by itself.
  ValuePlace placeOfMatch(std::size_t expression);
  /// Reads every key of the first expression, whether or not its value depends on them.
  void readKeys();
  /// `key` is a place among the first expression's keys.
  [[nodiscard]] KeyUsage usageOf(std::size_t key) const;

 private:
  struct Binding;
  struct BoundColumn {
    const ComputedColumn* column = nullptr;
    /// Of one with a definition.
    const Binding* binding = nullptr;
  };
  /// What an expression's keys and columns stand for.
  struct Binding {
    const ExpressionNode* root = nullptr;
    std::vector<std::uint32_t> numberOfKey;
    std::vector<BoundColumn> columns;
  };
  struct KeyState {
    std::optional<FormReader> forms;
    bool heldArray = false;
  };

  Binding bind(const Expression& expression, std::span<const ComputedColumn> columns);

  bool holds(const ExpressionNode& node, const Binding& binding);
  bool passes(const ExpressionNode& test, const Binding& binding);
  bool passesInGeneral(const ExpressionNode& test, const Binding& binding);
  bool anyIsTrue(const Values& truths);

  Values ofRecord(const ExpressionNode& node, const Binding& binding);
  Values evaluate(const ExpressionNode& node, const Binding& binding);
  Values evaluateTest(const ExpressionNode& test, const Binding& binding);
  Values evaluateChain(const ExpressionNode& chain, const Binding& binding);
  Values evaluateCall(const ExpressionNode& call, const Binding& binding);
  Values reduce(const ExpressionNode& call, const Binding& binding);
  Values columnValues(const BoundColumn& bound);
  Values keyValues(const ExpressionNode& node, const Binding& binding);
  void addMeasured(Values& values, const ExpressionNode& node, KeyState& state, const Feature& feature);
  bool addArrays(Values& values, const ExpressionNode& node, const Feature& feature);
  void addForms(Values& values, const ExpressionNode& node, KeyState& state, const Feature& feature);
  /// Calls `use` with the values at each place of the lists.
  template <class Use, class... Lists>
  Values zipped(Use use, const Lists&... lists);
  /// Notes it if a result has no value though its operands have.
  Scalar checked(Scalar result, const Scalar& left, const Scalar& right = true);

  const Dataset& dataset_;
  const Readings& readings_;
  /// Whether an expression asks what bytes are, which their sibling features may tell.
  bool needsWhole_ = false;
  std::vector<Binding> bindings_;
  std::map<const ComputedColumn*, Binding> definitions_;
  KeyDecoder decoder_;
  /// By the number of the key.
  std::vector<KeyState> keys_;

  RecordFacts facts_;
  /// What this record's values refer to.
  std::deque<std::string> texts_;
  std::map<const Binding*, std::pair<Values, bool>> defined_;
  bool faulted_ = false;
  bool lacked_ = false;
  /// Whether a test holds only because what it negates has no value.
  bool doubted_ = false;
  /// If set, it gets the numbers of arrays, which may be too many for a list.
  std::function<void(const Scalar&)> arraySink_;
};

}  // namespace rs
