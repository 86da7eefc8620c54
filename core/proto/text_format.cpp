#include "core/proto/text_format.h"

#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/text_format.h>

namespace rs {
namespace {

struct FirstTextError : google::protobuf::io::ErrorCollector {
  void AddError(int line, int column, const std::string& message) override {
    if (text.empty()) text = fmt::format("line {}, column {}: {}", line + 1, column + 1, message);
  }
  std::string text;
};

}  // namespace

Status parseTextFormat(const std::string& text, google::protobuf::Message& message) {
  constexpr int kDeepestText = 100;
  FirstTextError error;
  google::protobuf::TextFormat::Parser parser;
  parser.RecordErrorsTo(&error);
  parser.AllowUnknownField(true);
  parser.AllowUnknownExtension(true);
  parser.SetRecursionLimit(kDeepestText);
  if (!parser.ParseFromString(text, &message)) return fail("{}", error.text);
  return {};
}

}  // namespace rs
