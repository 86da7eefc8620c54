#include "core/checks/user_code/user_function.h"

#include <cstdlib>
#include <future>

#include <absl/strings/str_split.h>
#include <nlohmann/json.hpp>
#include <re2/re2.h>

#include "core/base/text.h"
#include "core/media/codecs/decode.h"

namespace rs {
namespace {

constexpr std::uint64_t kMaxSourceSize = 16 << 20;

RaisedError raisedErrorIn(const nlohmann::json& json) {
  return {json.value("message", ""), json.value("node", ""), json.value("line", std::size_t{0}),
          json.value("code", "")};
}

}  // namespace

Result<FunctionChoice> FunctionChoice::parse(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  if (colon != text.npos && colon > 0 && colon + 1 < text.size())
    return FunctionChoice{text.substr(0, colon), std::string(text.substr(colon + 1))};
  const auto names = functionsIn(text.substr(0, colon));
  return fail("name the file and its function, as in {}:{}", names ? text.substr(0, colon) : "parser.py",
              names && !names->empty() ? names->front() : "parse");
}

std::string FunctionChoice::title() const {
  return quoteName(function);
}

Result<std::vector<std::string>> functionsIn(const Path& file) {
  return readTextFile(file, kMaxSourceSize).map([](const std::string& source) {
    std::vector<std::string> parsers;
    std::vector<std::string> others;
    for (const std::string& part : std::vector<std::string>(absl::StrSplit("\n" + source, "\ndef "))) {
      static const RE2 kName(R"(^\s*([\pL_][\pL\d_]*)\s*\()");
      if (std::string name; RE2::PartialMatch(part, kName, &name))
        (RE2::PartialMatch(part, R"(parse_\w*example)") ? parsers : others).push_back(name);
    }
    parsers.insert(parsers.end(), others.begin(), others.end());
    return parsers;
  });
}

std::string RaisedError::placeText(const Path& file) const {
  return line == 0 ? "" : fmt::format("line {} of {}, {}", line, printable(file.filename().string()), quoteName(code));
}

struct UserFunction::Reply {
  nlohmann::json json;
  std::string raw;
};

UserFunction::~UserFunction() {
  process_.reset();
  std::error_code ignored;
  if (!temporary_.empty()) remove_all(temporary_, ignored);
}

Result<UserFunction::Reply> UserFunction::awaitReply(Bytes request, std::chrono::seconds patience,
                                                     const std::stop_token& stop) {
  for (;; request = {}) {
    const auto message = process_->exchange(request, stop, patience);
    if (!message) return fail(message);
    const std::size_t end = std::min(message->find('\n'), message->size());
    Reply reply{nlohmann::json::parse(message->substr(0, end), nullptr, false),
                message->substr(std::min(end + 1, message->size()))};
    if (!reply.json.is_object()) return fail("{} answered with something else than it was asked for", choice_.python);
    if (const auto working = reply.json.find("working"); working == reply.json.end()) {
      constexpr std::size_t kMaxPrinted = 4000;
      printed_ += reply.json.value("printed", "");
      printed_.erase(0, printed_.size() - std::min(printed_.size(), kMaxPrinted));
      return reply;
    } else if (working->is_number()) {
      announced_ = working->get<std::size_t>();
    }
  }
}

Result<std::optional<RaisedError>> UserFunction::launch(const std::stop_token& stop) {
  if (untraced_ || (process_ && process_->alive())) return untraced_;
  const std::string file = choice_.file;
  const auto source = readFile(choice_.file, kMaxSourceSize);
  if (!source) return fail(source);
  if (source_ && *source_ != *source) return fail("{} has changed; run it again", file);
  source_ = *source;
  if (temporary_.empty()) {
    std::error_code ignored;
    std::string name = std::filesystem::temp_directory_path(ignored) / "recordscope-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) return fail("cannot make {}: {}", name, lastSystemError());
    temporary_ = name;
  }
  auto process = ChildProcess::start({choice_.python, "-B", bundledFile("python/run_function.py"),
                                      absolute(choice_.file).lexically_normal(), choice_.function, temporary_},
                                     "Python");
  if (!process) return fail(process, Remedy::ChoosePython);
  process_ = std::move(*process);
  const auto reply = awaitReply({}, 4 * choice_.timeout, stop);
  if (!reply)
    return tl::unexpected(
        Error{fmt::format("while it imported {}, {}", file, reply.error().message), reply.error().remedy});
  const nlohmann::json& json = reply->json;
  if (json.contains("version")) return std::nullopt;
  process_.reset();
  if (json.contains("notTraced")) return untraced_ = raisedErrorIn(json["notTraced"]);
  if (json.contains("noTensorFlow"))
    return tl::unexpected(Error{json.value("noTensorFlow", "") + " has no TensorFlow", Remedy::ChoosePython});
  const RaisedError error = raisedErrorIn(json.value("notLoaded", nlohmann::json::object()));
  return fail("{} does not load: {}{}", file, error.message,
              error.line == 0 ? "" : fmt::format(" (line {}, {})", error.line, quoteName(error.code)));
}

Result<std::optional<RaisedError>> UserFunction::start(const std::stop_token& stop) {
  const std::scoped_lock lock(mutex_);
  return launch(stop);
}

Result<UserFunction::Reply> UserFunction::ask(char command, std::span<const std::string> records,
                                              const std::stop_token& stop) {
  const auto untraced = launch(stop);
  if (!untraced) return fail(untraced);
  if (*untraced) return fail("{}", (*untraced)->message);
  std::uint64_t size = 1 + sizeof(std::uint32_t) * (1 + records.size());
  for (const std::string& record : records) size += record.size();
  std::string request;
  appendRaw(request, size);
  request += command;
  appendRaw(request, static_cast<std::uint32_t>(records.size()));
  for (const std::string& record : records) appendRaw(request, static_cast<std::uint32_t>(record.size()));
  for (const std::string& record : records) request += record;
  return awaitReply(request, choice_.timeout, stop);
}

Result<BatchVerdict> UserFunction::check(std::span<const std::string> records, bool withShapes,
                                         const std::stop_token& stop, std::optional<std::size_t>& culprit) {
  const std::scoped_lock lock(mutex_);
  const auto reply = ask(withShapes ? 's' : 'c', records, stop);
  if (!reply) {
    // Run again one by one, each record is announced before it can bring the process down.
    announced_.reset();
    if (!stop.stop_requested() && !ask('n', records, stop)) culprit = announced_;
    return fail(reply);
  }
  const nlohmann::json& json = reply->json;
  BatchVerdict verdict{.unrepeated = json.at("unrepeated"), .nans = json.at("nans")};
  for (const auto& failure : json.at("failures"))
    verdict.failures.emplace_back(failure.at("place"), raisedErrorIn(failure));
  for (const auto& each : json.at("shapes"))
    verdict.shapes[each.at("output")][each.at("shape")] = each.at("places").get<BatchVerdict::Places>();
  return verdict;
}

Result<FunctionResult> UserFunction::call(const std::string& record, const std::stop_token& stop) {
  const std::scoped_lock lock(mutex_);
  std::stop_source hung;
  auto asked = std::async(std::launch::async, [&] { return ask('v', {&record, 1}, hung.get_token()); });
  while (asked.wait_for(std::chrono::seconds(1)) != std::future_status::ready) {
    if (stop.stop_requested()) hung.request_stop();
  }
  const auto reply = asked.get();
  if (!reply) return fail(reply);
  if (reply->json.contains("failure")) return FunctionResult{.failure = raisedErrorIn(reply->json["failure"])};
  FunctionResult result;
  Bytes rest = reply->raw;
  for (const auto& each : reply->json.at("outputs")) {
    FunctionOutput& output =
        result.outputs.emplace_back(FunctionOutput{each.at("name"), each.at("form"), {.dtype = DType::String}});
    for (const std::size_t size : each.at("sizes")) {
      output.value.strings.emplace_back(rest.substr(0, size));
      rest.remove_prefix(output.value.strings.back().size());
    }
    output.value.shape = {std::ssize(output.value.strings)};
    if (each.at("text")) continue;
    auto decoded = decode(output.value.strings.at(0));
    if (!decoded) return fail("the output {} cannot be shown: {}", quoteName(output.name), decoded.error().message);
    output.value = std::move(decoded->array);
  }
  return result;
}

bool UserFunction::isOutdated() {
  const std::scoped_lock lock(mutex_);
  return source_ && readFile(choice_.file, kMaxSourceSize).value_or("") != *source_;
}

std::string UserFunction::printed() {
  const std::scoped_lock lock(mutex_);
  return printed_;
}

}  // namespace rs
