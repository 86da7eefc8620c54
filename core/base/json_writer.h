// Streams compact JSON into a string that it owns. One thread at a time.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>

namespace rs {

/// Integers are exact, floats are the shortest text that round-trips, and non-finite floats are strings.
/// The output is ASCII, so it is safe on a terminal.
class JsonWriter {
 public:
  JsonWriter& beginObject() { return open('{'); }
  JsonWriter& endObject() { return close('}'); }
  JsonWriter& beginList() { return open('['); }
  JsonWriter& endList() { return close(']'); }
  JsonWriter& key(std::string_view name);

  JsonWriter& null() { return raw("null"); }
  JsonWriter& value(bool truth) { return raw(truth ? "true" : "false"); }
  JsonWriter& value(float number);
  JsonWriter& value(double number);
  /// Each byte that is not UTF-8 is spelled `\xNN`, so that different keys stay different.
  JsonWriter& value(std::string_view text);
  JsonWriter& value(const char* text) { return value(std::string_view(text)); }
  template <std::integral Integer>
  JsonWriter& value(Integer number) {
    return raw(std::to_string(number));
  }

  template <class Value>
  JsonWriter& field(std::string_view name, const Value& content) {
    return key(name).value(content);
  }

  template <class Range>
  JsonWriter& list(const Range& values) {
    beginList();
    for (const auto& each : values) value(each);
    return endList();
  }

  /// Adds text that is already JSON as one value.
  JsonWriter& raw(std::string_view json);
  /// Ends a line of JSON Lines.
  JsonWriter& endLine();

  /// Hands over the text so far. Writing may go on where it stopped.
  std::string take();

 private:
  JsonWriter& open(char bracket);
  JsonWriter& close(char bracket);

  std::string text_;
  bool needsComma_ = false;
};

}  // namespace rs
