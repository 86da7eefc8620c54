#include "core/storage/address.h"

#include <map>
#include <mutex>

#include <fmt/format.h>

namespace rs {
namespace {

struct Secrets {
  std::mutex mutex;
  std::map<std::string, WebAddress, std::less<>> byName;
};

Secrets& secrets() {
  static Secrets known;
  return known;
}

bool isWebAddress(std::string_view name) {
  return name.starts_with("http://") || name.starts_with("https://");
}

WebAddress splitWebAddress(std::string_view name) {
  WebAddress address;
  name = name.substr(0, name.find('#'));
  if (const std::size_t mark = name.find('?'); mark != std::string_view::npos) {
    address.query = name.substr(mark);
    name = name.substr(0, mark);
  }
  address.plain = name;
  const std::size_t host = name.find("://") + 3;
  const std::size_t at = name.substr(0, name.find('/', host)).rfind('@');
  if (at != std::string_view::npos) {
    address.user = name.substr(host, at - host);
    address.plain.erase(host, at + 1 - host);
  }
  return address;
}

}  // namespace

bool isAddress(std::string_view name) {
  return name.starts_with("gs://") || name.starts_with("s3://") || isWebAddress(name);
}

std::string publicName(std::string_view name) {
  if (!isWebAddress(name)) return std::string(name);
  const std::scoped_lock lock(secrets().mutex);
  if (secrets().byName.contains(name)) return std::string(name);
  const WebAddress address = splitWebAddress(name);
  if (address.user.empty() && address.query.empty()) return address.plain;
  // A query may choose the file, so two queries must not share a name.
  for (int number = 1;; ++number) {
    std::string shown = number == 1 ? address.plain : fmt::format("{}#{}", address.plain, number);
    if (secrets().byName.try_emplace(shown, address).first->second == address) return shown;
  }
}

bool hasSecret(std::string_view name) {
  if (!isWebAddress(name)) return false;
  const WebAddress address = webAddressOf(name);
  return !address.user.empty() || !address.query.empty();
}

WebAddress webAddressOf(std::string_view name) {
  const std::scoped_lock lock(secrets().mutex);
  const auto known = secrets().byName.find(name);
  return known != secrets().byName.end() ? known->second : splitWebAddress(name);
}

Status requireLocalOutput(std::string_view name) {
  if (isAddress(name)) return fail("{} is an address, and outputs are only written to local files", publicName(name));
  return {};
}

}  // namespace rs
