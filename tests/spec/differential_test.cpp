// Our verdicts beside those of TensorFlow's own parse ops, on random records that are often slightly wrong.
#include <absl/strings/escaping.h>

#include "core/predict/worker.h"
#include "core/spec/judge.h"
#include "core/spec/spec_reader.h"
#include "tests/media/samples.h"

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
    const auto reply =
        worker.run({.feeds = {{signature.inputs[0].tensor, batch}}, .fetches = {signature.outputs[0].tensor}}, {});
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

}  // namespace
}  // namespace rs::test
