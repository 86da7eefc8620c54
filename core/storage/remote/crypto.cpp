#include "core/storage/remote/crypto.h"

#include <memory>

#include <openssl/hmac.h>
#include <openssl/pem.h>
#include <openssl/sha.h>

#include "core/storage/remote/loaded_library.h"

namespace rs {
namespace {

struct Crypto : LoadedLibrary {
  using LoadedLibrary::LoadedLibrary;
  RS_LOADED(hash, SHA256);
  RS_LOADED(hmac, HMAC);
  RS_LOADED(method, EVP_sha256);
  RS_LOADED(newBuffer, BIO_new_mem_buf);
  RS_LOADED(freeBuffer, BIO_free);
  RS_LOADED(readKey, PEM_read_bio_PrivateKey);
  RS_LOADED(freeKey, EVP_PKEY_free);
  RS_LOADED(newContext, EVP_MD_CTX_new);
  RS_LOADED(freeContext, EVP_MD_CTX_free);
  RS_LOADED(startSigning, EVP_DigestSignInit);
  RS_LOADED(sign, EVP_DigestSign);
};

const Crypto& crypto() {
  static const Crypto library({"libcrypto.so.3"});
  return library;
}

unsigned char* writableBytes(std::string& text) {
  return reinterpret_cast<unsigned char*>(text.data());
}

template <class T, class Free>
std::unique_ptr<T, Free> freedBy(Free release, T* pointer) {
  return {pointer, release};
}

}  // namespace

Status loadCrypto() {
  if (!crypto().isWhole()) return fail("signing in needs libcrypto.so.3; install libssl3");
  return {};
}

std::string sha256(Bytes bytes) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  crypto().hash(unsignedData(bytes), bytes.size(), writableBytes(digest));
  return digest;
}

std::string hmacSha256(Bytes key, Bytes bytes) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  crypto().hmac(crypto().method(), key.data(), static_cast<int>(key.size()), unsignedData(bytes), bytes.size(),
                writableBytes(digest), nullptr);
  return digest;
}

Result<std::string> signWithRsa(Bytes pem, Bytes bytes) {
  const Crypto& ssl = crypto();
  const auto buffer = freedBy(ssl.freeBuffer, ssl.newBuffer(pem.data(), static_cast<int>(pem.size())));
  // Without this, OpenSSL would ask the terminal for the password of a locked key.
  const auto noPassword = [](char*, int, int, void*) { return -1; };
  const auto key = freedBy(ssl.freeKey, ssl.readKey(buffer.get(), nullptr, noPassword, nullptr));
  const auto context = freedBy(ssl.freeContext, ssl.newContext());
  std::string signature(2048, '\0');
  std::size_t size = signature.size();
  if (!key || ssl.startSigning(context.get(), nullptr, ssl.method(), nullptr, key.get()) != 1 ||
      ssl.sign(context.get(), writableBytes(signature), &size, unsignedData(bytes), bytes.size()) != 1)
    return fail("its private key cannot be used");
  signature.resize(size);
  return signature;
}

}  // namespace rs
