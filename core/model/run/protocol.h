// The messages between the program and its TensorFlow worker. Stateless.
// The worker links none of core, so everything here is inline and needs only the standard library.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

#include "core/base/array.h"
#include "core/base/bytes.h"

namespace rs::protocol {

/// Where the worker finds its socket. A message on it is a 64-bit size and that many bytes.
inline constexpr int kSocket = 3;
inline constexpr std::uint32_t kVersion = 4;

/// A request is its kind, then the struct of that name; or for `Import` a GraphDef, and for `AddOps` a library's path.
/// `Run` takes a list of runs, which go two at a time. Each request gets one `Reply`. That of `ListOps` has a
/// serialized OpList for its message.
enum class Kind : std::uint8_t { Start, Load, Run, Import, AddOps, ListOps };

struct Start {
  std::uint32_t version = kVersion;
  std::string library;
};

struct Load {
  std::string folder;
  std::vector<std::string> tags;
};

struct Feed {
  std::string tensor;
  Array value;
};

struct Run {
  std::vector<Feed> feeds;
  /// Tensors to return, and operations to run for their effect.
  std::vector<std::string> fetches;
  std::vector<std::string> targets;
};

/// TensorFlow's status codes that we act on.
inline constexpr std::int32_t kOk = 0;
inline constexpr std::int32_t kInvalidArgument = 3;
inline constexpr std::int32_t kFailedPrecondition = 9;
/// Ours: the request cannot work whatever is fed.
inline constexpr std::int32_t kBadRequest = -1;

struct Reply {
  std::int32_t code = kOk;
  std::string message;
  /// One for each fetch of each run.
  std::vector<Array> values;
};

/// References to a message's fields, in wire order.
template <class Message>
auto fieldsOf(Message& message) {
  using Plain = std::remove_const_t<Message>;
  if constexpr (std::is_same_v<Plain, Array>) {
    return std::tie(message.dtype, message.shape, message.data, message.strings);
  } else if constexpr (std::is_same_v<Plain, Run> || std::is_same_v<Plain, Reply>) {
    auto& [first, second, third] = message;
    return std::tie(first, second, third);
  } else {
    auto& [first, second] = message;
    return std::tie(first, second);
  }
}

/// Calls `use` with each piece of the value's encoding.
template <class Use, class Value>
void put(Use& use, const Value& value) {
  if constexpr (std::is_scalar_v<Value>) {
    use(Bytes(reinterpret_cast<const char*>(&value), sizeof value));
  } else if constexpr (std::is_same_v<Value, std::string>) {
    put(use, std::uint64_t{value.size()});
    use(value);
  } else if constexpr (requires { value.begin(); }) {
    put(use, std::uint64_t{value.size()});
    for (const auto& element : value) put(use, element);
  } else {
    std::apply([&](const auto&... fields) { (put(use, fields), ...); }, fieldsOf(value));
  }
}

/// A whole message, size and all.
template <class... Values>
std::string encode(const Values&... values) {
  std::uint64_t size = 0;
  const auto measure = [&size](Bytes bytes) { size += bytes.size(); };
  (put(measure, values), ...);
  std::string out;
  out.reserve(sizeof size + size);
  const auto append = [&out](Bytes bytes) { out += bytes; };
  put(append, size);
  (put(append, values), ...);
  return out;
}

/// Moves `in` past one value. False if the bytes run out.
template <class Value>
[[nodiscard]] bool take(Bytes& in, Value& value) {
  if constexpr (std::is_scalar_v<Value>) {
    if (in.size() < sizeof value) return false;
    value = load<Value>(in.data());
    in.remove_prefix(sizeof value);
    return true;
  } else if constexpr (requires { value.begin(); }) {
    std::uint64_t size = 0;
    if (!take(in, size) || size > in.size()) return false;
    if constexpr (std::is_same_v<Value, std::string>) {
      value = in.substr(0, size);
      in.remove_prefix(size);
      return true;
    } else {
      value.resize(size);
      return std::ranges::all_of(value, [&](auto& element) { return take(in, element); });
    }
  } else {
    return std::apply([&](auto&... fields) { return (take(in, fields) && ...); }, fieldsOf(value));
  }
}

}  // namespace rs::protocol
