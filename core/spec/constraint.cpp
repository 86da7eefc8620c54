#include "core/spec/constraint.h"

#include <cmath>

#include <absl/strings/numbers.h>
#include <fmt/format.h>

#include "core/base/text.h"

namespace rs {
namespace {

template <class Number>
std::string boundsText(const Bounds<Number>& bounds) {
  if (bounds.min && bounds.min == bounds.max) return fmt::format("{}", *bounds.min);
  if (bounds.min && bounds.max) return fmt::format("{} to {}", *bounds.min, *bounds.max);
  return bounds.min ? fmt::format("at least {}", *bounds.min) : fmt::format("at most {}", bounds.max.value_or(0));
}

std::string intBreach(const Constraint& wanted, std::int64_t value) {
  if (wanted.onlyZeroOrOne && value != 0 && value != 1) return fmt::format("{} is neither 0 nor 1", value);
  if (!wanted.ints || !wanted.ints->excludes(value)) return {};
  return fmt::format("it has {}, and the domain is {}", value, boundsText(*wanted.ints));
}

std::string floatBreach(const Constraint& wanted, float value) {
  if (wanted.onlyZeroOrOne && value != 0 && value != 1) return shortest(value) + " is neither 0 nor 1";
  if ((wanted.forbidsNan && std::isnan(value)) || (wanted.forbidsInfinity && std::isinf(value)))
    return fmt::format("it has {}, which the domain disallows", shortest(value));
  if (!wanted.floats || !wanted.floats->excludes(value)) return {};
  return fmt::format("it has {}, and the domain is {}", shortest(value), boundsText(*wanted.floats));
}

std::string stringBreach(const Constraint& wanted, Bytes value) {
  const absl::string_view text(value.data(), value.size());
  std::int64_t whole = 0;
  float real = 0;
  if (wanted.ints && absl::SimpleAtoi(text, &whole)) return intBreach(wanted, whole);
  if (wanted.floats && absl::SimpleAtof(text, &real)) return floatBreach(wanted, real);
  if (!wanted.ints && !wanted.floats && (!wanted.strings || wanted.strings->contains(value))) return {};
  return quoteName(printable(value, 60)) + " is not in the domain";
}

}  // namespace

std::string Constraint::countBreach(std::size_t count, bool ofSteps) const {
  const Bounds<std::int64_t>& bounds = ofSteps ? steps : values;
  if (!bounds.excludes(static_cast<std::int64_t>(count))) return {};
  return fmt::format("it has {}, and its value_count is {}", counted(count, ofSteps ? "step" : "value"),
                     boundsText(bounds));
}

std::uint64_t Constraint::countOutsideDomain(const Feature& feature, std::string& first) const {
  std::uint64_t outside = 0;
  const auto note = [&](std::string breach) {
    if (breach.empty()) return;
    ++outside;
    if (first.empty()) first = std::move(breach);
  };
  if (ints || onlyZeroOrOne) feature.forEachInt([&](std::int64_t value, Bytes) { note(intBreach(*this, value)); });
  if (floats || onlyZeroOrOne) feature.forEachFloat([&](float value, Bytes) { note(floatBreach(*this, value)); });
  if (ints || floats || strings) feature.forEachString([&](Bytes value) { note(stringBreach(*this, value)); });
  return outside;
}

}  // namespace rs
