// Specs as people write them.
#include "core/base/text.h"
#include "core/spec/spec_reader.h"
#include "tests/media/samples.h"

namespace rs::test {
namespace {

/// Each feature in words, or the error.
std::string read(const std::string& text) {
  const auto spec = parseSpec(text);
  if (!spec) return spec.error().message;
  std::vector<std::string> parts;
  for (const FeatureSpec& feature : spec->features)
    parts.push_back(feature.key + ": " + (feature.refusal.empty() ? feature.text() : feature.refusal));
  return fmt::format("{}", fmt::join(parts, " | "));
}

TEST(PythonSpec, ManyWaysToSayTheSame) {
  for (const char* source : {
           R"({"a0": tf.io.FixedLenFeature([6], tf.int64), "a1": tf.io.FixedLenFeature([6], tf.int64)})",
           "'a0': tf.FixedLenFeature(6, 'int64'),\n'a1': tf.FixedLenFeature(shape=(6,), dtype=np.int64, "
           "default_value=None),",
           "H, W = 2, 3\nspec = {f'a{i}': tf.io.FixedLenFeature([H * W], tf.int64) for i in range(2)}",
           "F = tf.io.FixedLenFeature\nd = dict(a0=F([12 // 2], tf.int64))\nd['a%d' % 1] = d['a0']",
           "from tensorflow.io import FixedLenFeature as Fixed\nd = {}\nfor i in [0, 1, 2]:\n  if i == 2:\n    "
           "continue\n"
           "  d.update({'a{}'.format(i): Fixed([2 ** 2 + 2], tf.dtypes.int64)})",
           "def ints(n=6):\n    return tf.io.FixedLenFeature([n], tf.int64)\n\n@tf.function\ndef parse(x: tf.Tensor) "
           "-> dict:\n"
           "    \"\"\"It's a 'parser'.\"\"\"\n    return tf.io.parse_single_example(x, {k: ints() for k in "
           "KEYS})\nKEYS = 'a0 a1'.split()",
           "class C:\n  SIZE = (2, 3)\n  def __init__(self):\n    self.n = np.prod(C.SIZE)\n  def spec(self):\n"
           "    one = {'a0': tf.io.FixedLenFeature([self.n], tf.int64)}\n    return {**one, 'a' + str(1): one['a0']}",
           "```python\n!pip install x\n>>> dict(zip(['a0', 'a1'], [tf.io.FixedLenFeature([6], tf.int64)] * 2))\n```",
           "    features={ # {\r\n\u00A0 'a0': tf.FixedLenFeature([6], tf.int64),\r\n\r\n  b'a1': \\\r\n "
           "tf.FixedLenFeature([6], tf.int64),\r\n})\r\n"
           "print 'done'\r\nx = y[:, ::2, ...]",
       }) {
    EXPECT_EQ(read(source), "a0: int64 6, required | a1: int64 6, required") << source;
  }
}

TEST(PythonSpec, EachKindOfFeature) {
  EXPECT_EQ(
      read(R"({"a": tf.io.FixedLenFeature([2], tf.float32, tf.zeros([2])),
                     "b": tf.io.FixedLenSequenceFeature([3], tf.float32, allow_missing=True),
                     "c": tf.io.RaggedFeature(tf.string, "words", [tf.io.RaggedFeature.RowLengths("lengths")]),
                     "d": tf.io.SparseFeature("at", "value", tf.float32, 100)})"),
      "a: float32 2, with a default | b: float32, rows of 3 | words: string, any length | lengths: int64, any length"
      " | value: float32, any length | at: int64, any length");
  EXPECT_EQ(read("context = {'n': tf.io.FixedLenFeature([], tf.int64)}\nsteps = {'x': "
                 "tf.io.FixedLenSequenceFeature([], tf.int64)}"),
            "n: int64 scalar, required | x: steps of int64 scalar, required");
}

TEST(PythonSpec, WhatTensorFlowRefusesIsSaid) {
  EXPECT_THAT(read("{'a': tf.io.FixedLenFeature([], tf.int32)}"), HasSubstr("it asks for tf.int32"));
  EXPECT_THAT(read("{'a': tf.io.FixedLenFeature([None], tf.int64)}"), HasSubstr("known in full"));
  EXPECT_THAT(read("{'a': tf.io.FixedLenFeature([2], tf.int64, 0)}"), HasSubstr("do not fill the shape [2]"));
  EXPECT_THAT(read("{'a': tf.io.FixedLenFeature([], tf.string, 0)}"), HasSubstr("its default is no string"));
}

TEST(PythonSpec, WhatCannotBeKnownIsNamedAndNeverGuessed) {
  const std::string feature = "tf.io.VarLenFeature(tf.int64)";
  EXPECT_THAT(read("N = SIZE * 2\n{'a': tf.io.FixedLenFeature([N], tf.int64)}"),
              HasSubstr("line 1: the shape of `a` depends on `SIZE`"));
  EXPECT_THAT(read("{k: " + feature + " for k in FLAGS.keys}"), HasSubstr("`FLAGS.keys`"));
  EXPECT_THAT(read("d = {'a': " + feature + "}\nif training:\n  d['b'] = " + feature), HasSubstr("`training`"));
  EXPECT_THAT(read("a = {'a': " + feature + "}\nb = {'b': " + feature + "}"),
              HasSubstr("different specs, on lines 1 and 2"));
  EXPECT_THAT(read("{'a': " + feature + "\n 'b': " + feature + "}"), HasSubstr("line 2: `b` was not expected"));
  EXPECT_THAT(read("{‘a’: " + feature + "}"), HasSubstr("curly"));
  EXPECT_THAT(read("d = {'a': " + feature), HasSubstr("`{` is never closed"));
  EXPECT_THAT(read("hello"), HasSubstr("no dict of features"));
}

TEST(PythonSpec, ChangesAreFollowedOrElseNotGuessedAt) {
  const auto after = [](const std::string& code) {
    return read("F = tf.io.VarLenFeature(tf.int64)\nk = ['b', 'a']\n" + code);
  };
  const std::string onlyA = "a: int64, any length";
  EXPECT_EQ(after("k.remove('b')\n{n: F for n in k}"), onlyA);
  EXPECT_EQ(after("d = {'b': F}\nd.setdefault('a', F)\ndel d['b']"), onlyA);
  EXPECT_EQ(after("{sorted(k)[0]: F}"), onlyA);
  EXPECT_EQ(after("def f(x):\n  if x is None:\n    return\n  return tf.io.parse_example(x, {'a': F})"), onlyA);
  EXPECT_THAT(after("k.insert(0, 'c')\n{n: F for n in k}"),
              HasSubstr("line 3: which features the spec has cannot be worked out"));
  EXPECT_THAT(after("d = {}\nfor n in k:\n  if n in SKIP:\n    continue\n  d[n] = F"), HasSubstr("`SKIP`"));
  EXPECT_THAT(after("def key():\n  if OLD:\n    return 'b'\n  return 'a'\n{key(): F}"), HasSubstr("`OLD`"));
  EXPECT_THAT(after("other = {'a': F}\ntf.io.parse_example(x, load())"), HasSubstr("`load(…)`"));
}

TEST(PythonSpec, RunawaysAreRefused) {
  EXPECT_THAT(read("a = '" + std::string(60'000, 'a') + "'\nx = [a] * 100000"), HasSubstr("steps to work out"));
  EXPECT_THAT(read(std::string(5000, '[') + "tf.io.VarLenFeature" + std::string(5000, ']')),
              HasSubstr("nested more than"));
  EXPECT_THAT(read("def f():\n  return f() + f()\nf()"), HasSubstr("steps to work out"));
  EXPECT_THAT(read("x = [1]\nfor i in range(99):\n  x = x + x"), HasSubstr("steps to work out"));
}

TEST(SchemaSpec, ReadsAsTransformDoesAndWritesBack) {
  const std::string schema = R"(# FixedLenFeature
    feature { name: "a" type: INT presence { min_fraction: 1.0 } shape { dim { size: 2 } } int_domain { min: 0 } }
    feature { name: "b" type: BYTES value_count { min: 1 max: 1 } presence { min_fraction: 1.0 } }
    feature { name: "old" type: FLOAT deprecated: true }
    feature { name: "##SEQUENCE##" type: STRUCT struct_domain { feature { name: "s" type: FLOAT } } })";
  EXPECT_EQ(read(schema), "a: int64 2, required | b: string, any length | s: steps of float32, any length");
  EXPECT_EQ(parseSpec(schemaOf(parseSpec(schema).value())).value(), parseSpec(schema).value());
  EXPECT_THAT(read("feature {\n name: a }"), HasSubstr("line 2"));
}

TEST(TfdsSpec, FollowsHowEachClassIsStored) {
  EXPECT_EQ(read(R"({"featuresDict": {"features": {
      "image": {"image": {"shape": {"dimensions": ["-1", "-1", "3"]}, "dtype": "uint8"}},
      "label": {"classLabel": {"numClasses": "10"}},
      "packed": {"tensor": {"shape": {"dimensions": ["9"]}, "dtype": "float64", "encoding": "zlib"}},
      "steps": {"sequence": {"length": "-1", "feature": {"featuresDict": {"features": {
          "done": {"tensor": {"shape": {}, "dtype": "bool", "encoding": "none"}}, "box": {"boundingBox": {}}}}}}}}}})"),
            "image: string scalar, required | label: int64 scalar, required | packed: string scalar, required"
            " | steps/box: float32, rows of 4 | steps/done: int64, any length");
}

TEST(TfdsSpec, SlipsAreNamed) {
  EXPECT_THAT(read("```json\n{\"featuresDict\": {},}\n```"), HasSubstr("line 2"));
  EXPECT_THAT(read(R"({"featuresDict": {"features": {"a": {"tensor": {"dtype": "Float32"}}}}})"),
              HasSubstr("unknown dtype `Float32`"));
  EXPECT_EQ(read(" \n"), "it is empty");
}

TEST(SpecFiles, AnyNameAndAByteOrderMark) {
  const Scratch scratch;
  EXPECT_EQ(readSpec(scratch.write("SCHEMA.PY",
                                   "\xEF\xBB\xBF"
                                   "feature {\r\n name: 'a'\r\n type: INT }\r\n"))
                .value()
                .features.at(0)
                .key,
            "a");
}

}  // namespace
}  // namespace rs::test
