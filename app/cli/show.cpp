#include <algorithm>

#include <absl/strings/escaping.h>

#include "app/cli/commands.h"
#include "app/cli/inputs.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "core/dataset/record_reader.h"
#include "core/example/doubles.h"
#include "core/media/codecs/decode.h"
#include "core/media/codecs/field_tree.h"
#include "core/media/infer/sampling.h"
#include "core/media/vocabulary.h"

namespace rs {
namespace {

/// For people; --json has every value.
constexpr std::size_t kShownNumbers = 128;
constexpr std::size_t kShownItems = 20;
constexpr std::size_t kShownLetters = 1000;

struct ShowOptions {
  Inputs inputs;
  std::uint64_t record = 0;
};

struct ShownRecord {
  const Record& record;
  std::string file;
  const Example& example;
  Readings readings;
};

Readings readingsFor(const Dataset& dataset, const Example& example) {
  const auto anyNeeds = [](std::span<const Feature> features) { return std::ranges::any_of(features, needsInference); };
  if (anyNeeds(example.features()) || std::ranges::any_of(example.featureLists(), anyNeeds, &FeatureList::steps)) {
    return inferReadings(dataset);
  }
  return Readings::infer({&example, 1});
}

/// Stored order differs from one record to the next.
template <class Keyed>
std::vector<Keyed> sortedByKey(std::span<const Keyed> entries) {
  std::vector<Keyed> sorted(entries.begin(), entries.end());
  std::ranges::sort(sorted, {}, &Keyed::key);
  return sorted;
}

void writeBase64(JsonWriter& json, Bytes bytes) {
  json.field("size", bytes.size()).key("base64").raw('"' + absl::Base64Escape({bytes.data(), bytes.size()}) + '"');
}

void writeReading(JsonWriter& json, const Reading& reading) {
  json.key("as").beginObject();
  if (reading.wrapping == Wrapping::Base64) {
    json.field("kind", "base64").field("inner", kindName(reading.kind));
  } else {
    json.field("kind", kindName(reading.kind));
  }
  if (reading.dtype) writeShape(json.field("dtype", dtypeName(*reading.dtype)).key("shape"), reading.shape);
  json.field("certainty", certaintyName(reading.certainty));
  if (!reading.evidence.empty()) json.field("evidence", reading.evidence);
  if (!reading.problem.empty()) json.field("problem", reading.problem);
  json.endObject();
}

void writeFeature(JsonWriter& json, const ShownRecord& shown, const Feature& feature) {
  if (const std::vector<double> doubles = doublesIn(feature); !doubles.empty())
    return void(json.beginObject().field("type", "double").key("values").list(doubles).endObject());
  json.beginObject().field("type", typeName(feature.type));
  if (const auto text = shown.readings.textOfIds(feature)) json.field("text", *text);
  json.key("values").beginList();
  feature.forEachInt([&](std::int64_t value, Bytes) { json.value(value); });
  feature.forEachFloat([&](float value, Bytes) { json.value(value); });
  feature.forEachString([&](Bytes value) {
    const Reading reading = shown.readings.readClosely(shown.example, onlyString(feature, value));
    writeBase64(json.beginObject(), value);
    if (reading.kind == Kind::Text && isText(value)) json.field("text", value);
    writeReading(json, reading);
    json.endObject();
  });
  json.endList();
  if (feature.type != FeatureType::Binary) {
    const Reading reading = shown.readings.readClosely(shown.example, feature);
    if (reading.shape.size() > 1 || !reading.problem.empty()) writeReading(json, reading);
  }
  json.endObject();
}

void writeFields(JsonWriter& json, const std::vector<FieldNode>& nodes) {
  using enum FieldNode::Content;
  json.beginList();
  for (const FieldNode& node : nodes) {
    const WireField& field = node.field;
    json.beginObject().field("number", field.number).field("type", node.typeName());
    switch (node.content) {
      case Varint: json.field("value", static_cast<std::int64_t>(field.value)); break;
      case Fixed32: json.field("value", field.value).field("float", load<float>(field.bytes.data())); break;
      case Fixed64: json.field("value", field.value).field("float", load<double>(field.bytes.data())); break;
      case Text: json.field("value", field.bytes); break;
      case Binary: writeBase64(json, field.bytes); break;
      case Message: writeFields(json.key("fields"), node.children); break;
    }
    json.endObject();
  }
  json.endList();
}

void showJson(const ShownRecord& shown, const FieldTree& tree, const Inputs& inputs) {
  JsonWriter json;
  inputs.begin(json).field("record", shown.record.number).field("file", shown.file);
  json.field("offset", shown.record.offset).field("payload", payloadName(Example(shown.record.stored()).kind()));
  if (shown.record.damage != nullptr) json.field("damage", damageText(*shown.record.damage));
  json.key("features").beginObject();
  for (const Feature& feature : sortedByKey(shown.example.features())) {
    writeFeature(json.key(feature.key), shown, feature);
  }
  json.endObject().key("feature_lists").beginObject();
  for (const FeatureList& list : sortedByKey(shown.example.featureLists())) {
    json.key(list.key).beginList();
    for (const Feature& step : list.steps) writeFeature(json, shown, step);
    json.endList();
  }
  json.endObject();
  if (Example(shown.record.stored()).kind() == PayloadKind::Other) writeFields(json.key("fields"), tree.fields);
  if (!tree.problem.empty()) json.field("problem", tree.problem);
  printJson(json.endObject());
}

std::string fieldLines(const std::vector<FieldNode>& nodes, const std::string& indent) {
  std::string lines;
  for (const FieldNode& node : nodes) {
    lines += fmt::format("{}{}: {}\n", indent, node.field.number, node.valueText(kShownLetters));
    lines += fieldLines(node.children, indent + "  ");
  }
  return lines;
}

std::string moreText(std::size_t count, std::size_t shown) {
  return fmt::format("… and {} more", grouped(count - shown));
}

std::string readingText(const Reading& reading) {
  if (reading.evidence.empty() || (reading.certainty == Certainty::Stated && !isEncodedSound(reading.kind))) {
    return reading.summary();
  }
  return fmt::format("{} ({}{})", reading.summary(), reading.certainty == Certainty::Guessed ? "guessed: " : "",
                     reading.evidence);
}

std::string problemLine(const std::string& problem, const std::string& indent) {
  return problem.empty() ? "" : fmt::format("{}! {}\n", indent, problem);
}

/// The rest of a line, and any lines under it.
std::string stringLines(const ShownRecord& shown, const Feature& single, const std::string& indent) {
  const Bytes value = single.stringAt(0);
  const Reading reading = shown.readings.readClosely(shown.example, single);
  std::string buffer;
  const Bytes inner = unwrap(value, reading.wrapping, buffer).value_or(value);
  if (reading.kind == Kind::Text) {
    const std::string wrapped = reading.wrapping == Wrapping::None ? "" : "base64 of ";
    return fmt::format("{}\"{}\"\n", wrapped, printable(inner, kShownLetters));
  }
  std::string lines = counted(value.size(), "byte") + ": ";
  if (reading.kind == Kind::Unknown) {
    constexpr std::size_t kShownBytes = 24;
    for (const unsigned char byte : value.substr(0, kShownBytes)) lines += fmt::format("{:02x} ", byte);
    lines.pop_back();
    if (value.size() > kShownBytes) lines += " …";
  } else {
    lines += readingText(reading);
  }
  lines += '\n' + problemLine(reading.problem, indent) + problemLine(orientationNote(probe(inner).orientation), indent);
  if (reading.kind != Kind::Protobuf) return lines;
  const FieldTree tree = fieldTreeOf(inner);
  return lines + fieldLines(tree.fields, indent) + problemLine(tree.problem, indent);
}

std::string numberLines(const ShownRecord& shown, const Feature& feature, const std::string& indent) {
  const Reading reading = shown.readings.readClosely(shown.example, feature);
  std::string lines = reading.shape.size() > 1 ? readingText(reading) + '\n' + indent : "";
  const std::size_t limit = reading.shape.size() > 1 ? kShownItems : kShownNumbers;
  std::size_t seen = 0;
  feature.forEachInt([&](std::int64_t value, Bytes) {
    if (seen++ < limit) lines += fmt::format("{}{}", seen > 1 ? ", " : "", value);
  });
  feature.forEachFloat([&](float value, Bytes) {
    if (seen++ < limit) lines += (seen > 1 ? ", " : "") + shortest(value);
  });
  if (seen > limit) lines += ' ' + moreText(seen, limit);
  if (const auto text = shown.readings.textOfIds(feature))
    lines += fmt::format("\n{}\"{}\"", indent, printable(*text, kShownLetters));
  return lines + '\n' + problemLine(reading.problem, indent);
}

std::string featureLines(const ShownRecord& shown, const Feature& feature, const std::string& indent) {
  const Emptiness emptiness = feature.emptiness();
  if (emptiness == Emptiness::NoKind) return fmt::format("({})\n", emptinessName(emptiness));
  if (const std::vector<double> doubles = doublesIn(feature); !doubles.empty())
    return fmt::format("{:<11} {}{}\n", fmt::format("double[{}]", doubles.size()),
                       fmt::join(std::span(doubles).first(std::min(doubles.size(), kShownNumbers)), ", "),
                       doubles.size() > kShownNumbers ? ' ' + moreText(doubles.size(), kShownNumbers) : "");
  std::string lines = fmt::format("{:<11} ", fmt::format("{}[{}]", typeName(feature.type), feature.count));
  if (emptiness != Emptiness::NotEmpty) return lines + fmt::format("({})\n", emptinessName(emptiness));
  if (feature.type != FeatureType::Binary) return lines + numberLines(shown, feature, indent);
  if (feature.count == 1) return lines + stringLines(shown, feature, indent);
  lines = lines.substr(0, lines.find(' ')) + '\n';
  std::size_t index = 0;
  feature.forEachString([&](Bytes value) {
    if (index++ >= kShownItems) return;
    lines +=
        fmt::format("{}[{}] {}", indent, index - 1, stringLines(shown, onlyString(feature, value), indent + "    "));
  });
  return index > kShownItems ? lines + indent + moreText(index, kShownItems) + '\n' : lines;
}

void showText(const ShownRecord& shown, const FieldTree& tree) {
  const Example& example = shown.example;
  std::string text = fmt::format("Record {} of {}, at offset {}: {}\n", shown.record.number, printable(shown.file),
                                 shown.record.offset, counted(shown.record.stored().size(), "byte"));
  std::size_t width = 0;
  for (const Feature& feature : example.features())
    width = std::max(width, std::min(feature.key.size(), std::size_t{40}));
  for (const Feature& feature : sortedByKey(example.features())) {
    text += fmt::format("  {:<{}}  {}", printable(feature.key), width, featureLines(shown, feature, "      "));
  }
  for (const FeatureList& list : sortedByKey(example.featureLists())) {
    text += fmt::format("  {}: {}\n", printable(list.key), counted(list.steps.size(), "step"));
    for (std::size_t step = 0; step < std::min(list.steps.size(), kShownItems); ++step) {
      text += fmt::format("    {:>2}  {}", step, featureLines(shown, list.steps[step], "        "));
    }
    if (list.steps.size() > kShownItems) text += "    " + moreText(list.steps.size(), kShownItems) + '\n';
  }
  if (example.kind() == PayloadKind::Other) {
    text += tree.fields.empty() ? "Not an Example.\n" : "Not an Example. Its protobuf fields, by number:\n";
    text += fieldLines(tree.fields, "  ") + problemLine(tree.problem, "  ");
    if (!tree.rest.empty()) text += fmt::format("  \"{}\"\n", printable(tree.rest, 200));
  } else if (example.features().empty() && example.featureLists().empty()) {
    text += "  (no features)\n";
  }
  print(text);
}

Result<Exit> runShow(const ShowOptions& options) {
  const auto request = options.inputs.request();
  const auto data = request.and_then([&](const DataRequest& asked) {
    return selectRecords(asked, {.needsReadings = false, .scanFollows = false, .lastNeeded = options.record},
                         terminalContext());
  });
  if (!data) return fail(data);
  const Dataset& dataset = *data->dataset;
  RecordReader reader(dataset);
  const auto record = reader.read(options.record);
  if (!record) return fail(record);
  if (record->damage != nullptr) {
    printWarning(
        fmt::format("record {} {}, so what is shown may be wrong", record->number, damageText(*record->damage)));
  }
  const Example example(record->payload);
  const ShownRecord shown{*record, dataset.shard(record->shard).file.path.string(), example,
                          withViews(readingsFor(dataset, example), *request)};
  if (const Status sampled = data->sampled(); !sampled) return fail(sampled);
  const bool isOther = Example(record->stored()).kind() == PayloadKind::Other;
  const FieldTree tree =
      isOther && dataset.fileList().framesPerRecord == 1 ? fieldTreeOf(record->stored()) : FieldTree{};
  if (const TranslatorPtr translator = dataset.fileList().knownTranslator(); translator && !options.inputs.json)
    printNote("these records are read as " + translator->traits().title);
  options.inputs.json ? showJson(shown, tree, options.inputs) : showText(shown, tree);
  return Exit::Fine;
}

}  // namespace

void addShow(Command& program) {
  Command command = program.subcommand("show", "Print one record, and what its bytes are");
  const auto options = std::make_shared<ShowOptions>();
  options->inputs.addPathsTo(command);
  options->inputs.addViewsTo(command);
  command.option("--record", "N", options->record, "The record's number, from 0", Need::Required);
  command.onRun([options] { return runShow(*options); });
}

}  // namespace rs
