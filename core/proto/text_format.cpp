#include "core/proto/text_format.h"

#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/text_format.h>

namespace rs {
namespace {

struct FirstTextError : google::protobuf::io::ErrorCollector {
  void AddError(int line, int column, const std::string& message) override {
    if (text.empty()) text = fmt::format("line {}, column {}: {}", line + 1, column + 1, message);
  }
  void AddWarning(int line, int /*column*/, const std::string& message) override {
    constexpr std::string_view kLead = "has no field named \"";
    const std::size_t lead = message.find(kLead);
    if (lead == std::string::npos) return;
    const std::size_t start = lead + kLead.size();
    skipped.emplace(message.substr(start, message.find('"', start) - start), line + 1);
  }
  std::string text;
  SkippedFields skipped;
};

}  // namespace

Status parseTextFormat(const std::string& text, google::protobuf::Message& message, SkippedFields* skipped) {
  constexpr int kDeepestText = 100;
  FirstTextError error;
  google::protobuf::TextFormat::Parser parser;
  parser.RecordErrorsTo(&error);
  parser.AllowUnknownField(true);
  parser.AllowUnknownExtension(true);
  parser.SetRecursionLimit(kDeepestText);
  if (!parser.ParseFromString(text, &message)) return fail("{}", error.text);
  if (skipped != nullptr) *skipped = std::move(error.skipped);
  return {};
}

}  // namespace rs
