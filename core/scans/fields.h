// Moves values to or from the fields of a protobuf message, so that one function both saves and loads a type, and the
// two cannot disagree. One thread at a time.
#pragma once

#include <absl/functional/function_ref.h>

#include "core/scans/stored.h"

namespace google::protobuf {
class Message;
class FieldDescriptor;
}  // namespace google::protobuf

namespace rs {

/// How the files of a stored scan are numbered where it is loaded.
struct Renumbering {
  struct File {
    std::size_t number = 0;
    std::uint64_t records = 0;
  };

  /// For each of the scan's own.
  std::vector<File> files;
  /// Of all that are being merged: how many files and records there are, and whether files are still kept apart.
  PieceInfo whole;
};

class Fields {
 public:
  /// With `loading`, values are read from the message. `sound` is cleared if it holds what no scan could.
  Fields(google::protobuf::Message& message, const Renumbering* loading, bool& sound)
      : message_(message), loading_(loading), sound_(sound) {}

  [[nodiscard]] bool loading() const { return loading_ != nullptr; }
  bool require(bool holds) { return (sound_ = sound_ && holds); }
  [[nodiscard]] bool sound() const { return sound_; }

  template <std::integral Number>
  void operator()(const char* name, Number& number) {
    auto word = static_cast<std::uint64_t>(number);
    transferWord(name, word);
    number = static_cast<Number>(word);
  }
  template <std::floating_point Number>
  void operator()(const char* name, Number& number) {
    double real = number;
    transferReal(name, real);
    number = static_cast<Number>(real);
  }
  void operator()(const char* name, std::string& text);
  /// A static phrase.
  void operator()(const char* name, std::string_view& text);
  void operator()(const char* name, std::vector<std::string>& texts);
  void operator()(const char* name, std::vector<std::uint64_t>& numbers);
  void operator()(const char* name, Shape& numbers);
  void operator()(const char* name, RecordSet& numbers);
  void operator()(const char* name, RecordId& record);
  void operator()(const char* name, FileGroups& files);
  /// These go by their names, since later versions may know more of them.
  void operator()(const char* name, DType& dtype);
  void operator()(const char* name, Kind& kind);

  template <class Value>
  void operator()(const char* name, std::optional<Value>& value) {
    if (loading() && has(name)) value.emplace();
    if (value) (*this)(name, *value);
  }
  template <class Value>
    requires requires(Fields& fields, Value& value) { Stored::transfer(fields, value); }
  void operator()(const char* name, Value& value) {
    inside(name, [&](Fields& fields) { Stored::transfer(fields, value); });
  }

  /// By its number.
  template <class Enum>
  void choice(const char* name, Enum& value, Enum last) {
    auto word = static_cast<std::uint64_t>(value);
    transferWord(name, word);
    if (require(word <= static_cast<std::uint64_t>(last))) value = static_cast<Enum>(word);
  }
  /// Numbers in ascending order, each stored as its distance from the one before.
  void ascending(const char* name, std::vector<std::uint64_t>& numbers);
  /// The bits of ids.
  void ids(const char* name, RecordSet& ids);
  void ids(const char* name, std::vector<std::uint64_t>& ids);
  /// When loading, where a stored id goes, and the block of the profile that it then lies in.
  RecordId renumbered(std::uint64_t bits);
  [[nodiscard]] std::uint64_t blockStartOf(RecordId record) const;

  void inside(const char* name, absl::FunctionRef<void(Fields&)> transfer);
  /// A repeated message, of which `count` are saved. `transfer` also gets the place of each.
  void repeated(const char* name, std::size_t count, absl::FunctionRef<void(Fields&, std::size_t)> transfer);
  template <class Item, class Transfer>
  void each(const char* name, std::vector<Item>& items, Transfer transfer) {
    if (loading()) items.clear();
    repeated(name, items.size(), [&](Fields& fields, std::size_t place) {
      transfer(fields, loading() ? items.emplace_back() : items[place]);
    });
  }
  template <class Key, class Value, class Order, class Transfer>
  void each(const char* name, std::map<Key, Value, Order>& map, Transfer transfer) {
    auto next = map.begin();
    repeated(name, map.size(), [&](Fields& fields, std::size_t) {
      Key key = loading() ? Key() : next->first;
      if (!loading()) return transfer(fields, key, (next++)->second);
      Value value{};
      transfer(fields, key, value);
      require(map.emplace(std::move(key), std::move(value)).second);
    });
  }

 private:
  [[nodiscard]] const google::protobuf::FieldDescriptor* field(const char* name) const;
  [[nodiscard]] bool has(const char* name) const;
  void transferWord(const char* name, std::uint64_t& word);
  void transferReal(const char* name, double& real);

  google::protobuf::Message& message_;
  const Renumbering* loading_;
  bool& sound_;
};

}  // namespace rs
