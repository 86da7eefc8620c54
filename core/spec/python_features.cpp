#include "core/spec/python_features.h"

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

/// Adds the values inside nested lists. False if one is not known, or there are too many.
bool addLeaves(const Value& value, int depth, std::vector<const Value*>& leaves) {
  constexpr std::size_t kMostLeaves = 1'000'000;
  leaves.push_back(&value);
  if (python::unknownIn(value) || depth > python::kDeepest || leaves.size() > kMostLeaves) return false;
  return !std::holds_alternative<python::List*>(value) ||
         std::ranges::all_of(oneOrSeveral(value),
                             [&](const Value& item) { return addLeaves(item, depth + 1, leaves); });
}

class FeatureCall {
 public:
  FeatureCall(const std::string& key, const python::Call& call) : call_(call), entry_{.key = key} {}

  Result<std::vector<FeatureSpec>> entries() && {
    using enum FeatureSpec::Form;
    const std::string_view name = python::lastName(call_.function);
    Status read;
    if (name == "FixedLenFeature" || name == "FixedLenSequenceFeature") {
      entry_.form = name == "FixedLenFeature" ? Fixed : Rows;
      read = readType(1).and_then([&] { return readShape(); }).and_then([&] {
        return entry_.form == Fixed ? readDefault() : readAllowMissing();
      });
    } else if (name == "SparseFeature") {
      entry_.form = Sparse;
      read = readType(2).and_then([&] { return addIndexKeys(call_.argument(0, "index_key")); }).and_then([&] {
        return readValueKey();
      });
    } else {
      entry_.form = name == "RaggedFeature" ? Ragged : Sparse;
      read = readType(0).and_then([&] { return readValueKey(); }).and_then([&] { return readPartitions(); });
    }
    if (!read) return fail(read);
    helpers_.insert(helpers_.begin(), std::move(entry_));
    return std::move(helpers_);
  }

 private:
  [[nodiscard]] tl::unexpected<Error> unreadable(std::string_view part, const Value* value) const {
    const std::string what = fmt::format("the {} of {}", part, ticked(entry_.key));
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
    if (!isGiven(value)) return unreadable("shape", value);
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

  Status readDefault() {
    const Value* value = call_.argument(2, "default_value");
    entry_.required = !isGiven(value) || elementCount(entry_.shape) == 0;
    if (!isGiven(value)) return {};
    // A bare name may stand for None; a call such as tf.zeros(…), or np.nan, does not.
    const auto* name = std::get_if<python::Unknown>(value);
    if (name != nullptr && python::lastName(*name) != "nan" && python::lastName(*name) != "inf")
      return unreadable("default", value);
    std::vector<const Value*> leaves;
    if (!addLeaves(*value, 0, leaves) || !entry_.refusal.empty()) return {};
    std::erase_if(leaves, [](const Value* leaf) { return std::holds_alternative<python::List*>(*leaf); });
    const auto fits = [this](const Value* leaf) {
      if (entry_.type == FeatureType::Binary) return std::holds_alternative<std::string>(*leaf);
      return std::holds_alternative<std::int64_t>(*leaf) ||
             (entry_.type == FeatureType::Float && std::holds_alternative<double>(*leaf));
    };
    if (!std::ranges::all_of(leaves, fits)) {
      entry_.refusal = fmt::format("its default is no {}", dtypeName(dtypeOf(entry_.type)));
    } else if (leaves.size() != elementCount(entry_.shape)) {
      entry_.refusal = fmt::format("its default has {}, which do not fill the shape {}",
                                   counted(leaves.size(), "value"), shapeCode(entry_.shape));
    }
    return {};
  }

  Status readAllowMissing() {
    const Value* value = call_.argument(2, "allow_missing");
    const auto allowed = value != nullptr ? python::truthOf(*value) : false;
    if (!allowed) return unreadable("allow_missing", value);
    entry_.required = !*allowed;
    return {};
  }

  Status readValueKey() {
    const Value* value = call_.argument(1, "value_key");
    if (!isGiven(value)) return {};
    if (!std::holds_alternative<std::string>(*value)) return unreadable("value_key", value);
    entry_.key = std::get<std::string>(*value);
    return {};
  }

  Status addIndexKeys(const Value* keys) {
    if (keys == nullptr) return unreadable("index key", keys);
    for (const Value& key : oneOrSeveral(*keys)) {
      if (!std::holds_alternative<std::string>(key)) return unreadable("index key", &key);
      helpers_.push_back({std::get<std::string>(key), FeatureType::Int64, entry_.form});
    }
    return {};
  }

  Status readPartitions() {
    const Value* partitions = call_.argument(2, "partitions");
    for (const Value& partition : isGiven(partitions) ? oneOrSeveral(*partitions) : std::span<const Value>()) {
      const auto* made = std::get_if<const python::Call*>(&partition);
      if (made == nullptr) return unreadable("partitions", &partition);
      if (python::lastName((*made)->function) == "UniformRowLength") continue;
      if (Status added = addIndexKeys((*made)->argument(0, "key")); !added) return added;
    }
    return {};
  }

  const python::Call& call_;
  FeatureSpec entry_;
  std::vector<FeatureSpec> helpers_;
};

}  // namespace

tl::unexpected<Error> cannotKnow(std::string_view what, const python::Unknown& cause) {
  if (cause.name.empty() || cause.name[0] == '.')
    return fail("line {}: {} cannot be worked out without running the code; write its value there", cause.line, what);
  return fail("line {}: {} depends on {}, which this text does not define; define it above, or write its value there",
              cause.line, what, ticked(cause.name));
}

bool isFeatureCall(const Value& value) {
  constexpr std::array kNames{"FixedLenFeature", "FixedLenSequenceFeature", "VarLenFeature", "RaggedFeature",
                              "SparseFeature"};
  const auto* call = std::get_if<const python::Call*>(&value);
  return call != nullptr && std::ranges::find(kNames, python::lastName((*call)->function)) != kNames.end();
}

Result<std::vector<FeatureSpec>> featuresOfCall(const std::string& key, const Value& value) {
  if (isFeatureCall(value)) return FeatureCall(key, *std::get<const python::Call*>(value)).entries();
  if (const auto unknown = python::unknownIn(value)) return cannotKnow("the entry " + ticked(key), *unknown);

  return fail("the entry {} is no FixedLenFeature, VarLenFeature or the like", ticked(key));
}

}  // namespace rs
