// Cloud Storage, through its JSON API.
#include "core/base/text.h"
#include "core/storage/remote/json_fields.h"
#include "core/storage/remote/settings.h"
#include "core/storage/remote/store.h"
#include "core/storage/remote/url.h"

namespace rs {
namespace {

std::string googleEmulator() {
  return endpointUrl(variable({"STORAGE_EMULATOR_HOST"}), "http");
}

std::string googleApiUrl() {
  if (const std::string emulator = googleEmulator(); !emulator.empty())
    return std::string(originOf(emulator)) + "/storage/v1";
  const std::string chosen = endpointUrl(variable({"CLOUDSDK_API_ENDPOINT_OVERRIDES_STORAGE"}), "https");
  if (chosen.empty()) return "https://storage.googleapis.com/storage/v1";
  return originOf(chosen) == chosen ? chosen + "/storage/v1" : chosen;
}

std::optional<ObjectInfo> googleObjectIn(const nlohmann::json& item) {
  const auto size = wholeNumber(textField(item, "size"));
  if (!size) return std::nullopt;
  return ObjectInfo{.key = textField(item, "name"), .size = *size, .tag = textField(item, "generation")};
}

class GoogleStore final : public Store {
 public:
  GoogleStore(const std::string& bucket, std::shared_ptr<CredentialKeeper> keeper)
      : Store("gs://" + bucket + "/", std::move(keeper)), objectsUrl_(googleApiUrl() + "/b/" + bucket + "/o") {}

  [[nodiscard]] std::string identityOf(const std::string& key) const override { return objectsUrl_ + "/" + key; }

  Answer<ListingPage> list(const std::string& prefix, const std::string& page, const std::stop_token& stop) override {
    const UrlQuery query{{"prefix", prefix},
                         {"delimiter", "/"},
                         {"pageToken", page},
                         {"fields", "items(name,size,generation),prefixes,nextPageToken"}};
    const auto request = [&](const Credentials& credentials) { return requestFor("", query, credentials); };
    const auto response = ask({.key = prefix, .action = "list", .request = request}, stop);
    if (!response && response.error().kind == StoreFailure::Kind::Missing)
      return storeFailure(StoreFailure::Kind::Missing, addressOf(prefix),
                          "there is no such bucket (HTTP 404); check its name");
    if (!response) return tl::unexpected(response.error());
    auto answer = parseLeniently(response->body);
    if (!answer.is_object()) return strangeAnswer(prefix);
    ListingPage listing{.next = textField(answer, "nextPageToken")};
    for (const auto& item : answer["items"]) {
      auto object = googleObjectIn(item);
      if (!object) return strangeAnswer(prefix);
      listing.objects.push_back(*std::move(object));
    }
    for (const auto& folder : answer["prefixes"])
      if (folder.is_string()) listing.folders.push_back(folder.get<std::string>());
    return listing;
  }

  Answer<ObjectInfo> describe(const std::string& key, const std::stop_token& stop) override {
    const auto request = [&](const Credentials& credentials) {
      return requestFor(key, {{"fields", "name,size,generation"}}, credentials);
    };
    const auto response = ask({.key = key, .action = "describe", .request = request}, stop);
    if (!response) return tl::unexpected(response.error());
    auto object = googleObjectIn(parseLeniently(response->body));
    if (!object || object->key != key) return strangeAnswer(key);
    return *std::move(object);
  }

 private:
  [[nodiscard]] HttpRequest requestFor(const std::string& key, UrlQuery query, const Credentials& credentials) const {
    query["userProject"] = billingProject_;
    HttpRequest request{.url = objectsUrl_ + (key.empty() ? "" : "/" + percentEncoded(key)) + "?" + queryText(query)};
    if (!credentials.isAnonymous()) request.secretHeaders.push_back("Authorization: Bearer " + credentials.token);
    return request;
  }

  [[nodiscard]] HttpRequest readRequest(const ObjectInfo& object, const std::string& range,
                                        const Credentials& credentials) const override {
    HttpRequest request = requestFor(object.key, {{"alt", "media"}, {"ifGenerationMatch", object.tag}}, credentials);
    // Otherwise an object that is stored with Content-Encoding: gzip comes whole and unpacked.
    request.headers = {"Range: " + range, "Accept-Encoding: gzip"};
    return request;
  }

  [[nodiscard]] std::string tagOf(const HttpResponse& response) const override {
    return response.header("x-goog-generation");
  }

  [[nodiscard]] std::string codeOf(const HttpResponse& response) const override {
    return response.status == 400 && mentions(response.body, {"requester pays"}) ? "UserProjectMissing" : "";
  }

  [[nodiscard]] std::string accessAdvice(const Credentials& credentials) const override {
    if (!googleEmulator().empty()) return "no credentials are sent while STORAGE_EMULATOR_HOST is set";
    if (credentials.isAnonymous()) return "no credentials were found, so run `gcloud auth application-default login`";
    return fmt::format(
        "check that the account from {} may read and list it, and set RECORDSCOPE_BILLING_PROJECT if the requester "
        "pays",
        credentials.source);
  }

  std::string objectsUrl_;
  std::string billingProject_ = variable({"RECORDSCOPE_BILLING_PROJECT"});
};

}  // namespace

std::shared_ptr<Store> makeGoogleStore(const std::string& bucket, std::shared_ptr<CredentialKeeper> keeper) {
  // As with Google's own clients, an emulator gets no credentials.
  return std::make_shared<GoogleStore>(bucket, googleEmulator().empty() ? std::move(keeper) : nullptr);
}

}  // namespace rs
