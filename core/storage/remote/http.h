// One HTTP request and its redirects, through libcurl, on connections that are kept. Blocks; usable on any thread.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <stop_token>
#include <vector>

#include "core/base/bytes.h"

namespace rs {

struct HttpRequest {
  std::string url;
  /// Each is "Name: value".
  std::vector<std::string> headers;
  /// These never follow a redirect to another origin.
  std::vector<std::string> secretHeaders;
  /// Makes it a POST.
  std::optional<std::string> form;
  bool followsRedirects = true;
};

enum class Breakdown : std::uint8_t {
  None,
  /// No server was found.
  Unreachable,
  /// A cut or a stall.
  Interrupted,
  /// Trying again would not help.
  Lasting,
};

struct HttpResponse {
  /// 0 if none came.
  int status = 0;
  /// By their names in lower case.
  std::map<std::string, std::string> headers;
  /// What no `BodyReader` took.
  std::string body;
  Breakdown breakdown = Breakdown::None;
  /// The breakdown in words, which hold nothing of the request.
  std::string cause;

  [[nodiscard]] bool isSuccess() const { return status / 100 == 2; }
  [[nodiscard]] std::string header(const std::string& name) const {
    const auto found = headers.find(name);
    return found != headers.end() ? found->second : std::string();
  }
};

/// Gets the pieces of a successful response, each with its offset in the body. Returning false hangs up, which is no
/// breakdown.
using BodyReader = std::function<bool(const HttpResponse& response, std::uint64_t offset, Bytes piece)>;

HttpResponse sendRequest(HttpRequest request, const BodyReader& reader, const std::stop_token& stop);

/// The bytes of all bodies that this process has received.
std::uint64_t receivedBytes();

}  // namespace rs
