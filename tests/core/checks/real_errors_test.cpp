// From tracebacks that TensorFlow really raises to their records, and on to fixes that it really runs.
#include <nlohmann/json.hpp>

#include "core/spec/write/python_writer.h"
#include "core/tasks/explain.h"
#include "core/tasks/write_spec.h"
#include "tests/core/checks/analyzing.h"
#include "tests/core/media/samples.h"

namespace rs::test {
namespace {

struct Mistake {
  /// The feature `x` of most records, and of records 7 and 50. An odd one that is unset is absent.
  std::function<std::string(int)> usual;
  std::optional<std::string> odd;
  /// A pipeline that fails on them; see run_cases.py.
  std::string code;
  Rule rule = Rule::WrongReader;
  /// Otherwise the records are not to blame.
  bool namesOddRecords = false;
  bool hasFix = true;
};

class RealErrors : public AnalysisTest {
 protected:
  Path writeOdd(const std::function<std::string(int)>& usual, const std::optional<std::string>& odd,
                const std::string& key = "x") {
    return write(100, [&](int record) {
      const bool departs = record == 7 || record == 50;
      Features features{{"weight", floats({static_cast<float>(record)})}};
      if (!departs || odd) features.emplace_back(key, departs ? *odd : usual(record));
      return features;
    });
  }

  /// The traceback of each case, or "".
  std::vector<std::string> runInTensorFlow(const nlohmann::json& cases) {
    const Outcome ran =
        runCommand({tensorFlowPython(), "-B", fixture("code/run_cases.py"), scratch.write("cases.json", cases.dump())});
    EXPECT_EQ(ran.status, 0) << ran.err;
    return nlohmann::json::parse(ran.out);
  }

  void keepFix(const Path& path, const Finding& finding) {
    const DatasetPtr dataset = open({path});
    const std::string parser = parserModule(*dataset, runWriteSpec({{.names = {path}}}, {}).value().inferred);
    fixes_.push_back({{"path", path}, {"code", finding.code}, {"parser", parser}});
  }

  void expectFixesToRun() {
    const std::vector<std::string> errors = runInTensorFlow(fixes_);
    ASSERT_EQ(errors.size(), fixes_.size());
    for (std::size_t at = 0; at < errors.size(); ++at) EXPECT_EQ(errors[at], "") << fixes_[at]["code"];
  }

  static std::function<std::string(int)> always(const std::string& feature) {
    return [feature](int) { return feature; };
  }
  static std::string label(int record) { return ints({record % 5}); }
  static std::string tokens(int record) { return ints(std::vector<std::int64_t>(3 + record % 4, record % 30)); }
  static std::string raw(int record) { return strings({greyPixels(28, 28, record)}); }
  static std::string tensor(int record) {
    return strings({tensorOf(DType::UInt8, {28, 28}, greyPixels(28, 28, record))});
  }

 private:
  nlohmann::json fixes_ = nlohmann::json::array();
};

TEST_F(RealErrors, LeadToTheirRecordsAndToFixesThatRun) {
  const std::string text = "parsed(tf.io.FixedLenFeature([], tf.string))";
  const std::string number = "parsed(tf.io.FixedLenFeature([], tf.int64))";
  const std::string png = strings({pictureFile("rgb.png")});
  const std::string patch = floats(std::vector<float>(1089, 0.5));
  const auto word = [](int record) { return strings({record % 2 == 0 ? "oak" : "elm's"}); };
  const auto digits = [](int record) { return strings({std::to_string(record)}); };
  const std::vector<Mistake> mistakes{
      {label, std::nullopt, "list(" + number + ")", Rule::SpecMismatch, true},
      {label, ints({1, 2}), "list(" + number + ")", Rule::SpecMismatch, true},
      {always(patch), patch, "list(parsed(tf.io.FixedLenFeature([], tf.float32)))"},
      {always(patch), patch, "list(parsed(tf.io.FixedLenFeature([], tf.float32), 'X'))", Rule::SpecMismatch},
      {tokens, tokens(1), "list(parsed(tf.io.VarLenFeature(tf.float32)))", Rule::SpecMismatch},
      {label, ints({5}),
       "[tf.nn.sparse_softmax_cross_entropy_with_logits([x], tf.zeros([1, 5])) for x in " + number + "]",
       Rule::OutOfRange, true, false},
      {[](int record) { return ints({1 + record % 4}); }, ints({5}),
       "[tf.nn.sparse_softmax_cross_entropy_with_logits([x], tf.zeros([1, 5])) for x in " + number + "]",
       Rule::OutOfRange, true},
      {always(floats({1, 2, 3})), floats({1}), "list(parsed(tf.io.FixedLenFeature([3], tf.float32)))",
       Rule::SpecMismatch, true},
      {always(strings({tensorOf(DType::UInt8, {9, 9, 1}, greyPixels(9, 9, 1))})),
       strings({tensorOf(DType::UInt8, {5, 9, 1}, greyPixels(5, 9, 1))}),
       "list(" + text + ".map(lambda x: tf.image.random_crop(tf.io.parse_tensor(x, tf.uint8), [8, 8, 1])))",
       Rule::OddShape, true},
      {tokens, ints({1, 2, 77}), "[tf.keras.layers.Embedding(30, 2)(x) for x in parsed(tf.io.RaggedFeature(tf.int64))]",
       Rule::OutOfRange, true, false},
      {tokens, tokens(1), "parsed(tf.io.VarLenFeature(tf.int64)).map(lambda x: tf.one_hot(x, 30))"},
      {digits, strings({"n/a"}), "list(" + text + ".map(tf.strings.to_number))", Rule::QuotedValue, true, false},
      {digits, digits(1), "list(" + text + ".map(lambda x: tf.cast(x, tf.float32)))"},
      {word, word(0), "list(" + text + ".map(lambda x: tf.cast(x, tf.float32)))"},
      {word, strings({"walnut-9"}), "[{b'oak': 0, b\"elm's\": 1}[x.numpy()] for x in " + text + "]", Rule::QuotedValue,
       true, false},
      {always(floats({1})), floats({INFINITY}),
       "[tf.debugging.check_numerics(x, 'x') for x in parsed(tf.io.FixedLenFeature([], tf.float32))]", Rule::NotFinite,
       true},
      {always(png), png, "parsed(tf.io.FixedLenFeature([1], tf.string)).map(tf.io.decode_png)"},
      {always(png), png, "[np.frombuffer(x.numpy(), np.uint8).reshape(24, 40, 3) for x in " + text + "]"},
      {always(strings({pictureFile("rgb.tiff")})), strings({pictureFile("rgb.tiff")}),
       "list(" + text + ".map(tf.io.decode_image))"},
      {tensor, tensor(1), "list(" + text + ".map(lambda x: tf.reshape(tf.io.decode_raw(x, tf.uint8), [28, 28])))"},
      {tensor, tensor(1), "list(" + text + ".map(lambda x: tf.io.parse_tensor(x, tf.float32)))"},
      {raw, raw(1), "list(" + text + ".map(tf.io.decode_image))"},
      {label, label(1), "list(tf.data.TFRecordDataset(paths, compression_type='GZIP'))"},
  };
  nlohmann::json cases;
  for (const Mistake& each : mistakes) cases.push_back({{"path", writeOdd(each.usual, each.odd)}, {"code", each.code}});
  const std::vector<std::string> tracebacks = runInTensorFlow(cases);
  ASSERT_EQ(tracebacks.size(), mistakes.size());
  for (std::size_t at = 0; at < mistakes.size(); ++at) {
    SCOPED_TRACE(mistakes[at].code + "\n" + tracebacks[at]);
    const std::string path = cases[at]["path"];
    const Findings causes = runExplain({.data = {.names = {path}}, .error = tracebacks[at]}, {}).value().findings;
    if (causes.empty()) {
      ADD_FAILURE() << "no cause was found";
      continue;
    }
    EXPECT_EQ(ruleName(causes[0].rule), ruleName(mistakes[at].rule));
    if (mistakes[at].namesOddRecords) {
      EXPECT_EQ(recordsOf(causes[0]), (Numbers{7, 50}));
    }
    EXPECT_EQ(!causes[0].code.empty(), mistakes[at].hasFix);
    for (const Finding& cause : causes) {
      if (!cause.code.empty()) keepFix(path, cause);
    }
  }
  expectFixesToRun();
}

TEST_F(RealErrors, TheFixesOfTheRulesAndOfShapeErrorsRun) {
  const std::string png = strings({pictureFile("rgb.png")});
  const std::vector<std::pair<Path, Rule>> faults{
      {writeOdd(label, std::nullopt), Rule::MissingFeature},
      {writeOdd(always(floats({1, 2, 3})), std::nullopt), Rule::MissingFeature},
      {writeOdd(always(floats({1, 2, 3})), floats({1})), Rule::OddLength},
      {writeOdd(always(floats({1})), floats({NAN})), Rule::NotFinite},
      {writeOdd(always(png), strings({pictureFile("deep.png")})), Rule::OddShape}};
  for (const auto& [path, rule] : faults) {
    const Finding finding = findingOf(analysis({path}).findings, rule);
    EXPECT_NE(finding.code, "") << finding.message;
    keepFix(path, finding);
  }
  const auto photo = [](int record) {
    const int width = 20 + record % 3;
    return strings({tensorOf(DType::UInt8, {28, width, 1}, greyPixels(28, width, record))});
  };
  const Path clips =
      writePayloads({sequenceExample({{"id", ints({1, 2})}}, {{"x", {ints({1, 2, 3}), ints({4, 5, 6})}}})});
  std::vector<std::string> poses(9, sequenceExample({}, {{"x", {floats({1, 2, 3}), floats({4, 5, 6})}}}));
  poses[4] = sequenceExample({}, {{"x", {floats({1, 2, 3}), floats({4})}}});
  const std::vector<std::pair<Path, std::string>> errors{
      {writeOdd(tensor, tensor(1)), "Feature x_xf (Tensor) had invalid shape (None, None) for FixedLenFeature"},
      {writeOdd(raw, raw(1)), "Shape must be rank 3 but is rank 1"},
      {writeOdd(photo, photo(1)),
       "Cannot batch tensors with different shapes in component 0. First element had shape [28,20,1] and element 1 had "
       "shape [28,21,1]."},
      {writeOdd(tokens, tokens(1)),
       "Cannot batch tensors with different shapes in component 0. First element had shape [3] and element 1 had "
       "shape [4]."},
      {writeOdd(always(ints({0, 1, 0})), ints({1, 0, 0}), "label"),
       "logits and labels must have the same first dimension"},
      {writePayloads(poses),
       "Feature list 'x' has an unexpected number of values.  Total values size: 4 is not consistent with output "
       "shape: [?,3]"},
      {clips, "Name: <unknown>, Context feature 'ID' is required but could not be found."},
      {clips,
       "Name: <unknown>, Key: x, Index: 0.  Number of values != expected.  values size: 3 but output shape: []"}};
  for (const auto& [path, error] : errors) {
    const Findings causes = runExplain({.data = {.names = {path}}, .error = error}, {}).value().findings;
    EXPECT_THAT(causes, testing::Contains(testing::Field(&Finding::code, testing::Ne("")))) << error;
    for (const Finding& cause : causes) {
      if (!cause.code.empty()) keepFix(path, cause);
    }
  }
  expectFixesToRun();
}

}  // namespace
}  // namespace rs::test
