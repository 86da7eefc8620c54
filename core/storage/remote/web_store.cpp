// Any web server.
#include <absl/strings/escaping.h>

#include "core/storage/address.h"
#include "core/storage/remote/disk_blocks.h"
#include "core/storage/remote/store.h"
#include "core/storage/remote/url.h"

namespace rs {
namespace {

/// A stream up to this size is copied at once, which saves asking for it again.
constexpr std::uint64_t kShortStream = 8 << 20;

class WebStore final : public Store {
 public:
  explicit WebStore(const std::string& origin) : Store(origin, nullptr) {}

  [[nodiscard]] std::string identityOf(const std::string& key) const override {
    const WebAddress address = webAddressOf(addressOf(key));
    return address.plain + address.query;
  }

  [[nodiscard]] bool canList() const override { return false; }
  Answer<ListingPage> list(const std::string& prefix, const std::string& /*page*/,
                           const std::stop_token& /*stop*/) override {
    return storeFailure(StoreFailure::Kind::Missing, addressOf(prefix),
                        "a web server does not list its files; give the address of each");
  }

  /// Asks for the first block, since a signed address may allow nothing but GET.
  Answer<ObjectInfo> describe(const std::string& key, const std::stop_token& stop) override {
    auto object = probe(key, fmt::format("bytes=0-{}", kBlockSize - 1), stop);
    // Only all of it tells the size that such a server leaves out.
    if (object && !*object) object = probe(key, "", stop);
    if (!object) return tl::unexpected(object.error());
    if (!*object) return strangeAnswer(key);
    return **std::move(object);
  }

 private:
  /// Nothing if the answer is a part of unknown size.
  Answer<std::optional<ObjectInfo>> probe(const std::string& key, const std::string& range,
                                          const std::stop_token& stop) {
    ObjectInfo object;
    Status copied;
    const auto request = [&](const Credentials& credentials) {
      object = {.key = key};
      return readRequest(object, range, credentials);
    };
    const auto reader = [&](const HttpResponse& response, std::uint64_t offset, Bytes piece) {
      if (response.status == 206) {
        object.head += piece;
        return object.head.size() <= kBlockSize;
      }
      if (offset == 0) {
        object.isStream = extentOf(response)->objectSize.value_or(0) > kShortStream;
        if (object.isStream) return false;
        copied = UnnamedFile::create().map([&](std::shared_ptr<UnnamedFile> copy) { object.copy = std::move(copy); });
      }
      if (copied) copied = object.copy->write(offset, piece);
      object.size = offset + piece.size();
      return copied.has_value();
    };
    const auto response = ask({.key = key, .action = "describe", .request = request, .reader = reader}, stop);
    if (!response) return tl::unexpected(response.error());
    if (!copied) return storeFailure(StoreFailure::Kind::Other, addressOf(key), copied.error().message);
    if (response->status == 416) return object;
    const auto extent = extentOf(*response);
    if (!extent || extent->begin != 0 || (response->status == 206 && !extent->objectSize)) return std::nullopt;
    if (!object.copy) object.size = extent->objectSize.value_or(0);
    object.tag = tagOf(*response);
    return object;
  }

  [[nodiscard]] HttpRequest readRequest(const ObjectInfo& object, const std::string& range,
                                        const Credentials& /*credentials*/) const override {
    const WebAddress address = webAddressOf(addressOf(object.key));
    const std::string origin(originOf(address.plain));
    // What is escaped already stays as it is, since a signature may cover it.
    HttpRequest request{
        .url = origin + percentEncoded(address.plain.substr(origin.size()) + address.query, "%/?:@!$&'()*+,;=[]")};
    if (!range.empty()) request.headers.push_back("Range: " + range);
    if (!address.user.empty()) {
      const bool hasPassword = address.user.find(':') != std::string::npos;
      request.secretHeaders.push_back("Authorization: Basic " +
                                      absl::Base64Escape(percentDecoded(address.user) + (hasPassword ? "" : ":")));
    }
    return request;
  }

  [[nodiscard]] std::string tagOf(const HttpResponse& response) const override {
    const std::string tag = response.header("etag");
    return tag.empty() ? response.header("last-modified") : tag;
  }

  [[nodiscard]] std::string accessAdvice(const Credentials& /*credentials*/) const override {
    return "check the user and password, or get a new signed address if this one has run out";
  }
};

}  // namespace

std::shared_ptr<Store> makeWebStore(const std::string& origin) {
  return std::make_shared<WebStore>(origin);
}

}  // namespace rs
