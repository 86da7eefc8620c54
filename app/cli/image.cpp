#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/inputs.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "core/tasks/picture.h"

namespace rs {
namespace {

struct ImageOptions {
  Inputs inputs;
  std::uint64_t record = 0;
  std::optional<std::string> feature;
  std::uint64_t index = 0;

  std::string output;
};

void reportImage(const ImageOptions& options, const PictureOutcome& outcome) {
  const auto& [key, reading, range, warnings] = outcome;
  for (const std::string& warning : warnings) printWarning(warning);
  if (options.inputs.json) {
    JsonWriter json;
    options.inputs.begin(json).field("feature", key);
    json.field("kind", reading.wrapping == Wrapping::Base64 ? "base64" : kindName(reading.kind));
    writeShape(json.field("dtype", dtypeName(*reading.dtype)).key("shape"), reading.shape);
    json.field("certainty", certaintyName(reading.certainty)).field("evidence", reading.evidence);
    json.key("range").list(std::array{range.low, range.high});
    printJson(json.endObject());
    return;
  }
  print(fmt::format("Wrote {}: {}, {} ({}{})\n", printable(options.output), quoteName(key), reading.summary(),
                    reading.certainty == Certainty::Guessed ? "guessed: " : "", reading.evidence));
  if (reading.dtype != DType::UInt8) {
    print(fmt::format("Black is {:g} and white is {:g}\n", range.low, range.high));
  }
}

Result<Exit> runImage(ImageOptions options) {
  PictureRequest request{
      .record = options.record, .feature = options.feature, .index = options.index, .output = options.output};
  const auto hasNoKey = [](const std::string& text) { return text.find('=') == std::string::npos; };
  if (const auto text = std::ranges::find_if(options.inputs.views, hasNoKey); text != options.inputs.views.end()) {
    const auto view = View::parse(*text);
    if (!view) return fail(view);
    request.view = *view;
    options.inputs.views.erase(text);
  }
  const auto data = options.inputs.request();
  if (!data) return fail(data);
  request.data = *data;
  return runSavePicture(request, terminalContext()).map([&](const PictureOutcome& outcome) {
    reportImage(options, outcome);
    return Exit::Fine;
  });
}

}  // namespace

void addImage(Command& program) {
  Command command = program.subcommand("image", "Save a record's picture as a PNG");
  const auto options = std::make_shared<ImageOptions>();
  options->inputs.addPathsTo(command);
  command.option("--record", "N", options->record, "The record's number, from 0", Need::Required);
  command.option("--feature", "KEY", options->feature, "The feature to draw, if not the record's main picture");
  command.option("--index", "I", options->index, "Which value, step or frame, from 0");
  command.option("--as", "[KEY=]VIEW", options->inputs.views,
                 "How to read it, such as float32[28,28] or uint8[height,width,3]:bgr");
  command.output("FILE.png", options->output, "Where to write");
  command.onRun([options] { return runImage(*options); });
}

}  // namespace rs
