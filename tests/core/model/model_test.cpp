#include "core/model/model.h"

#include <gmock/gmock.h>

#include "core/model/description.h"
#include "tests/support/scratch.h"

namespace rs::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

std::string formsGraph() {
  return readFile(fixture("models/forms/saved_model.pb"), UINT64_MAX).value();
}

std::string openError(const Path& path) {
  const auto model = Model::open(path);
  return model ? "opened" : model.error().message;
}

TEST(Model, DescribesSignatures) {
  const Model model = Model::open(fixture("models/forms")).value();
  EXPECT_THAT(model.tags, ElementsAre("serve"));
  EXPECT_EQ(model.signatures.size(), 10);
  const Signature signature = model.signature().value();
  EXPECT_EQ(signature.name, "serving_default");
  EXPECT_THAT(signature.inputs, ElementsAre(Port{"examples", "serving_default_examples:0", DType::String, Shape{-1}}));
  EXPECT_THAT(signature.outputs,
              ElementsAre(Field(&Port::name, "batch"), Field(&Port::name, "twice"), Field(&Port::name, "words")));
  EXPECT_EQ(portTypeText(signature.outputs[2]), "string ?×2");
  EXPECT_EQ(portTypeText(model.signature("scalar")->inputs[0]), "string scalar");
  EXPECT_EQ(portTypeText(model.signature("any_rank_scalar")->inputs[0]), "string, any shape");
}

TEST(Model, UnknownSignatureListsTheOthers) {
  EXPECT_THAT(Model::open(fixture("models/forms"))->signature("predict").error().message,
              AllOf(HasSubstr("no signature `predict`"), HasSubstr("`serving_default`")));
}

TEST(Model, PrefersThePlainServingGraphAndASignatureThatTakesRecords) {
  const Scratch scratch;
  const Path file = scratch.write("saved_model.pbtxt", R"(
    meta_graphs { meta_info_def { tags: "train" } }
    meta_graphs { meta_info_def { tags: "serve" tags: "tpu" } }
    meta_graphs {
      meta_info_def { tags: "serve" tensorflow_version: "1.4" }
      graph_def {
        node { name: "weights" op: "VariableV2" attr { key: "T" value { type: DT_FLOAT_REF } } }
        node { name: "x" op: "Placeholder" }
        node { name: "parse" op: "ParseExample" input: "x" }
      }
      signature_def { key: "serving_default" value { inputs { key: "x" value { name: "x:0" dtype: DT_FLOAT } } } }
      signature_def { key: "records" value {
        inputs { key: "x" value { name: "x:0" dtype: DT_STRING } }
        outputs { key: "y" value { name: "parse:0" } } } }
    })");
  const Model model = Model::open(file).value();
  EXPECT_THAT(model.tags, ElementsAre("serve"));
  EXPECT_EQ(model.signature()->name, "records");
}

TEST(Model, OpensTheHighestVersionFromAbove) {
  const Scratch scratch;
  for (const char* version : {"9", "0010", "2", "temp-11"}) {
    scratch.write(Path("job/export") / version / "saved_model.pb", formsGraph());
  }
  const Path highest = canonical(scratch / "job/export/0010");
  EXPECT_EQ(Model::open(scratch / "job/export/")->folder, highest);
  EXPECT_EQ(Model::open(scratch / "job")->folder, highest);
  EXPECT_EQ(Model::open(scratch / "job/export/2/saved_model.pb")->folder.filename(), "2");
}

TEST(Model, DoesNotGuessBetweenModels) {
  const Scratch scratch;
  scratch.write("cats/1/saved_model.pb", formsGraph());
  scratch.write("dogs/2/saved_model.pb", formsGraph());
  EXPECT_THAT(openError(scratch.path()), HasSubstr("holds 2 models; choose one: cats/1, dogs/2"));
}

TEST(Model, SaysWhyAPathIsNoModel) {
  const Scratch scratch;
  EXPECT_THAT(openError(scratch / "absent"), HasSubstr("absent: No such file"));
  EXPECT_THAT(openError(scratch.write("notes/a.txt", "x")), HasSubstr("a.txt is not a SavedModel"));
  EXPECT_THAT(openError(scratch / "notes"), HasSubstr("notes holds no model"));
  EXPECT_THAT(openError(scratch.write("a/saved_model.pb", "")), HasSubstr("it is empty"));
  EXPECT_THAT(openError(scratch.write("b/saved_model.pb", formsGraph().substr(0, 999))), HasSubstr("cut short"));
  const Path huge = scratch.write("c/saved_model.pb", "");
  resize_file(huge, Model::kMaxFileSize + 1);
  EXPECT_THAT(openError(huge), HasSubstr("the limit is"));
}

TEST(Model, TellsOtherFormatsAndHowToExportThem) {
  const Scratch scratch;
  EXPECT_THAT(openError(scratch.write("net", "\x89HDF\r\n")), AllOf(HasSubstr("Keras"), HasSubstr(".export(")));
  EXPECT_THAT(openError(scratch.write("net.keras", "PK")), HasSubstr("Keras"));
  EXPECT_THAT(openError(scratch.write("lite", "....TFL3")), HasSubstr("TensorFlow Lite"));
  const Path index = scratch.write("run/ckpt-1.index", "");
  for (const Path& path : {index, scratch / "run", scratch / "run/ckpt-1"})
    EXPECT_THAT(openError(path), HasSubstr("no graph"));
}

std::vector<std::string> parsedBy(const std::string& model, const std::string& name = {}) {
  const Signature signature = Model::open(fixture("models") / model)->signature(name).value();
  std::vector<std::string> lines;
  for (const FeatureSpec& feature : signature.parsing.spec.features) {
    lines.push_back(feature.key + ": " + parsedFeatureText(signature.parsing, feature));
  }
  return lines;
}

TEST(Model, ReadsEveryParseOp) {
  for (const char* name : {"serving_default", "scalar", "any_rank_vector"}) {
    EXPECT_THAT(parsedBy("forms", name), ElementsAre("n: int64 scalar, required"));
  }
  for (const char* name : {"sequence_v2", "sequence", "single_sequence"}) {
    EXPECT_THAT(parsedBy("parsers", name),
                ElementsAre("id: int64 scalar, default -1", "steps: steps of float32 2", "tags: string, any length"))
        << name;
  }
}

TEST(Model, FollowsTheDecodingThroughCallsAndLoops) {
  EXPECT_THAT(parsedBy("digits_raw"), Contains("features: string scalar, required; then decode_raw as uint8, 28×28×1"));
  EXPECT_THAT(parsedBy("digits_tensor"),
              Contains("raw_image: string scalar, required; then parse_tensor as uint8, 28×28"));
  EXPECT_THAT(parsedBy("parsers", "mapped"),
              ElementsAre("image: string scalar, required; then decode_image as uint8, 3 channels"));
}

TEST(Model, KnowsWhichSignaturesBatch) {
  const Model forms = Model::open(fixture("models/forms")).value();
  for (const char* name : {"serving_default", "column", "any_rank_vector"})
    EXPECT_TRUE(forms.signature(name)->batches()) << name;
  for (const char* name : {"scalar", "any_rank_scalar", "vector_of_one"})
    EXPECT_FALSE(forms.signature(name)->batches()) << name;
  EXPECT_TRUE(Model::open(fixture("models/parsers"))->signature("mapped")->batches());
}

TEST(Model, EndsOnCyclesAndFunctionsThatCallThemselves) {
  const Scratch scratch;
  const Model model = Model::open(scratch.write("saved_model.pbtxt", R"(meta_graphs {
    graph_def {
      node { name: "x" op: "Identity" input: "y" }
      node { name: "y" op: "Identity" input: "x" }
      node { name: "call" op: "twice" input: "y" }
      node { name: "parse" op: "ParseExample" input: ["y", "gone", "x", "x:-4"]
             attr { key: "Ndense" value { i: 9223372036854775807 } } }
      library { function {
        signature { name: "twice" input_arg { name: "a" } output_arg { name: "b" } }
        node_def { name: "left" op: "twice" input: "a" }
        node_def { name: "right" op: "twice" input: "left:b:0" }
        ret { key: "b" value: "right:b:0" } } }
    }
    signature_def { key: "s" value {
      inputs { key: "x" value { name: "x:0" dtype: DT_STRING } }
      outputs { key: "y" value { name: "call:0" } }
      outputs { key: "z" value { name: "parse:0" } } } } })"))
                          .value();
  EXPECT_EQ(model.signature()->parsing.input, "x");
  EXPECT_THAT(model.signature()->parsing.spec.features, testing::IsEmpty());
}

TEST(Model, AnInputThatTheGraphComputesNeedNotBeFed) {
  const Scratch scratch;
  const Model model = Model::open(scratch.write("saved_model.pbtxt", R"(meta_graphs {
    graph_def {
      node { name: "x" op: "Placeholder" }
      node { name: "y" op: "Neg" input: "x" }
      node { name: "z" op: "Const" }
    }
    signature_def { key: "s" value {
      inputs { key: "x" value { name: "x:0" } }
      inputs { key: "y" value { name: "y:0" } }
      inputs { key: "z" value { name: "z:0" } } } } })"))
                          .value();
  EXPECT_THAT(model.signature()->inputs, ElementsAre(Field(&Port::hasDefault, false), Field(&Port::hasDefault, true),
                                                     Field(&Port::hasDefault, true)));
}

TEST(Model, ACheckpointHasLikelyOutputsThatNeedNoLabel) {
  const Path folder = fixture("models/text_checkpoint");
  for (const char* name :
       {"", "checkpoint", "model.ckpt-1000", "model.ckpt-1000.index", "model.ckpt-1000.data-00000-of-00001"}) {
    EXPECT_EQ(Model::open(folder / name).value().file, canonical(folder / "model.ckpt-1000.meta"));
  }
  const Model model = Model::open(folder).value();
  EXPECT_EQ(portNames(model.signature()->inputs), "`input`, `keep_prob`, `target`");
  EXPECT_EQ(portNames(model.signature()->outputs), "`ArgMax`, `Softmax`");
  EXPECT_EQ(portNames(model.narrowed("", {})->inputs), "`input`, `keep_prob`");
  EXPECT_EQ(portNames(model.narrowed("", std::array<std::string, 1>{"Tanh:0"})->inputs), "`input`");
}

}  // namespace
}  // namespace rs::test
