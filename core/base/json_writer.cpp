#include "core/base/json_writer.h"

#include <cmath>
#include <utility>

#include <nlohmann/json.hpp>

#include "core/base/text.h"

namespace rs {

JsonWriter& JsonWriter::key(std::string_view name) {
  value(name);
  text_ += ':';
  needsComma_ = false;
  return *this;
}

JsonWriter& JsonWriter::value(float number) {
  return std::isfinite(number) ? raw(shortest(number)) : value(shortest(number));
}

JsonWriter& JsonWriter::value(double number) {
  return std::isfinite(number) ? raw(shortest(number)) : value(shortest(number));
}

JsonWriter& JsonWriter::value(std::string_view text) {
  return raw(nlohmann::json(withStrayBytesEscaped(text)).dump(-1, ' ', true));
}

JsonWriter& JsonWriter::raw(std::string_view json) {
  if (needsComma_) text_ += ',';
  text_ += json;
  needsComma_ = true;
  return *this;
}

JsonWriter& JsonWriter::endLine() {
  text_ += '\n';
  needsComma_ = false;
  return *this;
}

std::string JsonWriter::take() {
  return std::exchange(text_, {});
}

JsonWriter& JsonWriter::open(char bracket) {
  raw({&bracket, 1});
  needsComma_ = false;
  return *this;
}

JsonWriter& JsonWriter::close(char bracket) {
  text_ += bracket;
  needsComma_ = true;
  return *this;
}

}  // namespace rs
