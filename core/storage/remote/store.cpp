#include "core/storage/remote/store.h"

#include <absl/strings/ascii.h>

#include "core/base/log.h"
#include "core/base/text.h"
#include "core/storage/remote/settings.h"

namespace rs {
namespace {

std::string changedCause(int status) {
  return fmt::format("it changed on the server while it was read (HTTP {}); open it again to read the new version",
                     status);
}

std::string statusWords(const HttpResponse& response, const std::string& code) {
  if (response.breakdown != Breakdown::None) return response.cause;
  const bool isWord = !code.empty() && code.size() <= 48 && std::ranges::all_of(code, absl::ascii_isalpha);
  return fmt::format("HTTP {}{}", response.status, isWord ? " " + code : "");
}

}  // namespace

tl::unexpected<StoreFailure> storeFailure(StoreFailure::Kind kind, std::string_view address, std::string_view cause) {
  return tl::unexpected(StoreFailure{kind,
                                     {fmt::format("cannot read {}: {}", address, cause),
                                      kind == StoreFailure::Kind::Missing ? Remedy::None : Remedy::TryAgain}});
}

std::optional<BodyExtent> extentOf(const HttpResponse& response) {
  if (response.status != 206) return BodyExtent{0, wholeNumber(response.header("content-length"))};
  const std::string range = response.header("content-range");
  if (!range.starts_with("bytes ")) return std::nullopt;
  const auto begin = wholeNumber(range.substr(6, range.find('-') - 6));
  if (!begin) return std::nullopt;
  return BodyExtent{*begin, wholeNumber(range.substr(range.find('/') + 1))};
}

tl::unexpected<StoreFailure> Store::strangeAnswer(std::string_view key) const {
  return storeFailure(StoreFailure::Kind::Other, addressOf(key),
                      "the server's answer makes no sense; check the address, the endpoint and any proxy");
}

tl::unexpected<StoreFailure> Store::explain(const Question& question, const HttpResponse& response,
                                            const Credentials& credentials) const {
  using enum StoreFailure::Kind;
  const std::string address = addressOf(question.key);
  const std::string code = codeOf(response);
  const std::string status = statusWords(response, code);
  const auto because = [&](StoreFailure::Kind kind, std::string_view what, std::string_view nextStep) {
    return storeFailure(kind, address, fmt::format("{} ({}); {}", what, status, nextStep));
  };
  if (response.breakdown == Breakdown::Lasting) return storeFailure(Other, address, response.cause);
  if (response.breakdown == Breakdown::Unreachable)
    return because(Other, "the server cannot be reached", "check the address and the network, and try again");
  if (response.breakdown != Breakdown::None || isPassingFailure(response))
    return because(Other, "the service kept failing", "this says nothing about the data, so try again later");
  const bool gone = response.status == 404 || response.status == 410;
  if (question.isPinned && (gone || response.status == 412))
    return storeFailure(Other, address, changedCause(response.status));
  if (gone && code == "NoSuchBucket") return because(Missing, "there is no such bucket", "check its name");
  if (gone) return because(Missing, "there is no such object", "check the address");
  if (code == "InvalidObjectState") return because(Other, "it is archived", "restore it first");
  if (code == "RequestTimeTooSkewed") return because(Other, "this computer's clock is wrong", "set it and try again");
  if (response.status == 401 || response.status == 403 ||
      isOneOf(code, {"ExpiredToken", "InvalidToken", "UserProjectMissing"}))
    return because(Denied, "access is denied", accessAdvice(credentials));
  return because(Other, "the server refused the request", "check the address and the endpoint");
}

Answer<HttpResponse> Store::ask(const Question& question, const std::stop_token& stop) {
  const std::string address = addressOf(question.key);
  Retry retry(health_);
  CredentialsPtr refused;
  int adaptations = 0;
  while (!stop.stop_requested()) {
    const auto credentials = keeper_ ? keeper_->current(stop, refused) : std::make_shared<const Credentials>();
    if (!credentials) return storeFailure(StoreFailure::Kind::Other, address, credentials.error().message);
    HttpResponse response = sendRequest(question.request(**credentials), question.reader, stop);
    if (stop.stop_requested()) break;
    const std::string code = response.isSuccess() ? "" : codeOf(response);
    logVerbose("{} {}: {}", question.action, address, statusWords(response, code));

    if (question.progressed && question.progressed()) {
      retry.noteProgress();
      refused = nullptr;
    }
    if (isPassingFailure(response) || code == "RequestTimeout") {
      if (retry.backOff(response, stop) || stop.stop_requested()) continue;
    } else if (response.breakdown == Breakdown::None) {
      health_.noteSuccess();
      if (response.isSuccess() || response.status == 416) return response;
      const bool expired = response.status == 401 || isOneOf(code, {"ExpiredToken", "TokenRefreshRequired"});
      if (expired && !refused && !(*credentials)->isAnonymous()) {
        refused = *credentials;
        continue;
      }
      if (adaptations++ < 2 && adaptTo(response)) continue;
    }
    return explain(question, response, **credentials);
  }
  return storeFailure(StoreFailure::Kind::Other, address, "it was stopped");
}

Status Store::fetch(const ObjectInfo& object, Range bytes, const std::function<void(Bytes)>& take,
                    const std::stop_token& stop) {
  std::uint64_t next = bytes.begin;
  std::uint64_t attemptStart = next;
  std::uint64_t bodyStart = 0;
  std::optional<StoreFailure> wrong;
  const auto changed = [&](int status) {
    return storeFailure(StoreFailure::Kind::Other, addressOf(object.key), changedCause(status)).value();
  };
  const auto check = [&](const HttpResponse& response) {
    const auto extent = extentOf(response);
    const std::string tag = tagOf(response);
    if (!extent || extent->begin > next) {
      wrong = strangeAnswer(object.key).value();
    } else if (extent->objectSize.value_or(object.size) != object.size ||
               (!tag.empty() && !object.tag.empty() && tag != object.tag)) {
      wrong = changed(response.status);
    } else {
      bodyStart = extent->begin;
    }
  };
  const Question question{.key = object.key,
                          .action = fmt::format("read {}-{} of", bytes.begin, bytes.end),
                          .request =
                              [&](const Credentials& credentials) {
                                attemptStart = next;
                                // A cut may come after the last byte, and a range cannot be empty.
                                return readRequest(
                                    object, fmt::format("bytes={}-{}", std::min(next, bytes.end - 1), bytes.end - 1),
                                    credentials);
                              },
                          .reader =
                              [&](const HttpResponse& response, std::uint64_t offset, Bytes piece) {
                                if (offset == 0) check(response);
                                if (wrong) return false;
                                // A server that ignores the range sends more on both sides of it.
                                const std::uint64_t at = bodyStart + offset;
                                if (at + piece.size() > next && next < bytes.end) {
                                  const Bytes wanted = piece.substr(next - at, bytes.end - next);
                                  take(wanted);
                                  next += wanted.size();
                                }
                                return at + piece.size() <= bytes.end;
                              },
                          .progressed = [&] { return next > attemptStart; },
                          .isPinned = true};
  // A server may send less than was asked for.
  while (next < bytes.end) {
    const auto response = ask(question, stop);
    if (next == bytes.end) break;
    if (!response) return tl::unexpected(response.error().error);
    if (!wrong && next == attemptStart) wrong = changed(response->status);
    if (wrong) return tl::unexpected(wrong->error);
  }
  return {};
}

}  // namespace rs
