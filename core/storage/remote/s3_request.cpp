#include "core/storage/remote/s3_request.h"

#include <absl/strings/escaping.h>
#include <fmt/chrono.h>

#include "core/storage/remote/crypto.h"

namespace rs {
namespace {

std::string s3UrlOf(const S3Request& request) {
  const std::string path = "/" + percentEncoded(request.key, "/");
  const std::string bucketAndPath = "/" + request.bucket + (request.key.empty() ? "" : path);
  if (!request.endpoint.empty()) return request.endpoint + bucketAndPath;
  const std::string host =
      fmt::format("s3.{}.amazonaws.com{}", request.region, request.region.starts_with("cn-") ? ".cn" : "");
  // AWS's certificate does not cover a name with more dots, and old names may be no host names at all.
  const bool fitsHost = request.bucket.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string::npos;
  return fitsHost ? "https://" + request.bucket + "." + host + path : "https://" + host + bucketAndPath;
}

}  // namespace

HttpRequest signS3Request(S3Request request, const Credentials& credentials, std::time_t now) {
  const std::string url = s3UrlOf(request);
  const std::string query = queryText(request.query);
  // A signature holds for one host, so a redirect is answered by signing again.
  HttpRequest http{.url = query.empty() ? url : url + "?" + query, .followsRedirects = false};
  if (credentials.isAnonymous()) {
    for (const auto& [name, value] : request.headers) http.headers.push_back(name + ": " + value);
    return http;
  }

  const std::string_view origin = originOf(url);
  const std::string time = fmt::format("{:%Y%m%dT%H%M%SZ}", fmt::gmtime(now));
  const std::string emptyHash = absl::BytesToHexString(sha256(""));
  request.headers["host"] = origin.substr(origin.find("://") + 3);
  request.headers["x-amz-content-sha256"] = emptyHash;
  request.headers["x-amz-date"] = time;
  if (!credentials.token.empty()) request.headers["x-amz-security-token"] = credentials.token;
  std::string lines;
  std::string names;
  for (const auto& [name, value] : request.headers) {
    lines += name + ":" + value + "\n";
    names += (names.empty() ? "" : ";") + name;
    http.secretHeaders.push_back(name + ": " + value);
  }

  const std::string day = time.substr(0, 8);
  const std::string scope = fmt::format("{}/{}/s3/aws4_request", day, request.region);
  const std::string canonical =
      fmt::format("GET\n{}\n{}\n{}\n{}\n{}", url.substr(origin.size()), query, lines, names, emptyHash);
  const std::string text =
      fmt::format("AWS4-HMAC-SHA256\n{}\n{}\n{}", time, scope, absl::BytesToHexString(sha256(canonical)));
  std::string signature = "AWS4" + credentials.secret;
  for (const Bytes part : std::initializer_list<Bytes>{day, request.region, "s3", "aws4_request", text})
    signature = hmacSha256(signature, part);
  http.secretHeaders.push_back(
      fmt::format("Authorization: AWS4-HMAC-SHA256 Credential={}/{}, SignedHeaders={}, Signature={}", credentials.keyId,
                  scope, names, absl::BytesToHexString(signature)));
  return http;
}

}  // namespace rs
