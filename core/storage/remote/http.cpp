#include "core/storage/remote/http.h"

#include <atomic>
#include <memory>
#include <mutex>

#include <absl/cleanup/cleanup.h>
#include <absl/strings/ascii.h>
#include <curl/curl.h>

#include "core/storage/remote/loaded_library.h"
#include "core/storage/remote/settings.h"
#include "core/storage/remote/url.h"

namespace rs {
namespace {

constexpr std::size_t kMaxKeptBody = 32 << 20;
constexpr std::size_t kMaxIdleConnections = 48;
constexpr int kMaxRedirects = 8;

std::atomic<std::uint64_t> receivedSoFar = 0;

struct Curl : LoadedLibrary {
  Curl() : LoadedLibrary({"libcurl.so.4", "libcurl-gnutls.so.4"}) {
    constexpr unsigned kOldestVersion = 0x075700;
    usable =
        isWhole() && version(CURLVERSION_NOW)->version_num >= kOldestVersion && start(CURL_GLOBAL_DEFAULT) == CURLE_OK;
  }

  RS_LOADED(version, curl_version_info);
  RS_LOADED(start, curl_global_init);
  RS_LOADED(newEasy, curl_easy_init);
  RS_LOADED(freeEasy, curl_easy_cleanup);
  RS_LOADED(reset, curl_easy_reset);
  RS_LOADED(set, curl_easy_setopt);
  RS_LOADED(get, curl_easy_getinfo);
  RS_LOADED(explain, curl_easy_strerror);
  RS_LOADED(append, curl_slist_append);
  RS_LOADED(freeList, curl_slist_free_all);
  RS_LOADED(newMulti, curl_multi_init);
  RS_LOADED(freeMulti, curl_multi_cleanup);
  RS_LOADED(add, curl_multi_add_handle);
  RS_LOADED(remove, curl_multi_remove_handle);
  RS_LOADED(perform, curl_multi_perform);
  RS_LOADED(poll, curl_multi_poll);
  RS_LOADED(wake, curl_multi_wakeup);
  RS_LOADED(nextMessage, curl_multi_info_read);
  bool usable = false;
};

const Curl& curl() {
  static const Curl library;
  return library;
}

/// The multi handle keeps the sockets, and lets another thread end a wait.
struct Connection {
  Connection() = default;
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() {
    curl().freeEasy(easy);
    curl().freeMulti(multi);
  }

  CURL* easy = curl().newEasy();
  CURLM* multi = curl().newMulti();
};

class IdleConnections {
 public:
  std::unique_ptr<Connection> take() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) return std::make_unique<Connection>();
    auto connection = std::move(idle_.back());
    idle_.pop_back();
    return connection;
  }

  void keep(std::unique_ptr<Connection> connection) {
    const std::scoped_lock lock(mutex_);
    if (idle_.size() < kMaxIdleConnections) idle_.push_back(std::move(connection));
  }

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<Connection>> idle_;
};

IdleConnections& idleConnections() {
  // Never destroyed: OpenSSL may have shut down by then.
  static auto* const connections = new IdleConnections;
  return *connections;
}

struct Transfer {
  const BodyReader& reader;
  HttpResponse response;
  std::string redirect;
  std::uint64_t offset = 0;
  bool hungUp = false;
  std::chrono::steady_clock::time_point lastHeard = std::chrono::steady_clock::now();
};

std::size_t takeHeader(char* data, std::size_t /*one*/, std::size_t size, void* context) {
  Transfer& transfer = *static_cast<Transfer*>(context);
  const std::string_view line(data, size);
  if (line.starts_with("HTTP/")) {
    transfer.response.headers.clear();
    transfer.response.status = static_cast<int>(wholeNumber(line.substr(line.find(' ') + 1, 3)).value_or(0));
  } else if (const std::size_t colon = line.find(':'); colon != std::string_view::npos) {
    std::string value(line.substr(colon + 1));
    absl::StripAsciiWhitespace(&value);
    transfer.response.headers[absl::AsciiStrToLower(std::string(line.substr(0, colon)))] = std::move(value);
  }
  transfer.lastHeard = std::chrono::steady_clock::now();
  return size;
}

std::size_t takeBody(char* data, std::size_t /*one*/, std::size_t size, void* context) {
  Transfer& transfer = *static_cast<Transfer*>(context);
  receivedSoFar += size;
  if (transfer.reader && transfer.response.isSuccess()) {
    transfer.hungUp = !transfer.reader(transfer.response, transfer.offset, Bytes(data, size));
    transfer.offset += size;
  } else {
    if (transfer.response.body.size() > kMaxKeptBody) return CURL_WRITEFUNC_ERROR;
    transfer.response.body.append(data, size);
  }
  transfer.lastHeard = std::chrono::steady_clock::now();
  return transfer.hungUp ? CURL_WRITEFUNC_ERROR : size;
}

HttpResponse brokenDown(HttpResponse response, Breakdown breakdown, std::string cause) {
  response.breakdown = breakdown;
  response.cause = std::move(cause);
  return response;
}

HttpResponse judgeTransfer(Transfer& transfer, CURLcode code) {
  if (code == CURLE_OK || transfer.hungUp) return std::move(transfer.response);
  const auto broken = [&](Breakdown breakdown, std::string cause) {
    return brokenDown(std::move(transfer.response), breakdown, std::move(cause));
  };
  switch (code) {
    case CURLE_COULDNT_RESOLVE_PROXY:
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_CONNECT: return broken(Breakdown::Unreachable, curl().explain(code));
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE:
      return broken(
          Breakdown::Lasting,
          "the server's certificate cannot be verified; to trust a private authority, name its file in SSL_CERT_FILE");
    case CURLE_WRITE_ERROR: return broken(Breakdown::Lasting, "the server's answer is too long");
    case CURLE_UNSUPPORTED_PROTOCOL:
    case CURLE_URL_MALFORMAT: return broken(Breakdown::Lasting, "it does not lead to a valid http or https address");
    case CURLE_PARTIAL_FILE: return broken(Breakdown::Interrupted, "the connection was cut");
    case CURLE_OPERATION_TIMEDOUT: return broken(Breakdown::Interrupted, "the server was silent for too long");
    default: return broken(Breakdown::Interrupted, curl().explain(code));
  }
}

void setOptions(CURL* easy, const HttpRequest& request, curl_slist* headers, Transfer& transfer) {
  const auto set = [easy](CURLoption option, auto value) { curl().set(easy, option, value); };
  set(CURLOPT_URL, request.url.c_str());
  set(CURLOPT_PROTOCOLS_STR, "http,https");
  set(CURLOPT_SSL_VERIFYPEER, 1L);
  set(CURLOPT_SSL_VERIFYHOST, 2L);
  if (const std::string authorities = variable({"SSL_CERT_FILE", "CURL_CA_BUNDLE", "AWS_CA_BUNDLE"});
      !authorities.empty())
    set(CURLOPT_CAINFO, authorities.c_str());
  // A key may hold "/../".
  set(CURLOPT_PATH_AS_IS, 1L);
  set(CURLOPT_NOSIGNAL, 1L);
  // Otherwise a stop would wait for a name lookup to end.
  set(CURLOPT_QUICK_EXIT, 1L);
  // Each connection carries one range at a time, and HTTP/2 would only add its flow control.
  set(CURLOPT_HTTP_VERSION, static_cast<long>(CURL_HTTP_VERSION_1_1));
  set(CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
  set(CURLOPT_BUFFERSIZE, 128L << 10);
  set(CURLOPT_USERAGENT, "recordscope");
  set(CURLOPT_HTTPHEADER, headers);
  if (request.form) set(CURLOPT_POSTFIELDS, request.form->c_str());
  set(CURLOPT_HEADERFUNCTION, &takeHeader);
  set(CURLOPT_HEADERDATA, &transfer);
  set(CURLOPT_WRITEFUNCTION, &takeBody);
  set(CURLOPT_WRITEDATA, &transfer);
}

CURLcode awaitTransfer(CURLM* multi, const Transfer& transfer, const std::stop_token& stop) {
  const auto longestSilence = std::max(patience() * 2 / 5, std::chrono::milliseconds(1000));
  const std::stop_callback waker(stop, [multi] { curl().wake(multi); });
  while (!stop.stop_requested()) {
    int count = 0;
    if (curl().perform(multi, &count) != CURLM_OK) return CURLE_FAILED_INIT;
    if (const CURLMsg* done = curl().nextMessage(multi, &count)) return done->data.result;
    if (std::chrono::steady_clock::now() - transfer.lastHeard > longestSilence) return CURLE_OPERATION_TIMEDOUT;
    curl().poll(multi, nullptr, 0, 250, nullptr);
  }
  return CURLE_ABORTED_BY_CALLBACK;
}

CURLcode runTransfer(const HttpRequest& request, Transfer& transfer, const std::stop_token& stop) {
  curl_slist* headers = nullptr;
  const absl::Cleanup freer = [&headers] { curl().freeList(headers); };
  for (const auto* lines : {&request.headers, &request.secretHeaders})
    for (const std::string& line : *lines) headers = curl().append(headers, line.c_str());

  auto connection = idleConnections().take();
  if (connection->easy == nullptr || connection->multi == nullptr) return CURLE_FAILED_INIT;
  setOptions(connection->easy, request, headers, transfer);
  curl().add(connection->multi, connection->easy);
  const CURLcode code = awaitTransfer(connection->multi, transfer, stop);
  const char* redirect = nullptr;
  curl().get(connection->easy, CURLINFO_REDIRECT_URL, &redirect);
  if (code == CURLE_OK && redirect != nullptr) transfer.redirect = redirect;
  curl().remove(connection->multi, connection->easy);
  curl().reset(connection->easy);
  idleConnections().keep(std::move(connection));
  return code;
}

}  // namespace

HttpResponse sendRequest(HttpRequest request, const BodyReader& reader, const std::stop_token& stop) {
  if (!curl().usable)
    return brokenDown({}, Breakdown::Lasting, "addresses need libcurl 7.87 or later; install libcurl4");
  // Redirects are followed here, since libcurl would pass on every secret header but Authorization.
  for (int redirects = 0; redirects <= kMaxRedirects; ++redirects) {
    Transfer transfer{.reader = reader};
    const CURLcode code = runTransfer(request, transfer, stop);
    if (transfer.redirect.empty() || !request.followsRedirects) return judgeTransfer(transfer, code);
    if (request.url.starts_with("https://") && !transfer.redirect.starts_with("https://"))
      return brokenDown({}, Breakdown::Lasting, "the server redirects from https to an address that is not encrypted");
    if (originOf(transfer.redirect) != originOf(request.url)) request.secretHeaders.clear();
    request.url = transfer.redirect;
  }
  return brokenDown({}, Breakdown::Lasting, "the server redirects without end");
}

std::uint64_t receivedBytes() {
  return receivedSoFar;
}

}  // namespace rs
