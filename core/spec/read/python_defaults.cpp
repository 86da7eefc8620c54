#include <algorithm>

#include "core/base/text.h"
#include "core/spec/read/python_features.h"

namespace rs {
namespace {

using python::Value;

/// A literal, an array or a tensor, as far as it bears on being a default.
struct DefaultValue {
  Shape shape;
  /// `None` if there are no values, or values of several types.
  FeatureType type = FeatureType::None;
  bool uneven = false;
  /// A tensor is taken as it is. Anything else is converted and reshaped.
  std::optional<DType> tensorType;
};

bool isOfLibrary(const python::Unknown& name, std::string_view library, std::string_view alias) {
  const std::string_view first = std::string_view(name.name).substr(0, name.name.find('.'));
  return first == library || first == alias;
}

bool isNonFinite(const Value& value) {
  const auto* call = std::get_if<const python::Call*>(&value);
  const auto* name = std::get_if<python::Unknown>(&value);
  if (call != nullptr) return (*call)->function.name == "float";
  return name != nullptr && (python::lastName(*name) == "nan" || python::lastName(*name) == "inf");
}

std::optional<DefaultValue> literalOf(const Value& value, int depth, std::size_t& budget) {
  if (std::holds_alternative<std::string>(value)) return DefaultValue{.type = FeatureType::Binary};
  if (std::holds_alternative<std::int64_t>(value)) return DefaultValue{.type = FeatureType::Int64};
  if (std::holds_alternative<double>(value) || isNonFinite(value)) return DefaultValue{.type = FeatureType::Float};
  if (python::unknownIn(value) || depth > python::kMaxDepth) return std::nullopt;
  const auto* list = std::get_if<python::List*>(&value);
  if (list == nullptr) return DefaultValue();
  std::optional<DefaultValue> whole;
  for (const Value& item : (*list)->items) {
    const auto part = budget-- > 0 ? literalOf(item, depth + 1, budget) : std::nullopt;
    if (!part) return std::nullopt;
    if (!whole) whole = part;
    whole->uneven |= part->uneven || part->shape != whole->shape;
    // Ints go with floats, and nothing else with anything.
    if (part->type != whole->type)
      whole->type = std::min(part->type, whole->type) == FeatureType::Float ? FeatureType::Float : FeatureType::None;
  }
  DefaultValue all = whole.value_or(DefaultValue());
  all.shape.insert(all.shape.begin(), std::ssize((*list)->items));
  return all;
}

std::optional<DefaultValue> literalOf(const Value* value) {
  std::size_t budget = 1'000'000;
  return value != nullptr ? literalOf(*value, 0, budget) : std::nullopt;
}

std::optional<Shape> shapeIn(const Value* value) {
  if (const auto* size = std::get_if<std::int64_t>(value)) return Shape{*size};
  const auto* list = std::get_if<python::List*>(value);
  if (list == nullptr || (*list)->unsure) return std::nullopt;
  Shape shape;
  for (const Value& size : (*list)->items) {
    if (!std::holds_alternative<std::int64_t>(size)) return std::nullopt;
    shape.push_back(std::get<std::int64_t>(size));
  }
  return shape;
}

/// `zeros`, `ones`, `fill`, `full`, `constant` and `array`, of TensorFlow or NumPy.
std::optional<DefaultValue> arrayOf(const python::Call& call) {
  const bool tensor = isOfLibrary(call.function, "tensorflow", "tf");
  const std::string_view name = python::lastName(call.function);
  const bool blank = name == "zeros" || name == "ones";
  const bool filled = name == (tensor ? "fill" : "full");
  const bool listed = name == (tensor ? "constant" : "array") && call.argument(2, "shape") == nullptr;
  std::optional<DefaultValue> made;
  if (blank) made = {.type = FeatureType::Float};
  if (filled) made = literalOf(call.argument(1, tensor ? "value" : "fill_value"));
  if (listed) made = literalOf(call.argument(0, tensor ? "value" : "object"));
  const auto shape = made && listed ? made->shape : shapeIn(call.argument(0, name == "fill" ? "dims" : "shape"));
  if (!made || !shape || made->type == FeatureType::None) return std::nullopt;
  made->shape = *shape;
  std::optional<DType> dtype = tensor && made->type == FeatureType::Int64 ? DType::Int32 : dtypeOf(made->type);
  if (const Value* stated = call.argument(filled ? 2 : 1, "dtype")) {
    const auto* symbol = std::get_if<python::Unknown>(stated);
    dtype = symbol != nullptr ? dtypeNamed(python::lastName(*symbol)) : std::nullopt;
    if (!dtype) return std::nullopt;
  }
  if (dtype != DType::String) made->type = isFloating(*dtype) ? FeatureType::Float : FeatureType::Int64;
  if (tensor) made->tensorType = dtype;
  return made;
}

}  // namespace

bool mayBeNone(const Value& value) {
  const auto* call = std::get_if<const python::Call*>(&value);
  if (isNonFinite(value) || (call == nullptr && !std::holds_alternative<python::Unknown>(value))) return false;
  return call == nullptr ||
         !(isOfLibrary((*call)->function, "tensorflow", "tf") || isOfLibrary((*call)->function, "numpy", "np"));
}

std::optional<std::string> refusalOfDefault(const FeatureSpec& entry, const Value& value) {
  const auto* call = isNonFinite(value) ? nullptr : std::get_if<const python::Call*>(&value);
  const auto given = call != nullptr ? arrayOf(**call) : literalOf(&value);
  const auto count = given ? elementCount(given->shape) : std::nullopt;
  if (!given || !count || (given->tensorType && count == 0)) return std::nullopt;
  if (given->uneven) return "the lists in its default differ in length";
  const bool pads = entry.form == FeatureSpec::Form::Rows;
  if (pads && count != 1)
    return fmt::format("its default pads the rows, so it must be one value, not {}", grouped(*count));
  if (!pads && given->tensorType && given->shape != entry.shape)
    return fmt::format("its default has the shape {}, not {}", shapeCode(given->shape), shapeCode(entry.shape));
  if (!pads && count != elementCount(entry.shape))
    return fmt::format("its default has {}, which do not fill the shape {}", counted(*count, "value"),
                       shapeCode(entry.shape));
  const bool fits = given->tensorType ? given->tensorType == dtypeOf(entry.type)
                                      : given->type == entry.type ||
                                            (given->type == FeatureType::Int64 && entry.type == FeatureType::Float);
  if (fits || count == 0) return "";
  // Whether an array of floats is cast to ints depends on whether the code runs eagerly.
  if (call != nullptr && !given->tensorType && entry.type == FeatureType::Int64) return std::nullopt;
  return fmt::format("its default is no {}", dtypeName(dtypeOf(entry.type)));
}

}  // namespace rs
