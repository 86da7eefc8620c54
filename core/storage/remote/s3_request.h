// Where a request to S3 goes, and its signature (version 4). Stateless.
#pragma once

#include <ctime>

#include "core/storage/remote/credentials.h"
#include "core/storage/remote/http.h"
#include "core/storage/remote/url.h"

namespace rs {

struct S3Request {
  /// Empty for AWS itself.
  std::string endpoint;
  std::string region;
  std::string bucket;
  std::string key;
  UrlQuery query;
  /// By their names in lower case.
  std::map<std::string, std::string> headers;
};

/// Unless it is anonymous, `loadCrypto` must have succeeded.
HttpRequest signS3Request(S3Request request, const Credentials& credentials, std::time_t now);

}  // namespace rs
