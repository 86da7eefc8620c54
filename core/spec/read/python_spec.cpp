// Which of the dicts in some Python is the spec.
#include <algorithm>
#include <set>

#include "core/base/text.h"
#include "core/spec/python/static_evaluator.h"
#include "core/spec/read/python_features.h"
#include "core/spec/read/spec_reader.h"

namespace rs {
namespace {

/// Dicts that are parsed together.
struct SpecUse {
  ParseSpec::Op op = ParseSpec::Op::Unsaid;
  const python::Dict* features = nullptr;
  const python::Dict* lists = nullptr;
  bool batched = false;

  [[nodiscard]] int line() const { return (features != nullptr ? features : lists)->line; }
};

bool holdsFeatures(const python::Dict& dict) {
  return std::ranges::any_of(dict.entries, [](const auto& entry) { return isFeatureCall(entry.second); });
}

const python::Dict* dictIn(const python::Value* value) {
  const auto* dict = std::get_if<python::Dict*>(value);
  return dict != nullptr ? *dict : nullptr;
}

/// The calls that parse, where their dicts are known. `blocker` gets what keeps any other from being known.
std::vector<SpecUse> parsingCalls(const python::StaticEvaluator& evaluator, std::optional<python::Unknown>& blocker) {
  std::vector<SpecUse> uses;
  for (const python::Call& call : evaluator.calls()) {
    const std::string_view name = python::lastName(call.function);
    std::array<const python::Value*, 2> given{};
    const bool sequence = name == "parse_single_sequence_example" || name == "parse_sequence_example";
    if (sequence) given = {call.argument(1, "context_features"), call.argument(2, "sequence_features")};
    if (name == "parse_example" || name == "parse_single_example") given[0] = call.argument(1, "features");
    if (name == "parse_example_dataset") given[0] = call.argument(0, "features");
    if (name == "make_batched_features_dataset") given[0] = call.argument(2, "features");
    bool known = true;
    for (const python::Value* value : given) {
      if (const auto unknown = value != nullptr ? python::unknownIn(*value) : std::nullopt) {
        if (!blocker || blocker->isParameter) blocker = unknown;
        known = false;
      }
    }
    if (known && (dictIn(given[0]) != nullptr || dictIn(given[1]) != nullptr))
      uses.push_back({sequence ? ParseSpec::Op::SequenceExample : ParseSpec::Op::Example, dictIn(given[0]),
                      dictIn(given[1]), !name.starts_with("parse_single")});
  }
  return uses;
}

std::vector<SpecUse> bareDicts(const python::StaticEvaluator& evaluator) {
  std::vector<SpecUse> uses;
  for (const python::Dict& dict : evaluator.dicts()) {
    if (!dict.merged && holdsFeatures(dict)) uses.push_back({.features = &dict});
  }
  for (std::size_t context = 0; uses.size() == 2 && context < 2; ++context) {
    if (mentions(uses[context].features->name, {"context", "ctx"}) ||
        mentions(uses[1 - context].features->name, {"seq", "list"}))
      return {{ParseSpec::Op::SequenceExample, uses[context].features, uses[1 - context].features}};
  }
  return uses;
}

Result<ParseSpec> specOfUse(const SpecUse& use) {
  ParseSpec spec{.op = use.op, .batched = use.batched};
  for (const python::Dict* dict : {use.features, use.lists}) {
    if (dict == nullptr) continue;
    if (dict->unsure) return cannotKnow("which features the spec has", *dict->unsure);
    for (const auto& [key, value] : dict->entries) {
      if (const Status added = addFeaturesOfCall(key, value, dict == use.lists, spec); !added) return fail(added);
    }
  }
  refuseSharedKeys(spec);
  return spec;
}

bool mayRejectRecords(const python::Call& call) {
  const std::string_view name = python::lastName(call.function);
  if (python::parsesRecords(call.function)) return false;
  // A function's arguments may come from a record by a path that we do not see.
  const bool risky = isOneOf(name, {"parse_tensor", "ensure_shape", "to_number", "string_to_number", "check_numerics",
                                    "py_function", "numpy_function", "py_func", "read_file", "Assert"});
  if (name.starts_with("decode_") || name.starts_with("assert_") || risky) return true;
  // clang-format off
  const bool harmless = isOneOf(name, {"cast", "to_float", "to_int32", "to_int64", "identity", "to_dense",
      "sparse_tensor_to_dense", "shape", "size", "to_tensor", "expand_dims", "one_hot", "divide", "convert_image_dtype",
      "print", "numpy", "items", "keys", "values", "get", "pop", "update", "copy", "append", "apply", "map", "shuffle",
      "repeat", "take", "cache", "prefetch", "format", "isinstance", "TFRecordDataset"});
  // clang-format on
  return call.fromRecord && !harmless;
}

/// Whether it is a subscript by a key that the spec has.
bool takesParsedKey(const python::Call& call, const SpecUse& use) {
  const auto* key = call.function.name.starts_with('[') ? std::get_if<std::string>(call.argument(0, "")) : nullptr;
  return key != nullptr && std::ranges::any_of(std::array{use.features, use.lists}, [&](const python::Dict* dict) {
           return dict != nullptr && dict->find(*key) != nullptr;
         });
}

/// One part for each function, with the first line that calls it.
void addStepsAfterParse(const python::StaticEvaluator& evaluator, const SpecUse& use, ParseSpec& spec) {
  std::set<std::string_view> named;
  for (const python::Call& call : evaluator.calls()) {
    std::string_view name = call.function.name;
    if (name.starts_with('.') || name.find('(') != name.npos) name = python::lastName(call.function);
    if (!mayRejectRecords(call) || takesParsedKey(call, use) || !named.insert(name).second) continue;
    spec.unjudged.push_back(
        {fmt::format("{} on line {}", name.empty() ? "the call" : quoteName(name), call.function.line)});
  }
}

}  // namespace

Result<ParseSpec> specOfPython(std::string_view source) {
  const auto module = python::statementsOf(source, "Feature");
  if (!module) return fail(module);
  const python::StaticEvaluator evaluator(*module);
  if (evaluator.ranOutOfSteps())
    return fail("it takes more than {} steps to work out; keep only the spec and its constants",
                grouped(python::StaticEvaluator::kMaxSteps));
  if (const auto& obstacle = evaluator.obstacle())
    return fail(
        "line {}: {} may change any name, so the spec cannot be followed for certain; keep only the spec and "
        "its constants",
        obstacle->line, quoteName(obstacle->name));
  std::optional<python::Unknown> blocker;
  std::vector<SpecUse> uses = parsingCalls(evaluator, blocker);
  // A parameter most often gets the one dict there is.
  if (uses.empty() && (!blocker || blocker->isParameter)) uses = bareDicts(evaluator);
  if (blocker && (uses.empty() || !blocker->isParameter)) return cannotKnow("the spec", *blocker);
  if (uses.empty())
    return fail(
        "it holds no dict of features, such as {{\"age\": tf.io.FixedLenFeature([], tf.int64)}}, and is no "
        "schema.pbtxt or features.json");
  auto spec = specOfUse(uses[0]);
  for (const SpecUse& use : std::span(uses).subspan(1)) {
    const auto other = specOfUse(use);
    if (spec && !other) return fail(other);
    if (spec && other->features != spec->features)
      return fail("it holds different specs, on lines {} and {}; keep the one that reads this dataset", uses[0].line(),
                  use.line());
  }
  if (spec && blocker) {
    spec->unjudged.push_back({fmt::format("which dict the parameter {} on line {} gets (the one on line {} was tried)",
                                          quoteName(blocker->name), blocker->line, uses[0].line())});
  }
  if (spec) addStepsAfterParse(evaluator, uses[0], *spec);
  return spec;
}

}  // namespace rs
