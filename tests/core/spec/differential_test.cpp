// Our verdicts beside those of TensorFlow's own parse ops, on random records that are often slightly wrong.
#include <sstream>

#include <absl/strings/escaping.h>

#include "core/model/run/worker.h"
#include "core/spec/judge/judge.h"
#include "core/spec/read/spec_reader.h"
#include "tests/core/media/samples.h"

namespace rs::test {
namespace {

class RecordDice {
 public:
  std::string record(bool withLists) {
    std::string payload = sizedField(1, entries(false));
    if (withLists) payload += sizedField(2, entries(true));
    if (oneIn(25)) payload += sizedField(1, entries(false));
    if (oneIn(25)) payload += oneIn(2) ? varintField(7, 1) : sizedField(2, "junk");
    if (oneIn(60)) payload.pop_back();
    return payload;
  }

 private:
  bool oneIn(unsigned odds) { return random_() % odds == 0; }

  std::string list(int type, std::size_t count) {
    const std::string value = type == 2 ? std::string(4, '\0') : varint(300);
    const std::string unpacked = type == 1 ? sizedField(1, "v") : (type == 2 ? "\x0D" : "\x08") + value;
    std::string run;
    const bool packed = type != 1 && !oneIn(6);
    for (std::size_t at = 0; at < count; ++at) run += packed ? value : unpacked;
    std::string bytes = packed && (count > 0 || oneIn(2)) ? sizedField(1, run) : run;
    if (oneIn(30)) bytes += sizedField(1, value);
    if (oneIn(30)) bytes += unpacked;
    if (oneIn(60)) bytes += varintField(5, 1);
    return bytes;
  }

  std::string feature(int type, std::size_t count) {
    if (oneIn(20)) return "";
    if (oneIn(20)) type = 1 + static_cast<int>(random_() % 3);
    std::string bytes = sizedField(type, list(type, oneIn(8) ? random_() % 5 : count));
    if (oneIn(50)) bytes += varintField(9, 1);
    return oneIn(80) ? varintField(9, 1) + bytes : bytes;
  }

  std::string entries(bool ofLists) {
    std::string map;
    for (const auto& [key, type, count] : {std::tuple{"s", 1, 1}, {"f", 2, 2}, {"i", 3, 1}, {"other", 3, 1}}) {
      for (int copies = oneIn(10) ? static_cast<int>(random_() % 3) : 1; copies > 0; --copies) {
        std::string value = ofLists ? "" : feature(type, count);
        for (unsigned steps = ofLists ? random_() % 3 : 0; steps > 0; --steps)
          value += sizedField(1, feature(type, count));
        std::string entry = sizedField(1, key) + sizedField(2, value);
        if (oneIn(150)) entry = oneIn(2) ? sizedField(2, value) + sizedField(1, key) : sizedField(1, key);
        map += sizedField(1, entry);
      }
    }
    return map;
  }

  std::mt19937 random_{6};
};

class Differential : public testing::TestWithParam<std::string> {};

TEST_P(Differential, TensorFlowRejectsTheVeryRecordsThatWeDo) {
  const Model model = Model::open(fixture("specs/parsers")).value();
  const Signature signature = model.signature(GetParam()).value();
  const ParseSpec spec = readSpec(fixture("specs/" + GetParam() + ".txt")).value();
  Worker worker;
  ASSERT_TRUE(worker.load(model, {}));
  SpecJudge judge(spec);
  RecordDice dice;
  constexpr int kRounds = 3000;
  int accepted = 0;
  int disagreements = 0;
  for (int round = 0; round < kRounds && disagreements < 5; ++round) {
    const std::string payload = dice.record(spec.op == ParseSpec::Op::SequenceExample);
    const Array batch{.dtype = DType::String, .shape = {1}, .strings = {payload}};
    const auto reply = worker.run(std::array{protocol::Run{.feeds = {{signature.inputs[0].tensor, batch}},
                                                           .fetches = {signature.outputs[0].tensor}}},
                                  {});
    ASSERT_TRUE(reply) << reply.error().message << absl::BytesToHexString(payload);
    const bool accepts = reply->code == protocol::kOk;
    accepted += accepts ? 1 : 0;
    if (judge.accepts(payload) == accepts) continue;
    ++disagreements;
    ADD_FAILURE() << absl::BytesToHexString(payload) << ": " << (accepts ? "accepted" : reply->message.substr(0, 200));
  }
  EXPECT_GT(accepted, kRounds / 5);
  EXPECT_LT(accepted, kRounds * 9 / 10);
}

INSTANTIATE_TEST_SUITE_P(Specs, Differential, testing::Values("fixed", "open", "fixed_steps", "open_steps"));

/// A real TensorFlow with one of the fixture models loaded.
class Oracle {
 public:
  explicit Oracle(const std::string& name) : model(Model::open(fixture("specs/" + name)).value()) {
    EXPECT_TRUE(worker_.load(model, {}));
  }

  /// Empty if it accepts the record.
  std::string complaint(const Signature& signature, const std::string& payload) {
    const Array batch{.dtype = DType::String, .shape = {1}, .strings = {payload}};
    const auto reply = worker_.run(std::array{protocol::Run{.feeds = {{signature.inputs[0].tensor, batch}},
                                                            .fetches = {signature.outputs[0].tensor}}},
                                   {});
    if (!reply) ADD_FAILURE() << signature.name << ": " << reply.error().message;
    return !reply || reply->code == protocol::kOk ? "" : reply->message.substr(0, 200);
  }

  const Model model;

 private:
  Worker worker_;
};

std::string wavOf(int bits, int channels, int samples, const std::string& before = "", const std::string& after = "") {
  const int frame = bits / 8 * channels;
  const auto chunk = [](const std::string& name, const std::string& content) {
    return name + packed<std::uint32_t>(std::vector{content.size()}) + content;
  };
  const std::string format = packed<std::uint16_t>(std::vector{bits == 32 ? 3 : 1, channels}) +
                             packed<std::uint32_t>(std::vector{8000, 8000 * frame}) +
                             packed<std::uint16_t>(std::vector{frame, bits});
  return chunk("RIFF", "WAVE" + before + chunk("fmt ", format) +
                           chunk("data", std::string(static_cast<std::size_t>(samples) * frame, '\1')) + after);
}

/// Sound and damaged values of every format that a decoder reads, and of some that none does.
std::vector<std::string> encodedValues() {
  using std::string_literals::operator""s;
  const std::string eight = "12345678";
  std::vector<std::string> values{"",
                                  "1234",
                                  eight,
                                  eight + eight,
                                  "123456789",
                                  "MTIzNDU2Nzg",
                                  "MTIzNDU2Nzg=",
                                  "MTIzNDU2Nzg==",
                                  "MTIzNDU2Nz+=",
                                  "MTIzNDU2Nz_=",
                                  "MTIzNDU2Nzg=\n",
                                  "M",
                                  "MT=",
                                  "===="};
  for (const char* name :
       {"turned.jpg", "cmyk.jpg", "rgb.png", "deep.png", "classes.png", "rgb.bmp", "two.gif", "rgb.webp"})
    values.push_back(pictureFile(name));
  for (const char* name : {"grey.jpg", "grey.bmp", "palette.bmp", "rgba.bmp", "rgba.png", "one.gif"})
    values.push_back(readFile(fixture("specs/"s + name), 1 << 20).value());
  const std::string chunk = "\4\0\0\0abcd"s;
  values.insert(values.end(), {wavOf(16, 1, 6),
                               wavOf(16, 2, 3),
                               wavOf(8, 1, 6),
                               wavOf(24, 1, 6),
                               wavOf(32, 1, 6),
                               wavOf(16, 1, 6, "JUNK" + chunk),
                               wavOf(16, 1, 6, "LIST" + chunk),
                               wavOf(16, 1, 6, "", "LIST" + chunk),
                               wavOf(16, 1, 6, "", "data" + chunk),
                               wavOf(16, 1, 6, "", "LIST\1\0\0\0a\0"s),
                               tensorOf(DType::UInt8, {2, 4}, eight),
                               tensorOf(DType::UInt8, {4, 2}, eight),
                               tensorOf(DType::UInt8, {3, 4}, eight),
                               tensorOf(DType::Int8, {2, 4}, eight),
                               zlibbed(eight),
                               zlibbed("1234"),
                               zlibbed(eight) + "x",
                               zlibbed(eight) + zlibbed(eight),
                               gzipped(eight),
                               gzipped("1234") + gzipped("5678"),
                               gzipped(eight) + "junk"});
  for (std::size_t at = 0, sound = values.size(); at < sound; ++at) {
    if (values[at].size() > 12) values.push_back(values[at].substr(0, values[at].size() * 3 / 4));
  }
  return values;
}

TEST(GraphDifferential, TensorFlowRejectsTheVeryValuesThatWeDo) {
  std::vector<std::pair<std::string, std::string>> records;
  for (const std::string& value : encodedValues()) {
    records.emplace_back(fmt::format("{} bytes, {}", value.size(), absl::CEscape(value.substr(0, 40))),
                         example({{"x", strings({value})}, {"n", ints({2})}}));
  }
  for (const Features& odd : std::vector<Features>{{},
                                                   {{"x", strings({"12", "34"})}, {"n", ints({1, 2})}},
                                                   {{"x", strings({"12", "345"})}, {"n", ints({1, 2, 3})}},
                                                   {{"x", strings({"12345678"})}, {"n", ints({-1})}},
                                                   {{"x", strings({"12345678"})}, {"n", ints({3})}}})
    records.emplace_back(absl::CEscape(example(odd)), example(odd));

  Oracle oracle("graphs");
  int accepted = 0;
  int rejected = 0;
  for (const Signature& signature : oracle.model.signatures) {
    if (signature.name.starts_with("named_")) continue;
    const ParseSpec& spec = signature.parsing.spec;
    for (const Unjudged& each : spec.unjudged) ADD_FAILURE() << signature.name << " leaves out " << each.part;
    SpecJudge judge(spec);
    const bool refused = !spec.features.at(0).refusal.empty();
    for (const auto& [name, payload] : records) {
      const std::string complaint = oracle.complaint(signature, payload);
      ++(complaint.empty() ? accepted : rejected);
      const bool accepts = judge.accepts(payload) && !refused;
      if (judge.entries().back().fault == Fault::NotJudged) continue;
      EXPECT_EQ(accepts, complaint.empty())
          << signature.name << " on " << name << ": " << complaint << judge.causeAt(spec.features.size() - 1);
    }
  }
  EXPECT_GT(accepted, 500);
  EXPECT_GT(rejected, 500);
}

TEST(GraphDifferential, AnOpThatIsNotJudgedIsNamed) {
  const Model model = Model::open(fixture("specs/graphs")).value();
  int named = 0;
  for (const Signature& signature : model.signatures) {
    if (!signature.name.starts_with("named_")) continue;
    ++named;
    const std::string op = signature.name.substr(6, signature.name.find('_', 6) - 6);
    EXPECT_THAT(signature.parsing.spec.unjudged, testing::Contains(testing::Field(&Unjudged::part, HasSubstr(op))));
  }
  EXPECT_EQ(named, 15);
}

class PartitionDice {
 public:
  /// Partitions of every kind that fit the values, but for a slip now and then.
  Features features() {
    std::vector<std::int64_t> lengths(random_() % 4);
    std::vector<std::int64_t> splits{0};
    std::vector<std::int64_t> ids;
    for (std::int64_t& length : lengths) {
      length = static_cast<std::int64_t>(random_() % 3);
      ids.insert(ids.end(), length, std::ssize(splits) - 1);
      splits.push_back(splits.back() + length);
    }
    return {{"v", slipped(ids)},
            {"lengths", slipped(lengths)},
            {"splits", slipped(splits)},
            {"starts", slipped({splits.begin(), splits.end() - 1})},
            {"limits", slipped({splits.begin() + 1, splits.end()})},
            {"ids", slipped(ids)},
            {"columns", slipped(ids)},
            {"outer", slipped({std::ssize(lengths)})}};
  }

  std::string record(bool withLists) {
    if (!withLists) return example(features());
    FeatureLists lists;
    for (int step = 0; step < 2; ++step) {
      const Features one = features();
      lists.resize(one.size());
      for (std::size_t at = 0; at < one.size(); ++at) {
        lists[at].first = one[at].first;
        if (step == 0 || random_() % 20 != 0) lists[at].second.push_back(one[at].second);
      }
    }
    return sequenceExample({}, lists);
  }

 private:
  std::string slipped(std::vector<std::int64_t> numbers) {
    const auto slip = random_() % 24;
    if (slip == 0) numbers.push_back(static_cast<std::int64_t>(random_() % 3));
    if (slip == 1 && !numbers.empty()) numbers.pop_back();
    if (slip < 4 && slip > 1 && !numbers.empty()) numbers[random_() % numbers.size()] += slip == 2 ? 1 : -1;
    return ints(numbers);
  }

  std::mt19937 random_{7};
};

TEST(PartitionDifferential, TensorFlowRejectsTheVeryRecordsThatWeDo) {
  Oracle oracle("partitions");
  std::istringstream lines(readFile(fixture("specs/partitions.specs"), 1 << 20).value());
  int number = 0;
  int judgedInGraph = 0;
  int rejected = 0;
  for (std::string line; std::getline(lines, line); ++number) {
    const Signature signature = oracle.model.signature(fmt::format("line_{}", number)).value();
    const ParseSpec spec = parseSpec(line).value();
    SpecJudge judge(spec);
    const ParseSpec& traced = signature.parsing.spec;
    SpecJudge ofGraph(traced);
    judgedInGraph += traced.unjudged.empty() ? 1 : 0;
    PartitionDice dice;
    for (int round = 0, disagreements = 0; round < 200 && disagreements < 2; ++round) {
      const std::string payload = dice.record(spec.op == ParseSpec::Op::SequenceExample);
      const std::string complaint = oracle.complaint(signature, payload);
      rejected += complaint.empty() ? 0 : 1;
      // A graph's verdict may leave out only what it names.
      const bool graphAgrees =
          ofGraph.accepts(payload) ? complaint.empty() || !traced.unjudged.empty() : !complaint.empty();
      EXPECT_TRUE(graphAgrees) << line;
      if (judge.accepts(payload) == complaint.empty() && graphAgrees) continue;
      ++disagreements;
      ADD_FAILURE() << line << "\n"
                    << complaint << " | " << judge.causeAt(0) << "\n"
                    << absl::BytesToHexString(payload);
    }
  }
  EXPECT_GT(number, 20);
  EXPECT_GE(judgedInGraph, 10);
  EXPECT_GT(rejected, 500);
}

}  // namespace
}  // namespace rs::test
