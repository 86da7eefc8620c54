// Addresses of remote files: gs://, s3://, http:// and https://. Usable on any thread.
#pragma once

#include <string>
#include <string_view>

#include "core/base/result.h"

namespace rs {

bool isAddress(std::string_view name);
Status requireLocalOutput(std::string_view name);

/// The name under which a path or an address is opened, shown and stored. A web address loses its user, password and
/// query, which may be secrets; this process remembers them for its requests. It is its own public name.
std::string publicName(std::string_view name);
/// Whether a public name stands for more than it shows, so that another process cannot open it.
bool hasSecret(std::string_view name);

/// What a web address holds, for requests only.
struct WebAddress {
  /// With no user, query or fragment.
  std::string plain;
  /// "user:password", as it was written.
  std::string user;
  /// With its question mark.
  std::string query;

  bool operator==(const WebAddress&) const = default;
};

/// All that a public name stands for. Addresses that differ only in their secrets have names that end in #2, #3 and so
/// on.
WebAddress webAddressOf(std::string_view name);

}  // namespace rs
