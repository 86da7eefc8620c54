// Operators and functions, applied value by value.
#include <cmath>

#include "core/query/conditions.h"
#include "core/query/interpreter.h"

namespace rs {
namespace {

bool isNanScalar(const Scalar& value) {
  return std::isnan(numberOf(value).value_or(0));
}

bool isBelow(const Scalar& one, const Scalar& other) {
  return compareScalars(one, other) == std::partial_ordering::less;
}

/// `decisive` is true for `or`, and false for `and`.
Scalar joinTruths(bool decisive, const Scalar& one, const Scalar& other) {
  if (one == Scalar(decisive) || other == Scalar(decisive)) return decisive;
  return hasValue(one) && hasValue(other) ? Scalar(!decisive) : Scalar();
}

/// Beside a stored float, a literal is one too.
Scalar asComparedWith(const Scalar& value, const ExpressionNode& node, const Scalar& other) {
  const auto number = node.kind == ExpressionNode::Kind::Literal ? numberOf(value) : std::nullopt;
  return number && std::holds_alternative<float>(other) ? static_cast<float>(*number) : value;
}

Scalar related(Relation relation, const Scalar& one, const Scalar& other) {
  const auto order = compareScalars(one, other);
  if (!order) return {};
  if (*order == std::partial_ordering::unordered) return relation == Relation::NotIn;
  return isRelated(relation, std::is_lt(*order) ? -1 : std::is_gt(*order) ? 1 : 0, 0);
}

Scalar applyToOne(Function function, const Scalar& value) {
  const auto number = numberOf(value);
  if (!number) return {};
  if (function == Function::Abs) {
    if (const auto* real = std::get_if<float>(&value)) return std::abs(*real);
    return *number < 0 ? arithmetic('-', std::int64_t{0}, value) : value;
  }
  // Halves go to the even number, as in Python and TensorFlow.
  const long double whole = function == Function::Floor ? std::floor(*number) : std::nearbyint(*number);
  return whole >= INT64_MIN && whole <= INT64_MAX ? static_cast<std::int64_t>(whole) : Scalar();
}

Scalar clipped(const Scalar& value, const Scalar& low, const Scalar& high) {
  if (!numberOf(value) || !numberOf(low) || !numberOf(high) || isBelow(high, low)) return {};
  return isBelow(value, low) ? low : isBelow(high, value) ? high : value;
}

/// Takes the values of a list one by one.
class Reduction {
 public:
  explicit Reduction(Function function) : function_(function) {
    if (function == Function::Any || function == Function::All) kept_ = function == Function::All;
  }

  void add(const Scalar& value) {
    if (function_ == Function::Any || function_ == Function::All) {
      kept_ = joinTruths(function_ == Function::Any, kept_, value);
    } else if (function_ == Function::Min || function_ == Function::Max) {
      if (count_ == 0 || isNanScalar(value) ||
          (function_ == Function::Min ? isBelow(value, kept_) : isBelow(kept_, value)))
        kept_ = value;
    } else if (const auto whole = wholeOf(value)) {
      wholeSum_ += *whole;
    } else {
      realSum_ += numberOf(value).value_or(0);
      hasFractions_ = true;
    }
    ++count_;
    lacksValue_ = lacksValue_ || !hasValue(value);
    hasText_ = hasText_ || std::holds_alternative<Bytes>(value);
  }

  /// Nothing after a fault, which is more than having no value.
  [[nodiscard]] std::optional<Scalar> result() const {
    if (function_ == Function::Any || function_ == Function::All) return kept_;
    if (lacksValue_) return Scalar();
    if (hasText_) return std::nullopt;
    if (function_ == Function::Min || function_ == Function::Max) return kept_;
    const long double total = realSum_ + static_cast<long double>(wholeSum_);
    if (function_ == Function::Mean)
      return count_ == 0 ? Scalar() : static_cast<double>(total / static_cast<long double>(count_));
    if (hasFractions_) return static_cast<double>(total);
    return wholeSum_ >= INT64_MIN && wholeSum_ <= INT64_MAX
               ? std::optional<Scalar>(static_cast<std::int64_t>(wholeSum_))
               : std::nullopt;
  }

 private:
  /// Wide enough that only the result can overflow.
  __int128 wholeSum_ = 0;
  long double realSum_ = 0;
  Scalar kept_;
  std::uint64_t count_ = 0;
  Function function_;
  bool hasFractions_ = false;
  bool lacksValue_ = false;
  bool hasText_ = false;
};

}  // namespace

template <class Use, class... Lists>
Values Interpreter::zipped(Use use, const Lists&... lists) {
  if (((lists.size() == 1) && ...)) return {use(lists[0]...)};
  std::size_t length = 1;
  ((length = lists.size() == 1 ? length : lists.size()), ...);
  if (((lists.size() != 1 && lists.size() != length) || ...)) {
    faulted_ = true;
    return {Scalar()};
  }
  Values results(length);
  for (std::size_t place = 0; place < length; ++place) results[place] = use(lists[lists.size() == 1 ? 0 : place]...);
  return results;
}

Scalar Interpreter::checked(Scalar result, const Scalar& left, const Scalar& right) {
  faulted_ = faulted_ || (!hasValue(result) && hasValue(left) && hasValue(right));
  return result;
}

Values Interpreter::evaluate(const ExpressionNode& node, const Binding& binding) {
  using enum ExpressionNode::Kind;
  switch (node.kind) {
    case Key: return keyValues(node, binding);
    case Literal: return {hasValue(node.constant) ? node.constant : Bytes(node.conditions[0].strings[0])};
    case Test: return evaluateTest(node, binding);
    case Compare: return evaluateChain(node, binding);
    case Call: return evaluateCall(node, binding);
    case Not:
      return zipped([](const Scalar& truth) { return hasValue(truth) ? Scalar(truth != Scalar(true)) : truth; },
                    evaluate(node.parts[0], binding));
    default: break;
  }
  Values result = evaluate(node.parts[0], binding);
  for (std::size_t place = 1; place < node.parts.size(); ++place) {
    const auto combine = [&](const Scalar& left, const Scalar& right) {
      if (node.kind != Arithmetic) return joinTruths(node.kind == Any, left, right);
      return checked(arithmetic(node.signs[place - 1], left, right), left, right);
    };
    const Values more = evaluate(node.parts[place], binding);
    if (result.size() == 1 && more.size() == 1) {
      result[0] = combine(result[0], more[0]);
    } else {
      result = zipped(combine, result, more);
    }
  }
  return result;
}

Values Interpreter::evaluateTest(const ExpressionNode& test, const Binding& binding) {
  Values values = test.parts.empty() ? keyValues(test, binding) : evaluate(test.parts[0], binding);
  for (Scalar& value : values) value = scalarMeets(test, value);
  return values;
}

Values Interpreter::evaluateChain(const ExpressionNode& chain, const Binding& binding) {
  Values result{true};
  Values left = evaluate(chain.parts[0], binding);
  for (std::size_t link = 0; link < chain.conditions.size(); ++link) {
    Values right = evaluate(chain.parts[link + 1], binding);
    const auto compare = [&](const Scalar& before, const Scalar& one, const Scalar& other) {
      const Scalar truth = related(chain.conditions[link].relation, asComparedWith(one, chain.parts[link], other),
                                   asComparedWith(other, chain.parts[link + 1], one));
      return joinTruths(false, before, checked(truth, one, other));
    };
    result = zipped(compare, result, left, right);
    left = std::move(right);
  }
  return result;
}

Values Interpreter::evaluateCall(const ExpressionNode& call, const Binding& binding) {
  if (call.function == Function::Missing)
    return zipped([](const Scalar& value) -> Scalar { return !hasValue(value); }, ofRecord(call.parts[0], binding));
  if (call.function >= Function::Sum && call.function <= Function::All) return reduce(call, binding);
  const auto argument = [&](std::size_t place) { return evaluate(call.parts[place], binding); };
  const Values first = argument(0);
  switch (call.function) {
    case Function::Abs:
    case Function::Floor:
    case Function::Round:
      return zipped([&](const Scalar& value) { return checked(applyToOne(call.function, value), value); }, first);
    case Function::Bin:
      return zipped(
          [&](const Scalar& value, const Scalar& width) { return checked(binOf(value, width), value, width); }, first,
          argument(1));
    case Function::Clip:
      return zipped([&](const Scalar& value, const Scalar& low,
                        const Scalar& high) { return checked(clipped(value, low, high), value); },
                    first, argument(1), argument(2));
    case Function::If: {
      const Values yes = argument(1);
      const Values no = argument(2);
      // One test may choose between lists that do not combine, such as an empty one and a default.
      if (first.size() == 1 && hasValue(first[0]) && (yes.empty() || no.empty() || (yes.size() > 1 && no.size() > 1)))
        return first[0] == Scalar(true) ? yes : no;
      const auto choose = [](const Scalar& truth, const Scalar& one, const Scalar& other) {
        return !hasValue(truth) ? truth : truth == Scalar(true) ? one : other;
      };
      return zipped(choose, first, yes, no);
    }
    case Function::Index: {
      const auto pick = [&](const Scalar& index) -> Scalar {
        const std::int64_t size = std::ssize(first);
        const std::int64_t place = wholeOf(index).value_or(size);
        if (place >= -size && place < size) return first[place < 0 ? place + size : place];
        return checked({}, index, size == 1 ? first[0] : true);
      };
      return zipped(pick, argument(1));
    }
    default: return {};
  }
}

Values Interpreter::reduce(const ExpressionNode& call, const Binding& binding) {
  Reduction reduction(call.function);
  const ExpressionNode& list = call.parts[0];
  if (list.kind == ExpressionNode::Kind::Key && !list.computed)
    arraySink_ = [&](const Scalar& value) { reduction.add(value); };
  for (const Scalar& value : evaluate(list, binding)) reduction.add(value);
  arraySink_ = nullptr;
  const auto result = reduction.result();
  faulted_ = faulted_ || !result;
  return {result.value_or(Scalar())};
}

}  // namespace rs
