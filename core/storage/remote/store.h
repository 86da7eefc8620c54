// A bucket or a web server. This class retries, resumes and words the failures; each service has a subclass that spells
// its requests. Blocks its callers; usable on any thread.
#pragma once

#include "core/base/record_set.h"
#include "core/storage/remote/credentials.h"
#include "core/storage/remote/retry.h"
#include "core/storage/unnamed_file.h"

namespace rs {

struct StoreFailure {
  enum class Kind : std::uint8_t { Missing, Denied, Other };

  Kind kind = Kind::Other;
  Error error;
};

template <class T>
using Answer = tl::expected<T, StoreFailure>;

/// "cannot read ADDRESS: CAUSE", with the remedy that suits its kind.
tl::unexpected<StoreFailure> storeFailure(StoreFailure::Kind kind, std::string_view address, std::string_view cause);

struct ObjectInfo {
  std::string key;
  std::uint64_t size = 0;
  /// Its generation, ETag or time. Empty if nothing tells its versions apart.
  std::string tag;
  /// Whether the server can only send it from its start.
  bool isStream = false;
  /// What came along with the description: its first bytes, or a copy of all of it.
  std::string head;
  std::shared_ptr<UnnamedFile> copy;
};

struct ListingPage {
  std::vector<ObjectInfo> objects;
  /// Each ends with a slash.
  std::vector<std::string> folders;
  /// Empty on the last page.
  std::string next;
};

class Store {
 public:
  /// `root` is what comes before a key in its public address. `keeper` is null where there is no signing in.
  Store(std::string root, std::shared_ptr<CredentialKeeper> keeper)
      : root_(std::move(root)), keeper_(std::move(keeper)) {}
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  virtual ~Store() = default;

  [[nodiscard]] std::string addressOf(std::string_view key) const { return root_ + std::string(key); }
  /// Tells the object from those of the same address at other endpoints. It may hold secrets, so only hash it.
  [[nodiscard]] virtual std::string identityOf(const std::string& key) const = 0;

  [[nodiscard]] virtual bool canList() const { return true; }
  /// The keys that start with `prefix`, cut after their next slash, in order.
  virtual Answer<ListingPage> list(const std::string& prefix, const std::string& page, const std::stop_token& stop) = 0;
  virtual Answer<ObjectInfo> describe(const std::string& key, const std::stop_token& stop) = 0;
  /// Gives `take` each of these bytes of this version once, in order.
  Status fetch(const ObjectInfo& object, Range bytes, const std::function<void(Bytes)>& take,
               const std::stop_token& stop);

 protected:
  struct Question {
    /// What it is about.
    std::string key;
    /// For the log.
    std::string action;
    /// Called for each attempt.
    std::function<HttpRequest(const Credentials&)> request;
    BodyReader reader;
    /// Whether an attempt has brought the answer nearer, since this was last asked.
    std::function<bool()> progressed;
    /// Whether it names a version, so that a missing object is one that changed.
    bool isPinned = false;
  };

  /// Gives a whole response of success, or of 416.
  Answer<HttpResponse> ask(const Question& question, const std::stop_token& stop);
  [[nodiscard]] tl::unexpected<StoreFailure> strangeAnswer(std::string_view key) const;

  /// `range` is the value of a Range header.
  [[nodiscard]] virtual HttpRequest readRequest(const ObjectInfo& object, const std::string& range,
                                                const Credentials& credentials) const = 0;
  /// The version that a response is of, if it says.
  [[nodiscard]] virtual std::string tagOf(const HttpResponse& response) const = 0;
  /// The service's one word for a failure. Its sentences are never shown, since they may quote the request.
  [[nodiscard]] virtual std::string codeOf(const HttpResponse& /*response*/) const { return {}; }
  /// Learns from a refusal how to ask. True if it is worth asking again.
  virtual bool adaptTo(const HttpResponse& /*refusal*/) { return false; }
  /// The next step after a denial.
  [[nodiscard]] virtual std::string accessAdvice(const Credentials& credentials) const = 0;

 private:
  [[nodiscard]] tl::unexpected<StoreFailure> explain(const Question& question, const HttpResponse& response,
                                                     const Credentials& credentials) const;

  std::string root_;
  std::shared_ptr<CredentialKeeper> keeper_;
  ServiceHealth health_;
};

/// What a response holds of its object.
struct BodyExtent {
  std::uint64_t begin = 0;
  std::optional<std::uint64_t> objectSize;
};
/// Nothing if its Content-Range makes no sense.
std::optional<BodyExtent> extentOf(const HttpResponse& response);

std::shared_ptr<Store> makeGoogleStore(const std::string& bucket, std::shared_ptr<CredentialKeeper> keeper);
std::shared_ptr<Store> makeS3Store(const std::string& bucket, std::shared_ptr<CredentialKeeper> keeper);
/// Its keys are what follows `origin` in public names.
std::shared_ptr<Store> makeWebStore(const std::string& origin);

}  // namespace rs
