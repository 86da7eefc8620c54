#include "core/spec/read/python_features.h"

#include <algorithm>

#include "core/base/text.h"

namespace rs {
namespace {

using python::Value;

/// A list's items, or the one value.
std::span<const Value> oneOrSeveral(const Value& value) {
  const auto* list = std::get_if<python::List*>(&value);
  return list != nullptr ? std::span<const Value>((*list)->items) : std::span(&value, 1);
}

bool isGiven(const Value* value) {
  return value != nullptr && !std::holds_alternative<python::None>(*value);
}

class FeatureCall {
 public:
  FeatureCall(const std::string& key, const python::Call& call, bool isList, ParseSpec& spec)
      : call_(call), spec_(spec), entry_{.key = key, .isList = isList} {}

  Status add() && {
    using enum FeatureSpec::Form;
    const std::string_view name = python::lastName(call_.function);
    Status read;
    if (name == "FixedLenFeature" || name == "FixedLenSequenceFeature") {
      entry_.form = name == "FixedLenFeature" ? Fixed : Rows;
      read = readType(1).and_then([&] { return readShape(); }).and_then([&] {
        return entry_.form == Fixed ? readDefault(2) : readAllowMissing().and_then([&] { return readDefault(3); });
      });
    } else if (name == "SparseFeature") {
      entry_.form = Sparse;
      read = readType(2).and_then([&] { return readIndexKeys(); }).and_then([&] { return readValueKey(); });
    } else {
      entry_.form = name == "RaggedFeature" ? Ragged : Sparse;
      read = readType(0).and_then([&] { return readValueKey(); }).and_then([&] { return readPartitions(); });
    }
    if (!read) return read;
    spec_.features.push_back(entry_);
    for (const Partition& partition : entry_.partitions) {
      if (partition.kind != Partition::Kind::Uniform)
        spec_.features.push_back(
            {.key = partition.key, .type = FeatureType::Int64, .form = entry_.form, .isList = entry_.isList});
    }
    return {};
  }

 private:
  [[nodiscard]] tl::unexpected<Error> unreadable(std::string_view part, const Value* value) const {
    const std::string what = fmt::format("the {} of {}", part, quoteName(entry_.key));
    if (const auto unknown = value != nullptr ? python::unknownIn(*value) : std::nullopt)
      return cannotKnow(what, *unknown);
    return fail("line {}: {} is {}", call_.function.line, what,
                value == nullptr ? "missing" : "not what TensorFlow takes there");
  }

  Status readType(std::size_t place) {
    const Value* value = call_.argument(place, "dtype");
    std::string name;
    if (const auto* symbol = std::get_if<python::Unknown>(value)) name = python::lastName(*symbol);
    if (const auto* text = std::get_if<std::string>(value)) name = *text;
    if (name == "float") name = "float32";
    if (name == "double") name = "float64";
    if (name == "half") name = "float16";
    const auto dtype = dtypeNamed(name);
    if (!dtype) return unreadable("dtype", value);
    for (const FeatureType type : {FeatureType::Binary, FeatureType::Float, FeatureType::Int64}) {
      if (dtypeOf(type) == dtype) entry_.type = type;
    }
    if (entry_.type == FeatureType::None)
      entry_.refusal =
          fmt::format("it asks for {}, and only tf.int64, tf.float32 and tf.string can be parsed", dtypeCode(*dtype));
    return {};
  }

  Status readShape() {
    const Value* value = call_.argument(0, "shape");
    if (!isGiven(value) || python::unknownIn(*value)) return unreadable("shape", value);
    for (const Value& size : oneOrSeveral(*value)) {
      const auto* whole = std::get_if<std::int64_t>(&size);
      if (std::holds_alternative<double>(size)) {
        entry_.refusal = "its shape has a float, as `/` gives; use `//`";
      } else if (whole == nullptr && isGiven(&size)) {
        return unreadable("shape", &size);
      }
      entry_.shape.push_back(whole != nullptr ? *whole : kUnknownSize);
    }
    if (entry_.refusal.empty() && !elementCount(entry_.shape))
      entry_.refusal = "its shape must be known in full, with no None or -1";
    return {};
  }

  Status readDefault(std::size_t place) {
    const Value* value = call_.argument(place, "default_value");
    const bool fixed = entry_.form == FeatureSpec::Form::Fixed;
    if (fixed) entry_.required = !isGiven(value) || elementCount(entry_.shape) == 0;
    if (!isGiven(value)) return {};
    if (mayBeNone(*value)) return unreadable("default", value);
    entry_.padded = !fixed;
    if (!entry_.refusal.empty()) return {};
    if (const auto refusal = refusalOfDefault(entry_, *value)) {
      entry_.refusal = *refusal;
    } else {
      spec_.unjudged.push_back(
          {fmt::format("the default of {} on line {}", quoteName(entry_.key), call_.function.line), entry_.key});
    }
    return {};
  }

  Result<bool> readFlag(std::size_t place, std::string_view keyword) const {
    const Value* value = call_.argument(place, keyword);
    const auto truth = value != nullptr ? python::truthOf(*value) : false;
    if (!truth) return unreadable(keyword, value);
    return *truth;
  }

  Status readAllowMissing() {
    return readFlag(2, "allow_missing").map([&](bool allowed) { entry_.required = !allowed; });
  }

  Status readValueKey() {
    const Value* value = call_.argument(1, "value_key");
    if (!isGiven(value)) return {};
    if (!std::holds_alternative<std::string>(*value)) return unreadable("value_key", value);
    entry_.key = std::get<std::string>(*value);
    return {};
  }

  Status readIndexKeys() {
    const Value* keys = call_.argument(0, "index_key");
    const Value* size = call_.argument(3, "size");
    if (keys == nullptr || python::unknownIn(*keys)) return unreadable("index key", keys);
    if (size == nullptr || python::unknownIn(*size)) return unreadable("size", size);
    const std::span<const Value> sizes = oneOrSeveral(*size);
    if (keys->index() != size->index() && !(std::holds_alternative<std::string>(*keys) && sizes.data() == size))
      entry_.refusal = "its index_key and its size must both be lists, or neither";
    if (oneOrSeveral(*keys).size() != sizes.size()) entry_.refusal = "it needs one size for each index key";
    for (const Value& key : oneOrSeveral(*keys)) {
      if (!std::holds_alternative<std::string>(key)) return unreadable("index key", &key);
      const Value* bound = entry_.refusal.empty() ? &sizes[entry_.partitions.size()] : nullptr;
      const auto* whole = std::get_if<std::int64_t>(bound);
      if (bound != nullptr && whole == nullptr) return unreadable("size", bound);
      entry_.partitions.push_back(
          {Partition::Kind::SparseIndex, std::get<std::string>(key), whole != nullptr ? *whole : 0});
    }
    return readFlag(4, "already_sorted").map([&](bool sorted) { entry_.validated = !sorted; });
  }

  Status readPartition(const Value& value) {
    constexpr std::array kNames{"RowLengths", "RowSplits", "RowStarts", "RowLimits", "ValueRowIds", "UniformRowLength"};
    const auto* made = std::get_if<const python::Call*>(&value);
    const auto* name = made != nullptr ? std::ranges::find(kNames, python::lastName((*made)->function)) : kNames.end();
    if (name == kNames.end()) return unreadable("partitions", &value);
    Partition& partition =
        entry_.partitions.emplace_back(Partition{static_cast<Partition::Kind>(name - kNames.begin())});
    const bool uniform = partition.kind == Partition::Kind::Uniform;
    const Value* given = (*made)->argument(0, uniform ? "length" : "key");
    if (const auto* length = std::get_if<std::int64_t>(given); length != nullptr && uniform) {
      partition.size = *length;
      if (*length <= 0) entry_.refusal = "the length of its rows must be positive";
    } else if (const auto* key = std::get_if<std::string>(given); key != nullptr && !uniform) {
      partition.key = *key;
    } else {
      return unreadable("partitions", given);
    }
    return {};
  }

  Status readPartitions() {
    const Value* partitions = call_.argument(2, "partitions");
    if (!isGiven(partitions)) return {};
    if (python::unknownIn(*partitions)) return unreadable("partitions", partitions);
    for (const Value& partition : oneOrSeveral(*partitions)) {
      if (Status read = readPartition(partition); !read) return read;
    }
    return readFlag(4, "validate").map([&](bool validates) { entry_.validated = validates; });
  }

  const python::Call& call_;
  ParseSpec& spec_;
  FeatureSpec entry_;
};

}  // namespace

tl::unexpected<Error> cannotKnow(std::string_view what, const python::Unknown& cause) {
  if (!cause.why.empty())
    return fail("line {}: {} cannot be followed for certain, since {}; write its value out", cause.line, what,
                cause.why);
  if (cause.name.empty() || cause.name[0] == '.')
    return fail("line {}: {} cannot be worked out without running the code; write its value there", cause.line, what);
  return fail("line {}: {} depends on {}, which this text does not define; define it above, or write its value there",
              cause.line, what, quoteName(cause.name));
}

bool isFeatureCall(const Value& value) {
  const auto* call = std::get_if<const python::Call*>(&value);
  return call != nullptr &&
         isOneOf(python::lastName((*call)->function),
                 {"FixedLenFeature", "FixedLenSequenceFeature", "VarLenFeature", "RaggedFeature", "SparseFeature"});
}

Status addFeaturesOfCall(const std::string& key, const Value& value, bool isList, ParseSpec& spec) {
  if (isFeatureCall(value)) return FeatureCall(key, *std::get<const python::Call*>(value), isList, spec).add();
  if (const auto unknown = python::unknownIn(value)) return cannotKnow("the entry " + quoteName(key), *unknown);

  return fail("the entry {} is no FixedLenFeature, VarLenFeature or the like", quoteName(key));
}

}  // namespace rs
