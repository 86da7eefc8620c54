#include "core/model/model.h"

#include <gmock/gmock.h>

#include "tests/support/builders.h"
#include "tests/support/scratch.h"

namespace rs::test {
namespace {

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

std::string metaGraph(const std::vector<std::string>& tags, const std::vector<std::pair<std::string, DType>>& inputs) {
  std::string info;
  for (const std::string& tag : tags) info += sizedField(4, tag);
  std::string graph = sizedField(1, info);
  for (const auto& [signature, dtype] : inputs) {
    const std::string input = sizedField(1, "x:0") + varintField(2, static_cast<std::uint64_t>(dtype));
    graph += sizedField(
        5, sizedField(1, signature) + sizedField(2, sizedField(1, sizedField(1, "x") + sizedField(2, input))));
  }
  return sizedField(2, graph);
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
  const Path file = scratch.write(
      "saved_model.pb", metaGraph({"train"}, {}) + metaGraph({"serve", "tpu"}, {}) +
                            metaGraph({"serve"}, {{"serving_default", DType::Float32}, {"records", DType::String}}));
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

}  // namespace
}  // namespace rs::test
