#include "core/query/type_check.h"

#include "core/base/text.h"
#include "core/query/expression_tree.h"
#include "core/query/unknown_names.h"

namespace rs {
namespace {

ExpressionError placedAt(ExpressionError error, const ExpressionNode& node) {
  error.begin = node.begin;
  error.end = node.end;
  return error;
}

std::optional<ExpressionError> typeSlipIn(const ExpressionNode& node, const std::string& name, const KeyUsage& held) {
  if (node.measure != Measure::Value || node.wanted == ValueType::Unknown || held.numbers == held.strings ||
      held.strings == (node.wanted == ValueType::Text))
    return std::nullopt;
  const char* const advice =
      node.kind == ExpressionNode::Kind::Test
          ? (held.strings ? "; compare it with a string in quotes" : "; compare it with a number, with no quotes")
          : (held.strings ? ", and a number is needed here" : ", and a string is needed here");
  return placedAt({quoteName(name) + (held.strings ? " holds strings" : " holds numbers") + advice}, node);
}

/// Also between two keys that are compared with each other.
std::optional<ExpressionError> firstTypeSlip(const ExpressionNode& node, const Expression& expression,
                                             std::span<const KeyUsage> seen) {
  const auto isStored = [](const ExpressionNode& each) {
    return each.namesKey() && !each.computed && each.measure == Measure::Value;
  };
  if (isStored(node)) return typeSlipIn(node, expression.keys()[node.key], seen[node.key]);
  if (node.kind == ExpressionNode::Kind::Compare && isStored(node.parts[0]) && isStored(node.parts[1])) {
    const KeyUsage& left = seen[node.parts[0].key];
    ExpressionNode right = node.parts[1];
    if (left.numbers != left.strings) right.wanted = left.strings ? ValueType::Text : ValueType::Number;
    if (auto slip = typeSlipIn(right, expression.keys()[right.key], seen[right.key])) return slip;
  }
  for (const ExpressionNode& part : node.parts) {
    if (auto slip = firstTypeSlip(part, expression, seen)) return slip;
  }
  return std::nullopt;
}

bool isBorneOut(const Expression& expression, std::span<const KeyUsage> seen) {
  return std::ranges::all_of(seen, &KeyUsage::present) && !firstTypeSlip(expression.root(), expression, seen);
}

Status seeKeys(const Dataset& dataset, const Expression& expression, const QueryOptions& options,
               std::vector<KeyUsage>& seen) {
  std::stop_source enough;
  const std::stop_callback passOn(options.scan.stop, [&] { enough.request_stop(); });
  const auto work = [&, before = seen](Piece& piece) -> Delivery {
    Interpreter interpreter({&expression, 1}, dataset, options.readings, options.columns);
    std::vector<KeyUsage> usages = before;
    bool done = false;
    piece.forEach([&](const Record& record) {
      if (done) return;
      interpreter.moveTo(record);
      interpreter.readKeys();
      for (std::size_t key = 0; key < usages.size(); ++key) usages[key].merge(interpreter.usageOf(key));
      done = isBorneOut(expression, usages);
    });
    return [&, usages] {
      for (std::size_t key = 0; key < usages.size(); ++key) seen[key].merge(usages[key]);
      if (isBorneOut(expression, seen)) enough.request_stop();
    };
  };
  // The first records nearly always do, and may be all that has been fetched.
  const Range first{0, std::min<std::uint64_t>(dataset.recordCount(), kPayloadSample)};
  return scan(dataset, RecordSet(first), work, {enough.get_token()}).and_then([&] {
    return enough.stop_requested()
               ? Status()
               : scan(dataset, RecordSet({first.end, dataset.recordCount()}), work, {enough.get_token()});
  });
}

ExpressionError withLikelyMeaning(ExpressionError error, const ExpressionNode& node, const std::string& key) {
  if (node.mayBeText && error.replacement.empty())
    return {fmt::format("no record has the key {}; for the text, write {}", quoteName(key), filterString(key)), 0, 0,
            filterString(key)};
  if (key.find('-') != std::string::npos || (error.replacement.empty() && key.find('/') != std::string::npos))
    error.message += error.message.ends_with('?') ? " To compute, put spaces around - and /"
                                                  : ". To compute, put spaces around - and /";
  return error;
}

bool firstRecordsHave(const Dataset& dataset, absl::FunctionRef<bool(const Example&)> has) {
  return std::ranges::any_of(firstPayloads(dataset, 8, 1 << 20),
                             [&](const std::string& payload) { return has(Example(payload)); });
}

}  // namespace

bool needsReadings(const Dataset& dataset, const Expression& expression) {
  bool needs = expression.needsReadings();
  expression.root().forEachKey([&](const ExpressionNode& node) {
    if (needs || node.computed || node.wanted != ValueType::Number) return;
    needs = !firstRecordsHave(dataset, [&, &key = expression.keys()[node.key]](const Example& example) {
      const FeatureList* list = example.findList(key);
      const Feature* feature = list != nullptr && !list->steps.empty() ? list->steps.data() : example.find(key);
      return feature != nullptr && (feature->type == FeatureType::Float || feature->type == FeatureType::Int64);
    });
  });
  return needs;
}

ExpressionResult<void> checkColumns(const Expression& expression, const ComputedColumns& columns) {
  std::optional<ExpressionError> slip;
  expression.root().forEachKey([&](const ExpressionNode& node) {
    if (slip || !node.computed) return;
    const std::string& name = expression.columns()[node.key];
    if (const auto unknown = unknownColumn(columns, name)) {
      slip = placedAt(*unknown, node);
    } else if (const ComputedColumn& column = *findColumn(columns, name); !column.definition) {
      slip = typeSlipIn(node, "@" + name, {true, !column.holdsText, column.holdsText});
    }
  });
  if (slip) return tl::unexpected(*slip);
  return {};
}

ExpressionResult<void> checkExpression(const Dataset& dataset, const Expression& expression,
                                       const QueryOptions& options, std::vector<KeyUsage> seen, bool sawAll) {
  if (auto known = checkColumns(expression, options.columns); !known) return known;
  const ExpressionNode* decoded = nullptr;
  expression.root().forEachKey(
      [&](const ExpressionNode& node) { decoded = node.measure == Measure::Text ? &node : decoded; });
  if (decoded != nullptr && !options.readings.vocabulary())
    return tl::unexpected(
        ExpressionError{"text() needs a vocabulary: give --vocab FILE, or choose File > Open a vocabulary",
                        decoded->begin, decoded->end});
  seen.resize(expression.keys().size());
  if (dataset.recordCount() == 0 || isBorneOut(expression, seen)) return {};
  if (const Status read = sawAll ? Status() : seeKeys(dataset, expression, options, seen); !read)
    return tl::unexpected(ExpressionError{read.error().message});
  std::optional<ExpressionError> slip;
  expression.root().forEachKey([&](const ExpressionNode& node) {
    if (slip || node.computed || seen[node.key].present) return;
    const std::string& key = expression.keys()[node.key];
    if (const auto unknown = unknownKey(dataset, key, options.scan.stop))
      slip = placedAt(withLikelyMeaning(*unknown, node, key), node);
  });
  if (!slip) slip = firstTypeSlip(expression.root(), expression, seen);
  if (slip && !options.scan.stop.stop_requested()) return tl::unexpected(*slip);
  return {};
}

Result<Expression> resolveExpression(const Dataset& dataset, std::string_view text, const QueryOptions& options) {
  if (firstRecordsHave(dataset, [&](const Example& example) {
        return example.find(text) != nullptr || example.findList(text) != nullptr;
      }))
    return Expression::ofKey(text);
  const auto parsed = Expression::parse(text).and_then([&](const Expression& expression) {
    return checkExpression(dataset, expression, options).map([&] { return expression; });
  });
  if (parsed) return *parsed;
  if (filterKey(text) != text && !unknownKey(dataset, text, options.scan.stop)) return Expression::ofKey(text);
  return tl::unexpected(parsed.error().pointingInto(text));
}

Result<Expression> checkedAsNumber(const Dataset& dataset, const Expression& expression, const QueryOptions& options) {
  return Expression::parseNumber(expression.text())
      .and_then([&](const Expression& number) {
        return checkExpression(dataset, number, options).map([&] { return number; });
      })
      .map_error([&](const ExpressionError& error) { return error.pointingInto(expression.text()); });
}

std::string noValueText(std::uint64_t records, std::string_view what) {
  return fmt::format(
      "{} no value for {}, because of a division by zero, an overflow, an index past the end, lists of "
      "unequal length, or a value that is of another type or too large",
      counted(records, "record has", "records have"), what);
}

}  // namespace rs
