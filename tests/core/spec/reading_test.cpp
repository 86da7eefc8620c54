// Specs as people write them.
#include <re2/re2.h>

#include "core/base/text.h"
#include "core/spec/read/spec_reader.h"
#include "tests/core/media/samples.h"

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
              HasSubstr("line 3: which features the spec has cannot be followed for certain"));
  EXPECT_THAT(after("d = {}\nfor n in k:\n  if n in SKIP:\n    continue\n  d[n] = F"), HasSubstr("`SKIP`"));
  EXPECT_THAT(after("def key():\n  if OLD:\n    return 'b'\n  return 'a'\n{key(): F}"), HasSubstr("`OLD`"));
  EXPECT_THAT(after("other = {'a': F}\ntf.io.parse_example(x, load())"), HasSubstr("`load(…)`"));
}

/// `FIXED(…)` in the code is a parse of `x` with that shape.
std::string readCode(std::string code) {
  RE2::GlobalReplace(&code, R"((?m)FIXED\((.*)\)$)",
                     R"(tf.io.parse_single_example(r, {'x': tf.io.FixedLenFeature(\1, tf.int64)}))");
  return read(code);
}

// Each gives the shape [4] when Python runs it, or one that depends on the outside.
TEST(PythonSpec, WhatCannotBeFollowedForCertainIsRefusedWithItsLine) {
  for (const char* code : {
           "S = [3]\nS[0] = 4\nFIXED(S)",
           "S = [3]\nS[:] = [4]\nFIXED(S)",
           "S = [3]\nT = S\nT[0] += 1\nFIXED(S)",
           "S = [3, 4]\ndel S[0]\nFIXED(S)",
           "S = [4, 3]\nS.pop()\nFIXED(S)",
           "S = [2]\nT = S\nT *= 2\nFIXED(S)",
           "S = []\nadd = S.append\nadd(4)\nFIXED(S)",
           "S = []\nT = S if flag else []\nT.append(4)\nFIXED(S)",
           "S = []\nT = []\nif flag:\n  T = S\nT.append(4)\nFIXED(S)",
           "D = {'a': []}\nD[key].append(4)\nFIXED(D['a'])",
           "D = {'a': 3}\nD[key] = 4\nFIXED([D['a']])",
           "S = []\nflag and S.append(4)\nFIXED(S)",
           "S = []\n[S.append(n) for n in sizes]\nFIXED(S)",
           "S = [3]\nadjust(S)\nFIXED(S)",
           "S = [3]\nadjust({'shapes': (S,)})\nFIXED(S)",
           "S = [3]\nconfig.shapes[0] = S\nFIXED(S)",
           "S = []\ndef parse(r):\n  FIXED(list(S))\ndef setup():\n  S.append(4)",
           "N = 3\ndef f():\n  global N\n  N = 4\nf()\nFIXED([N])",
           "def f():\n  n = 3\n  def g():\n    nonlocal n\n    n = 4\n  g()\n  FIXED([n])",
           "N = 0\nwhile N < 4:\n  N += 1\nFIXED([N])",
           "N = 3\nwhile more():\n  FIXED([N])\n  N += 1",
           "N = 3\nfor n in []:\n  pass\nelse:\n  N = 4\nFIXED([N])",
           "N = 3\nfor n in [4, 5]:\n  N = n\n  if good(n):\n    break\nFIXED([N])",
           "try:\n  import big\n  N = 3\nexcept ImportError:\n  N = 4\nFIXED([N])",
           "N = 4\ntry:\n  import big\n  N = 3\nexcept ImportError:\n  pass\nFIXED([N])",
           "N = 8\nN //= 2\nFIXED([N])",
           "N = 3\nif (N := 4) > 0:\n  pass\nFIXED([N])",
           "N = 4\nmatch mode:\n  case 'small':\n    N = 3\nFIXED([N])",
           "N = 4\nif small: M = 1; N = 3\nFIXED([N])",
           "N = 3\nwith sizes() as N:\n  FIXED([N])",
           "N = 3\nfrom config import N\nFIXED([N])",
           "N = 3\nfrom config import *\nFIXED([N])",
           "from mine import len\nFIXED([len([1, 2, 3])])",
           "S = [3]\n_, *S = 1, 4\nFIXED(S)",
           "S = [*sizes, 3]\nFIXED([S[1]])",
           "FIXED([3 if 5 < 9 < 7 else 4])",
           "FIXED([sum([1, 2], 1)])",
           "N = 3\nexec('N = 4')\nFIXED([N])",
           "N = 3\nglobals()['N'] = 4\nFIXED([N])",
           "@plus_one\ndef size():\n  return 3\nFIXED([size()])",
           "@gin.configurable\ndef parse(r, n=3):\n  FIXED([n])",
           "def read(r, n=3):\n  FIXED([n])\nparse = functools.partial(read, n=4)",
           "def read(r, n=3):\n  FIXED([n])\ndef main():\n  read(r, **options)",
           "class A:\n  def __init__(self, n=3):\n    self.n = n\n  def parse(self, r):\n    FIXED([self.n])\nA(4)",
           "class A:\n  def parse(self, r, n=3):\n    FIXED([n])\nA().parse(r, 4)",
           "class A:\n  N = 4\n  def parse(self, r):\n    FIXED([self.N])\nclass B:\n  N = 3",
           "class A(Base):\n  def parse(self, r):\n    FIXED([self.N])\nclass B:\n  N = 3",
           "class A:\n  N = 3\nsetattr(A, 'N', 4)\nFIXED([A.N])",
           "class A:\n  N = 3\n  def parse(self, r):\n    FIXED([self.N])\na = A()\na.N = 4",
           "class A:\n  def __init__(self):\n    self.s = []\n  def parse(self, r):\n    "
           "FIXED(self.s)\nA().s.append(4)",
           "@dataclass\nclass A:\n  n: int = 3\n  def parse(self, r):\n    FIXED([self.n])",
           "d = {'x': tf.io.VarLenFeature(tf.int64)}\ntf.io.parse_example(r, d)\nd.pop('x')",
           "FIXED([3])\ntf.io.parse_example(r, load())",
       }) {
    EXPECT_THAT(readCode(code), testing::StartsWith("line ")) << code;
  }
}

TEST(PythonSpec, OrdinaryScriptsAreStillRead) {
  for (const char* code : {
           "S = []\nT = S\nT += [4]\nFIXED(S)",
           "N = 4\ndef parse(r, n=N):\n  FIXED([n])\nN = 3",
           "N = 4\nclass A:\n  N = 3\n  def parse(self, r):\n    FIXED([N])",
           "def size(*others, n=4):\n  return n\nFIXED([size(1, 3)])",
           "S = []\nFalse and S.append(1)\nFIXED(S + [4])",
           "S = (4,)\nmodel = Net(S)\nFIXED(S)",
           "S = [4]\nprint('shape', S)\nx = tf.keras.Input(shape=S)\nassert len(S) == 1, S\nFIXED(S)",
           "N = 4\ncount = 0\ndef parse(r):\n  global count, N\n  count += 1\n  FIXED([N])",
           "try:\n  import tensorflow.compat.v1 as tf\nexcept ImportError:\n  import tensorflow as tf\nFIXED([4])",
           "def parse(r, n=4):\n  FIXED([n])\ndef load(files):\n  return tf.data.TFRecordDataset(files).map(parse)",
           "def parse(r, n):\n  FIXED([n])\nif __name__ == '__main__':\n  data.map(lambda r: parse(r, 4))",
           "S = [4]\nfor path in glob.glob('*'):\n  for r in read(path):\n    shape = S\n    FIXED(shape)",
           "with tf.name_scope('a') as scope, other():\n  n = 4\n  FIXED([n])",
           "def rows(data):\n  for r in data:\n    yield FIXED([4])",
           "class A:\n  def __init__(self, path, n=4):\n    self.n = n\n  def parse(self, r):\n    FIXED([self.n])\n"
           "data.map(A('a').parse)",
           "i = 0\nwhile i < 9:\n  i += 1\nFIXED([4])",
       }) {
    EXPECT_EQ(readCode(code), "x: int64 4, required") << code;
  }
}

TEST(PythonSpec, DefaultsAreJudgedAsTensorFlowJudgesThem) {
  const auto fixed = [](const std::string& fallback) {
    return read("{'a': tf.io.FixedLenFeature([2, 2], tf.int64, " + fallback + ")}");
  };
  for (const char* sound : {"[0] * 4", "tf.zeros([2, 2], tf.int64)", "np.zeros(4, np.int32)", "np.full((2, 2), -1)"})
    EXPECT_EQ(fixed(sound), "a: int64 2×2, with a default") << sound;
  EXPECT_THAT(fixed("tf.zeros([4], tf.int64)"), HasSubstr("its default has the shape [4], not [2, 2]"));
  EXPECT_THAT(fixed("tf.zeros([2, 2])"), HasSubstr("its default is no int64"));
  EXPECT_THAT(fixed("tf.constant([[1, 2], [3, 4]])"), HasSubstr("its default is no int64"));
  EXPECT_THAT(fixed("np.ones(3, np.int64)"), HasSubstr("do not fill"));
  EXPECT_THAT(fixed("[[1], [2, 3, 4]]"), HasSubstr("differ in length"));
  EXPECT_THAT(fixed("lookup('a')"), HasSubstr("depends on `lookup(…)`"));
  EXPECT_THAT(read("{'a': tf.io.FixedLenSequenceFeature([3], tf.float32, True, [0.0] * 3)}"), HasSubstr("one value"));
  EXPECT_THAT(read("{'a': tf.io.FixedLenFeature([], tf.int64), 'b': tf.io.RaggedFeature(tf.int64, 'a')}"),
              HasSubstr("another entry reads the same key"));
}

TEST(PythonSpec, WhatFollowsTheParseIsNamed) {
  const auto unjudged = [](const std::string& code) {
    const ParseSpec spec = parseSpec("F = {'x': tf.io.FixedLenFeature([], tf.string)}\n" + code).value();
    std::vector<std::string> parts;
    for (const Unjudged& each : spec.unjudged) parts.push_back(each.part);
    return fmt::format("{}", fmt::join(parts, " | "));
  };
  const std::string parse = "def parse(r):\n  row = tf.io.parse_single_example(r, F)\n  return ";
  EXPECT_EQ(unjudged(parse + "tf.cast(row['x'], tf.int32)\ny = tf.reshape(other, [2])"), "");
  EXPECT_EQ(unjudged(parse + "tf.reshape(tf.io.decode_raw(row['x'], tf.uint8) / 2, [2])"),
            "`tf.io.decode_raw` on line 4 | `tf.reshape` on line 4");
  EXPECT_EQ(unjudged(parse + "row['label'], row['x'][5], row['x'] - [1, 2], tf.shape(row['x'])[0] * 2, row['x'][:2]"),
            "`['label']` on line 4 | `[5]` on line 4 | `-` on line 4");
  EXPECT_EQ(unjudged(parse + "row\ndata.map(parse).map(lambda row: augment(row['x']))"), "`augment` on line 5");
  EXPECT_EQ(unjudged("F['x'] = tf.io.FixedLenFeature([2], tf.int64, tf.range(n))"), "the default of `x` on line 2");
  EXPECT_THAT(unjudged("def parse(r, spec):\n  return tf.io.parse_example(r, spec)"), HasSubstr("parameter `spec`"));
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
  EXPECT_EQ(parseSpec(schemaOf(parseSpec(schema).value())).value().features, parseSpec(schema).value().features);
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
