// S3, and the services that speak its protocol.
#include <pugixml.hpp>

#include "core/storage/remote/s3_request.h"
#include "core/storage/remote/settings.h"
#include "core/storage/remote/store.h"

namespace rs {
namespace {

std::string s3ErrorField(const HttpResponse& response, const char* name) {
  pugi::xml_document document;
  document.load_buffer(response.body.data(), response.body.size());
  return document.child("Error").child_value(name);
}

std::string bareEtag(std::string tag) {
  std::erase(tag, '"');
  // It goes back to the server in a header.
  std::erase_if(tag, [](unsigned char letter) { return letter <= ' '; });
  return tag;
}

std::string awsSetting(std::initializer_list<const char*> variables, const std::string& nameInProfile) {
  const std::string value = variable(variables);
  return value.empty() ? awsProfileSetting(nameInProfile) : value;
}

/// A region becomes part of a host name, and a server may suggest one.
bool isRegionName(std::string_view name) {
  return !name.empty() && name.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_") ==
                              std::string_view::npos;
}

class S3Store final : public Store {
 public:
  S3Store(const std::string& bucket, std::shared_ptr<CredentialKeeper> keeper)
      : Store("s3://" + bucket + "/", std::move(keeper)), bucket_(bucket) {
    if (!isRegionName(region_)) region_ = "us-east-1";
  }

  [[nodiscard]] std::string identityOf(const std::string& key) const override {
    return endpoint_ + " " + addressOf(key);
  }

  Answer<ListingPage> list(const std::string& prefix, const std::string& page, const std::stop_token& stop) override {
    const UrlQuery query{{"list-type", "2"},
                         {"prefix", prefix},
                         {"delimiter", "/"},
                         {"encoding-type", "url"},
                         {"continuation-token", page}};
    const auto request = [&](const Credentials& credentials) { return sign({.query = query}, credentials); };
    const auto response = ask({.key = prefix, .action = "list", .request = request}, stop);
    if (!response) return tl::unexpected(response.error());
    pugi::xml_document document;
    const bool parsed = document.load_buffer(response->body.data(), response->body.size());
    const pugi::xml_node result = document.child("ListBucketResult");
    if (!parsed || !result) return strangeAnswer(prefix);

    const bool encoded = std::string_view(result.child_value("EncodingType")) == "url";
    const auto keyIn = [encoded](std::string text) {
      if (!encoded) return text;
      std::ranges::replace(text, '+', ' ');
      return percentDecoded(text);
    };
    ListingPage listing;
    for (const pugi::xml_node item : result.children("Contents")) {
      const auto size = wholeNumber(item.child_value("Size"));
      if (!size) return strangeAnswer(prefix);
      listing.objects.push_back(
          {.key = keyIn(item.child_value("Key")), .size = *size, .tag = bareEtag(item.child_value("ETag"))});
    }
    for (const pugi::xml_node item : result.children("CommonPrefixes"))
      for (const pugi::xml_node folder : item.children("Prefix"))
        listing.folders.push_back(keyIn(folder.child_value()));
    if (result.child("IsTruncated").text().as_bool()) {
      listing.next = result.child_value("NextContinuationToken");
      if (listing.next.empty()) return strangeAnswer(prefix);
    }
    return listing;
  }

  Answer<ObjectInfo> describe(const std::string& key, const std::stop_token& stop) override {
    // Not HEAD, whose refusals have no body to say why.
    const auto request = [&](const Credentials& credentials) {
      return readRequest({.key = key}, "bytes=0-0", credentials);
    };
    const auto oneByte = [](const HttpResponse& response, std::uint64_t, Bytes) { return response.status == 206; };
    const auto response = ask({.key = key, .action = "describe", .request = request, .reader = oneByte}, stop);
    if (!response) return tl::unexpected(response.error());
    if (response->status == 416) return ObjectInfo{.key = key, .tag = "empty"};
    const auto extent = extentOf(*response);
    if (!extent || !extent->objectSize) return strangeAnswer(key);
    return ObjectInfo{.key = key, .size = *extent->objectSize, .tag = tagOf(*response)};
  }

 private:
  [[nodiscard]] HttpRequest sign(S3Request request, const Credentials& credentials) const {
    request.endpoint = endpoint_;
    request.bucket = bucket_;
    if (requesterPays_) request.headers["x-amz-request-payer"] = "requester";
    {
      const std::scoped_lock lock(mutex_);
      request.region = region_;
    }
    return signS3Request(std::move(request), credentials, std::time(nullptr));
  }

  [[nodiscard]] HttpRequest readRequest(const ObjectInfo& object, const std::string& range,
                                        const Credentials& credentials) const override {
    S3Request request{.key = object.key, .headers = {{"range", range}}};
    if (!object.tag.empty()) request.headers["if-match"] = '"' + object.tag + '"';
    return sign(std::move(request), credentials);
  }

  [[nodiscard]] std::string tagOf(const HttpResponse& response) const override {
    return bareEtag(response.header("etag"));
  }
  [[nodiscard]] std::string codeOf(const HttpResponse& response) const override {
    return s3ErrorField(response, "Code");
  }

  bool adaptTo(const HttpResponse& refusal) override {
    std::string region = refusal.header("x-amz-bucket-region");
    if (region.empty()) region = s3ErrorField(refusal, "Region");
    if (!isRegionName(region)) return false;
    const std::scoped_lock lock(mutex_);
    // Another thread may have learnt it since this request was signed.
    const bool misdirected = refusal.status / 100 == 3 || codeOf(refusal) == "AuthorizationHeaderMalformed";
    return std::exchange(region_, region) != region || misdirected;
  }

  [[nodiscard]] std::string accessAdvice(const Credentials& credentials) const override {
    if (credentials.isAnonymous())
      return "no credentials were found, so run `aws sso login` or `aws configure`, or set AWS_PROFILE";
    return fmt::format(
        "check that the credentials from {} are current and may read and list it, and set AWS_REQUEST_PAYER=requester "
        "if the requester pays",
        credentials.source);
  }

  std::string bucket_;
  std::string endpoint_ = endpointUrl(awsSetting({"AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"}, "endpoint_url"), "https");
  bool requesterPays_ = variable({"AWS_REQUEST_PAYER"}) == "requester";
  mutable std::mutex mutex_;
  std::string region_ = awsSetting({"AWS_REGION", "AWS_DEFAULT_REGION"}, "region");
};

}  // namespace

std::shared_ptr<Store> makeS3Store(const std::string& bucket, std::shared_ptr<CredentialKeeper> keeper) {
  return std::make_shared<S3Store>(bucket, std::move(keeper));
}

}  // namespace rs
