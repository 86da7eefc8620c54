// Finds Google's application default credentials, and trades them for a token.
#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>

#include "core/base/files.h"
#include "core/storage/remote/command.h"
#include "core/storage/remote/credentials.h"
#include "core/storage/remote/crypto.h"
#include "core/storage/remote/json_fields.h"
#include "core/storage/remote/retry.h"
#include "core/storage/remote/settings.h"
#include "core/storage/remote/url.h"

namespace rs {
namespace {

std::string tokenUrlOf(const nlohmann::json& account) {
  const std::string url = textField(account, "token_uri");
  return url.empty() ? "https://oauth2.googleapis.com/token" : url;
}

Result<UrlQuery> serviceAccountGrant(const nlohmann::json& account) {
  if (const Status loaded = loadCrypto(); !loaded) return fail(loaded);
  const std::time_t now = std::time(nullptr);
  const nlohmann::json head{{"alg", "RS256"}, {"typ", "JWT"}, {"kid", textField(account, "private_key_id")}};
  const nlohmann::json claims{{"iss", textField(account, "client_email")},
                              {"scope", "https://www.googleapis.com/auth/devstorage.read_only"},
                              {"aud", tokenUrlOf(account)},
                              {"iat", now},
                              {"exp", now + 3600}};
  const std::string text = absl::WebSafeBase64Escape(head.dump()) + "." + absl::WebSafeBase64Escape(claims.dump());
  return signWithRsa(textField(account, "private_key"), text).map([&](const std::string& signature) {
    return UrlQuery{{"grant_type", "urn:ietf:params:oauth:grant-type:jwt-bearer"},
                    {"assertion", text + "." + absl::WebSafeBase64Escape(signature)}};
  });
}

UrlQuery userGrant(const nlohmann::json& account) {
  UrlQuery grant{{"grant_type", "refresh_token"}};
  for (const char* name : {"client_id", "client_secret", "refresh_token"}) grant[name] = textField(account, name);
  return grant;
}

Result<Credentials> tradeForToken(const Path& file, const std::string& url, const Result<UrlQuery>& grant,
                                  const std::stop_token& stop) {
  if (!grant) return fail("cannot sign in with {}: {}", file.string(), grant.error().message);
  ServiceHealth health;
  Retry retry(health);
  HttpResponse response;
  do {
    response = sendRequest({.url = url, .form = queryText(*grant), .followsRedirects = false}, nullptr, stop);
  } while (isPassingFailure(response) && retry.backOff(response, stop));
  if (response.breakdown != Breakdown::None) return fail("cannot sign in with {}: {}", file.string(), response.cause);

  const auto answer = parseLeniently(response.body);
  const std::string token = textField(answer, "access_token");
  if (!response.isSuccess() || token.empty()) {
    return fail("cannot sign in with {} (HTTP {}); {}", file.string(), response.status,
                isPassingFailure(response) ? "try again later"
                                           : "run `gcloud auth application-default login`, or get a new key");
  }
  const std::chrono::seconds life(
      std::min<std::uint64_t>(wholeNumber(textField(answer, "expires_in")).value_or(3600), 86'400));
  return Credentials{.source = file.string(), .token = token, .expiry = std::chrono::system_clock::now() + life};
}

Path gcloudCredentialsFile() {
  const std::string folder = variable({"CLOUDSDK_CONFIG"});
  return Path(folder.empty() ? variable({"HOME"}) + "/.config/gcloud" : folder) /
         "application_default_credentials.json";
}

}  // namespace

Result<Credentials> findGoogleCredentials(const std::stop_token& stop) {
  const std::string named = variable({"GOOGLE_APPLICATION_CREDENTIALS"});
  const Path file = named.empty() ? gcloudCredentialsFile() : Path(named);
  const auto text = readTextFile(file, 1 << 20);
  if (!text && !named.empty()) return fail("GOOGLE_APPLICATION_CREDENTIALS is set, but {}", text.error().message);
  const auto account = parseLeniently(text.value_or(""));
  const std::string type = textField(account, "type");
  if (type == "authorized_user") return tradeForToken(file, tokenUrlOf(account), userGrant(account), stop);
  if (type == "service_account") return tradeForToken(file, tokenUrlOf(account), serviceAccountGrant(account), stop);

  std::string token =
      outputOfCommand({"gcloud", "auth", "application-default", "print-access-token"}, stop).value_or("");
  absl::StripAsciiWhitespace(&token);
  if (token.empty() && !named.empty())
    return fail("{} holds no user's or service account's key, and gcloud gave no token for it", file.string());
  if (token.empty()) return Credentials{};
  // gcloud does not say how long its token lasts. If it is less, a refusal renews it.
  return Credentials{
      .source = "gcloud", .token = token, .expiry = std::chrono::system_clock::now() + std::chrono::minutes(45)};
}

}  // namespace rs
