// Addresses of remote files: gs://, s3://, http:// and https://. Usable on any thread.
#pragma once

#include <string>
#include <string_view>

namespace rs {

bool isAddress(std::string_view name);

/// The name under which a path or an address is opened, shown and stored. A web address loses its user, password and
/// query, which may be secrets; this process remembers them for its requests. It is its own public name.
std::string publicName(std::string_view name);
/// Whether a public name stands for more than it shows, so that another process cannot open it.
bool hasSecret(std::string_view name);

}  // namespace rs
