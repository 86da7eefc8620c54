#include "tests/fuzz/targets.h"

#include <google/protobuf/io/gzip_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <xxhash.h>

#include "core/checks/dry_run/dry_run.h"
#include "core/checks/explain/explain.h"
#include "core/checks/files/container_rules.h"
#include "core/dataset/open.h"
#include "core/media/codecs/field_tree.h"
#include "core/media/infer/sampling.h"
#include "core/media/infer/vocabulary_file.h"
#include "core/media/render/render.h"
#include "core/messages/proto_schema.h"
#include "core/messages/structure.h"
#include "core/model/model.h"
#include "core/model/run/protocol.h"
#include "core/output/record_text.h"
#include "core/profile/profile_json.h"
#include "core/profile/profiler.h"
#include "core/project/project.h"
#include "core/query/find.h"
#include "core/records/index_cache.h"
#include "core/spec/read/spec_reader.h"
#include "core/spec/write/python_writer.h"
#include "core/tasks/scan.h"
#include "tests/core/media/samples.h"
#include "tests/support/untidy_table.h"

namespace rs::test {
namespace {

const Scratch& fuzzFolder() {
  static const Scratch folder;
  return folder;
}

DatasetPtr openBytes(const std::string& name, Bytes content) {
  return openDataset(std::vector<std::string>{fuzzFolder().write(name, content)}).value();
}

std::string fixtureText(const Path& name) {
  return readFile(fixture(name), 1 << 20).value();
}

std::vector<std::string> soundPayloads() {
  const std::string pixels = packed<std::uint8_t>(scene({.height = 8, .width = 12}, 1));
  const auto sized = [](const std::string& image) {
    return example({{"image", strings({image})}, {"height", ints({8})}, {"width", ints({12})}, {"label", ints({1})}});
  };
  const std::string npy = std::string("\x93NUMPY\x01\0\x3C\0", 10) +
                          "{'descr': '<u2', 'fortran_order': False, 'shape': (8, 6), }\n" + pixels;
  const std::string wav =
      std::string("RIFF\x84\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1F\0\0\x80\x3E\0\0\x02\0\x10\0data\x60\0\0\0",
                  44) +
      pixels;
  std::vector<std::string> payloads{
      sized(pixels),
      sized(tensorOf(DType::UInt8, {8, 12}, pixels)),
      sized(npy),
      sized(wav),
      example({{"x", floats({1, NAN})}, {"word", strings({"one", "dHdv"})}, {"x/shape", ints({2, 1})}, {"none", ""}}),
      example({{"image/object/bbox/xmin", floats({0.1F})},
               {"image/object/bbox/xmax", floats({2})},
               {"image/object/class/label", ints({0})}}),
      sequenceExample({{"label", ints({-1})}}, {{"steps", {floats({1, 2}), floats({})}}})};
  for (const char* name :
       {"rgb.png", "turned.jpg", "two.gif", "rgb.bmp", "rgb.webp", "rgb.tiff", "tone.flac", "tone.ogg", "tone.mp3"})
    payloads.push_back(sized(pictureFile(name)));
  return payloads;
}

const Dataset& soundDataset() {
  static const DatasetPtr dataset = openBytes("sound", framed(soundPayloads()));
  return *dataset;
}

bool readAsFile(Bytes content) {
  const DatasetPtr dataset = openBytes("file", content);
  containerFindings(*dataset);
  std::ignore = RecordReader(*dataset).forEach(dataset->allRecords(),
                                               [](const Record& record) { return hashOf(record.frame) != 0; });
  return dataset->recordCount() > 0;
}

std::string cacheEntry() {
  FileIndex index = openBytes("packed", gzipped(framed({"one", "two"}) + "cut"))->shard(0).index;
  index.version = {};
  IndexCache(fuzzFolder() / "cache").store(index);
  return readFile(fuzzFolder() / "cache/0-0.index", 1 << 20).value();
}

/// The entry gets a sound hash, or nothing behind that would be reached.
bool readAsCacheEntry(Bytes content) {
  const Bytes rest = content.substr(std::min(content.size(), sizeof(std::uint64_t)));
  std::string entry;
  appendRaw<std::uint64_t>(entry, XXH3_64bits(rest.data(), rest.size()));
  fuzzFolder().write("cache/0-0.index", entry.append(rest));
  return IndexCache(fuzzFolder() / "cache").load({}, 1).has_value();
}

bool readAsExample(Bytes payload) {
  static const ParseSpec spec = parseSpec(fixtureText("specs/fixed_steps.txt")).value();
  const Example parsed(payload);
  SpecJudge(spec).accepts(payload);
  fieldTreeOf(payload);
  recordJson(parsed);
  recordTextProto(parsed);
  for (const Feature& feature : parsed.features()) {
    feature.forEachString([](Bytes value) {
      std::ignore = decode(value, {.targetSize = 64}).and_then([](const Decoded& decoded) { return render(decoded); });
    });
  }
  return parsed.kind() != PayloadKind::Other;
}

bool inferAndAnalyze(Bytes payload) {
  const DatasetPtr dataset = openBytes("twice", framed({std::string(payload), std::string(payload)}));
  const Readings readings = inferReadings(*dataset);
  const Example parsed(payload);
  for (const Feature& feature : parsed.features()) {
    for (const Candidate& each : readings.candidates(parsed, feature))
      std::ignore = decode(feature, 0, each.reading, {.targetSize = 64});
  }
  const Analysis analysis = analyzeRecords(*dataset, dataset->allRecords(), readings, {.threads = 1}).value();
  parserModule(*dataset, inferSpec(*dataset, *analysis.profile, {}, readings));
  return !parsed.features().empty();
}

std::string profileText(const std::vector<std::string>& payloads) {
  const DatasetPtr dataset = openBytes("table", framed(payloads));
  JsonWriter json;
  writeProfile(json, profileRecords(*dataset, dataset->allRecords(), {}, {.threads = 1}).value());
  return json.take();
}

/// The scan's short cuts apply only to entries like earlier ones, and must agree with the general parser.
bool measureBothWays(Bytes payload) {
  static const std::vector<std::string> earlier = untidyTable(24, 1);
  std::vector<std::string> payloads = earlier;
  payloads.insert(payloads.end(), 10, std::string(payload));
  payloads.push_back(earlier[0]);
  if (profileText(payloads) != profileText(inUnusualLayout(payloads))) std::abort();
  return !Example(payload).features().empty();
}

bool readAsFilter(Bytes text) {
  const auto found = Filter::parse(text).and_then([](const Filter& filter) {
    return findRecords(soundDataset(), filter, soundDataset().allRecords(), {.scan = {.threads = 1}});
  });
  if (!found) std::ignore = found.error().pointingInto(text);
  return found.has_value();
}

bool readAsSpec(Bytes text) {
  return parseSpec(text)
      .and_then([](const ParseSpec& spec) {
        return dryRun(soundDataset(), soundDataset().allRecords(), spec, {}, {.threads = 1});
      })
      .has_value();
}

bool readAsError(Bytes text) {
  static const ExplainOptions options{
      .scan = {.threads = 1}, .analysis = analyzeRecords(soundDataset(), soundDataset().allRecords(), {}).value()};
  return !explainError(soundDataset(), text, options).value().findings.empty();
}

bool readAsModel(Bytes content) {
  return Model::open(fuzzFolder().write("model/saved_model.pb", content)).has_value();
}

bool readAsMessage(Bytes content) {
  protocol::Run request;
  protocol::Reply reply;
  Bytes again = content;
  const bool isRequest = protocol::take(content, request);
  return protocol::take(again, reply) || isRequest;
}

constexpr std::string_view kScanStart{"recordscope scan\1\0\0\0", 20};

Path soundScan(const std::string& name) {
  Path path = fuzzFolder() / (name + ".rscan");
  const std::string data = fuzzFolder().write(name, framed(soundPayloads()));
  runScan({.check = {.data = {.names = {data}}}, .specText = fixtureText("specs/fixed.txt"), .output = {path}}, {})
      .value();
  return path;
}

/// What the gzip stream of a scan holds.
std::string scanMessages() {
  const std::string stream = readFile(soundScan("seed"), 1 << 20).value().substr(kScanStart.size());
  google::protobuf::io::ArrayInputStream packedInput(stream.data(), static_cast<int>(stream.size()));
  google::protobuf::io::GzipInputStream input(&packedInput);
  std::string messages;
  const void* part = nullptr;
  for (int size = 0; input.Next(&part, &size);) messages.append(static_cast<const char*>(part), size);
  return messages;
}

/// The messages get a sound checksum, or nothing behind that would be reached.
bool readAsScan(Bytes messages) {
  static const std::string other = soundScan("other");
  const std::string path = fuzzFolder().write("input.rscan", std::string(kScanStart) + gzipped(messages, 0));
  std::ignore = runCheck({.data = {.names = {other, path}}}, {});
  const auto checked = runCheck({.data = {.names = {path}}}, {});
  JsonWriter json;
  if (checked) writeProfile(json, *checked->analysis.profile);
  return checked.has_value();
}

bool readAsOtherMessage(Bytes payload) {
  static const TranslatorPtr bySchema =
      ProtoSchema::read(fuzzFolder().write(
                            "m.proto", "message M { repeated M in = 1; optional double d = 2; optional bytes b = 5; }"))
          .value()
          .translatorFor("M")
          .value();
  componentsOf(payload);
  const TranslatorPtr known = translatorFitting(std::vector{std::string(payload)});
  for (const TranslatorPtr& translator : {known, bySchema, elementTranslator({"a", "b"})}) {
    if (ExampleBuilder builder; translator && translator->translate(payload, builder))
      recordJson(Example(builder.finish()));
  }
  return known != nullptr;
}

bool readAsVocabulary(Bytes text) {
  return readVocabulary(fuzzFolder().write("vocab.txt", text))
      .map([](const VocabularyPtr& words) { return words->text(std::array<std::int64_t, 5>{0, 1, 2, -1, 9}); })
      .has_value();
}

bool readAsProject(Bytes text) {
  const Path file = fuzzFolder().write("project.json", text);
  const auto project = Project::read(file);
  return project && Project::update(file, [&](ProjectEditor& editor) { editor.addAllOf(**project); });
}

std::map<std::string, FuzzTarget> makeTargets() {
  const std::string records = framed({"one", "", std::string(300, 'a'), "four"});
  const Array array{.dtype = DType::String, .shape = {2}, .strings = {"a", "b"}};
  return {
      {"framing", {readAsFile, {records}}},
      {"streams",
       {readAsFile,
        {gzipped(records), gzipped(records, 0) + gzipped(records), zlibbed(records), snappied(records, 100),
         hadoopSnappied(records, 100)}}},
      {"cache", {readAsCacheEntry, {cacheEntry()}}},
      {"example", {readAsExample, soundPayloads()}},
      {"shapes", {inferAndAnalyze, soundPayloads()}},
      {"columns", {measureBothWays, untidyTable(3, 1)}},
      {"filters",
       {readAsFilter,
        {R"(label == 1 and not (`x/shape` in [1, 2] or word contains "n\x65"))",
         R"(count(x / label > 1 and `x/shape`[-1] % 2 == 0) + sum(clip(image, 0, 9)) < if(missing(x * 2), - 1, bin(abs(x), 0.5)))",
         R"(word matches "^o.+" or 1 <= len(x) < 3 or len(x) != len(word))",
         R"(shape(image) != "8x12" and format(image) not in ["png"] or missing(x) or nonfinite(x) or @bytes > 1e2)"}}},
      {"specs",
       {readAsSpec,
        {fixtureText("specs/fixed.txt"), fixtureText("specs/open_steps.txt"),
         "N = 2 ** 3 // 4\ndef f(n=N):\n  return tf.FixedLenFeature([n][:1], 'int64', [0] * n)\nd = {f'a{i:02d}': f() "
         "for i in range(N) if i != 1}\n"
         "for k, v in zip('a b'.split(), enumerate(d)):\n  d.update({'%s{}'.format(k) % k: f(len(v))})",
         R"(feature { name: "x" type: FLOAT presence { min_fraction: 1 } shape { dim { size: 2 } } })",
         R"({"featuresDict": {"features": {"x": {"sequence": {"feature": {"tensor": {"shape": {"dimensions": ["2"]}, "dtype": "float32"}}}}}}})"}}},
      {"errors",
       {readAsError,
        {"Feature: x (data type: float) is required but could not be found. corrupted record at 0",
         "Key: x, Index: 0.  Number of float values != expected.  Values size: 2 but output shape: [3]",
         "Input to reshape is a tensor with 96 values, but the requested shape has 97. First element had shape [8,12] "
         "and element 1 had shape [2]",
         "Input to DecodeRaw has length 96 that is not a multiple of 7, the size of int64. Type mismatch between "
         "parsed tensor (uint8) and dtype (float)"}}},
      {"messages",
       {readAsOtherMessage,
        {sizedField(1, example({{"grade", ints({4})}})), tensorOf(DType::UInt8, {}, "\x05"),
         varintField(1, 300) + sizedField(4, pictureFile("rgb.png")),
         "\x09"
         "12345678" +
             sizedField(5, sizedField(1, sizedField(1, "loss") + sizedField(8, tensorOf(DType::UInt8, {}, "\x02"))))}}},
      {"vocabularies", {readAsVocabulary, {"[PAD]\nrain\n##ing\n", "<pad>\t0\n▁a\t-1\n<0x41>\t-2\n"}}},
      {"projects", {readAsProject, {fixtureText("projects/version1.json")}}},
      {"scans", {readAsScan, {scanMessages()}}},
      {"graphs",
       {readAsModel,
        {fixtureText("specs/parsers/saved_model.pb"),
         readFile(bundledFile("sample/model/saved_model.pb"), 1 << 20).value()}}},
      {"protocol",
       {readAsMessage,
        {protocol::encode(protocol::Run{{{"x:0", array}}, {"y:0"}}).substr(8),
         protocol::encode(protocol::Reply{3, "no", {array}}).substr(8)}}},
  };
}

}  // namespace

const std::map<std::string, FuzzTarget>& fuzzTargets() {
  static const auto targets = makeTargets();
  return targets;
}

}  // namespace rs::test
