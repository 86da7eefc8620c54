// The hashes and signatures that signing in needs, from OpenSSL. Usable on any thread.
#pragma once

#include "core/base/bytes.h"
#include "core/base/result.h"

namespace rs {

/// Must have succeeded before the others are called.
Status loadCrypto();

std::string sha256(Bytes bytes);
std::string hmacSha256(Bytes key, Bytes bytes);
/// RS256. Fails if `pem` is no private key.
Result<std::string> signWithRsa(Bytes pem, Bytes bytes);

}  // namespace rs
