// What a dry run reports beyond the parse: partitions, a schema's constraints, TFDS's encodings, and what it left out.
#include "core/checks/dry_run/dry_run.h"

#include "core/spec/read/spec_reader.h"
#include "tests/core/checks/analyzing.h"

namespace rs::test {
namespace {

DryRun tried(const std::string& spec, const std::vector<std::string>& payloads) {
  const Scratch scratch;
  const DatasetPtr dataset = openDataset(std::vector{scratch.write("a.tfrecord", framed(payloads)).string()}).value();
  return dryRun(*dataset, dataset->allRecords(), parseSpec(spec).value()).value();
}

/// "rule severity feature records" of each finding.
std::string outline(const DryRun& run) {
  std::vector<std::string> parts;
  for (const Finding& finding : run.findings) {
    parts.push_back(fmt::format("{} {} {} [{}]", ruleName(finding.rule), severityName(finding.severity),
                                finding.feature.value_or("-"), fmt::join(finding.records.first(9), " ")));
  }
  return fmt::format("{}", fmt::join(parts, " | "));
}

std::vector<std::string> recordsWithX(const std::vector<std::optional<std::string>>& features) {
  std::vector<std::string> payloads;
  for (const auto& feature : features) payloads.push_back(example({{feature ? "x" : "other", feature.value_or("")}}));
  return payloads;
}

TEST(DryRunning, RowsThatTensorFlowDoesNotCheckAreAWarning) {
  const std::vector payloads{example({{"v", ints({1, 2})}, {"n", ints({2})}}),
                             example({{"v", ints({1, 2})}, {"n", ints({3})}})};
  const std::string ragged = "{'v': tf.io.RaggedFeature(tf.int64, partitions=[tf.io.RaggedFeature.RowLengths('n')]";
  EXPECT_EQ(outline(tried(ragged + ", validate=True)}", payloads)), "spec-mismatch error v [1]");
  const DryRun unchecked = tried(ragged + ")}", payloads);
  EXPECT_EQ(outline(unchecked), "spec-mismatch warning v [1]");
  EXPECT_EQ(dryRunSummary(unchecked, "TensorFlow"),
            "TensorFlow would accept all 2 undamaged records, but misread some.");
  const std::vector pairs{example({{"v", ints({7})}, {"at", ints({2})}}),
                          example({{"v", ints({7})}, {"at", ints({3})}})};
  EXPECT_EQ(outline(tried("{'s': tf.io.SparseFeature('at', 'v', tf.int64, 3)}", pairs)), "spec-mismatch warning v [1]");
}

TEST(DryRunning, NoSummaryClearsTheRecordsWithoutNamingWhatWasLeftOut) {
  const DryRun run = tried(
      "row = tf.io.parse_example(r, {'x': tf.io.FixedLenFeature([], tf.string)})\n"
      "tf.io.decode_raw(row['x'], tf.int32)",
      recordsWithX({strings({"abc"})}));
  EXPECT_EQ(outline(run), "not-judged note - []");
  EXPECT_EQ(dryRunSummary(run, "TensorFlow"),
            "TensorFlow would accept the 1 undamaged record as far as was judged. Not judged: `tf.io.decode_raw` on "
            "line 2.");
}

TEST(DryRunning, ASchemasConstraintsAreHeld) {
  const auto broken = [](const std::string& rest, const std::vector<std::optional<std::string>>& features) {
    std::string text = outline(tried("feature { name: 'x' " + rest, recordsWithX(features)));
    return text.starts_with("schema-violation warning x ") ? text.substr(27) : text;
  };
  const std::vector<std::optional<std::string>> numbers{ints({0}), ints({1, 2}), ints({}), "", std::nullopt};
  EXPECT_EQ(broken("type: INT presence { min_fraction: 0.6 min_count: 3 } }", numbers), "");
  EXPECT_EQ(broken("type: INT presence { min_fraction: 0.7 } }", numbers), "[3 4]");
  EXPECT_EQ(broken("type: INT presence { min_count: 4 } value_count { max: 1 } }", numbers), "[1 3 4]");
  EXPECT_EQ(broken("type: INT value_counts { value_count { min: 1 } } }", numbers), "[2]");
  EXPECT_EQ(broken("type: INT int_domain { min: 1 } }", numbers), "[0]");
  EXPECT_EQ(broken("type: INT domain: 'd' } int_domain { name: 'd' max: 1 }", numbers), "[1]");
  EXPECT_EQ(broken("type: INT bool_domain {} }", numbers), "[1]");

  const std::vector<std::optional<std::string>> reals{floats({0.1F}), floats({NAN}), floats({INFINITY})};
  EXPECT_EQ(broken("type: FLOAT float_domain { max: 0.1 } }", reals), "[2]");
  EXPECT_EQ(broken("type: FLOAT float_domain { disallow_nan: true } }", reals), "[1]");
  EXPECT_EQ(broken("type: FLOAT float_domain { disallow_inf: true } }", reals), "[2]");

  const std::vector<std::optional<std::string>> words{strings({"1", "1", "1"}), strings({"no"})};
  EXPECT_EQ(broken("type: BYTES string_domain { value: '1' } }", words), "[1]");
  EXPECT_EQ(
      broken("type: BYTES string_domain { value: '1' } distribution_constraints { min_domain_mass: 0.7 } }", words),
      "");
  EXPECT_EQ(broken("type: BYTES bool_domain { true_value: 'yes' false_value: 'no' } }", words), "[0]");
  EXPECT_EQ(broken("type: BYTES int_domain {} }", words), "[1]");
}

TEST(DryRunning, WhatASchemaAsksAndWeDoNotJudgeIsNamed) {
  const DryRun run = tried(R"(feature { name: "x" type: INT domain: "gone" annotation { tag: "a" }
                                        unique_constraints { max: 1 } }
                              feature { name: "nest" type: STRUCT }
                              feature { name: "old" type: INT lifecycle_stage: DISABLED presence { min_count: 1 } })",
                           recordsWithX({ints({1})}));
  EXPECT_EQ(outline(run), "not-judged note - [] | not-judged note nest [] | not-judged note x []");
  EXPECT_EQ(run.findings[0].message, "Not judged: the schema's `unique_constraints`, first on line 2.");
}

TEST(DryRunning, AFeatureOfSomeEnvironmentsMayBeAbsentAltogether) {
  const std::string schema = R"(default_environment: "TRAINING" default_environment: "SERVING"
      feature { name: "x" type: INT not_in_environment: "SERVING" presence { min_fraction: 1 } shape {} })";
  EXPECT_EQ(outline(tried(schema, recordsWithX({std::nullopt}))), "not-judged note x []");
  EXPECT_EQ(outline(tried(schema, recordsWithX({std::nullopt, ints({1})}))), "schema-violation warning x [0]");
}

TEST(DryRunning, ASchemasTensorsDecideHowItIsParsed) {
  const auto represented = [](const std::string& tensor) {
    return outline(
        tried("feature { name: 'x' type: INT } feature { name: 'n' type: INT }\n"
              "tensor_representation_group { key: '' value { tensor_representation { key: 't' value {" +
                  tensor + "}}}}",
              {example({{"x", ints({1, 2})}, {"n", ints({2})}}), example({{"n", ints({})}})}));
  };
  EXPECT_EQ(represented("dense_tensor { column_name: 'x' shape { dim { size: 2 } } }"), "spec-mismatch error x [1]");
  EXPECT_EQ(represented("dense_tensor { column_name: 'x' shape { dim { size: 2 } } default_value { int_value: 0 } }"),
            "");
  EXPECT_EQ(represented("ragged_tensor { feature_path { step: 'x' } partition { row_length: 'n' } }"), "");
  EXPECT_EQ(represented("ragged_tensor { feature_path { step: 'x' } partition { uniform_row_length: 3 } }"),
            "spec-mismatch error x [0]");
  EXPECT_EQ(represented("sparse_tensor { index_column_names: 'n' value_column_name: 'x' }"),
            "spec-mismatch error x [0]");
  EXPECT_EQ(represented("varlen_sparse_tensor { column_name: 'gone' }"), "not-judged note - []");
}

TEST(DryRunning, TfdsEncodingsAreDecodedAndOtherClassesNamed) {
  const std::string spec = R"({"featuresDict": {"features": {
      "grid": {"tensor": {"shape": {"dimensions": ["-1", "-1"]}, "dtype": "int16", "encoding": "zlib"}},
      "maybe": {"tensor": {"shape": {}, "dtype": "int64", "optional": true}},
      "rows": {"sequence": {"length": "-1", "feature": {"sequence": {"length": "-1", "feature": {"text": {}}}}}},
      "own": {"pythonClassName": "mine.Mesh", "jsonFeature": {"json": "{}"}}}}})";
  const auto record = [](std::int64_t height, std::int64_t words) {
    return example({{"grid/shape", ints({height, 2})},
                    {"grid/value", strings({zlibbed("12345678")})},
                    {"rows/ragged_flat_values", strings({"a", "b"})},
                    {"rows/ragged_row_lengths_0", ints({0, words})}});
  };
  EXPECT_EQ(outline(tried(spec, {record(2, 2), record(3, 2), record(2, 1)})),
            "spec-mismatch error grid/value [1] | spec-mismatch error rows/ragged_flat_values [2] | "
            "not-judged note own []");
}

}  // namespace
}  // namespace rs::test
