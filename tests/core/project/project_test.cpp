// The project file: what it keeps, and what it refuses.
#include "core/project/project.h"

#include <thread>

#include <gmock/gmock.h>

#include "core/base/files.h"
#include "core/example/fingerprint.h"
#include "core/project/project_text.h"
#include "tests/support/builders.h"
#include "tests/support/scratch.h"

namespace rs::test {
namespace {

using testing::HasSubstr;

TEST(Project, ReadsVersion1WithTheSameFingerprints) {
  const ProjectPtr project = Project::read(fixture("projects/version1.json")).value();
  const std::string record = example({{"id", ints({1})}, {"word", strings({"one", "two"})}, {"x", floats({0.5F})}});
  EXPECT_EQ(project->tagged.at(fingerprintOf(Example(record))).tags.at("odd"), "see 50% of it");
  EXPECT_EQ(project->files.at("labels"), fixture("projects/names/labels.txt"));
  EXPECT_EQ(project->columns.at(0).second, "id * 2");
  EXPECT_EQ(project->accepted.at("mixed-type:id").upTo, 3);
  EXPECT_EQ(project->silences.size(), 1);
  EXPECT_EQ(project->views.size(), 1);
}

TEST(Project, KeepsUnknownKeysAndAnyBytes) {
  const Scratch scratch;
  const Path file =
      scratch.write("p.json", "\xEF\xBB\xBF{\r\n\"recordscope_project\": 1, \"team\": {\"owner\": \"vision\"}}\r\n");
  const std::string odd("a\xFF%41\0z", 7);
  ASSERT_TRUE(Project::update(file, [&](ProjectEditor& editor) { editor.setTag(7, "f:0", odd, odd); }));
  EXPECT_EQ(Project::read(file).value()->tagged.at(7).tags.at(odd), odd);
  EXPECT_THAT(readFile(file, 9999).value(), HasSubstr(R"("owner": "vision")"));
}

TEST(Project, LosesNoChangeOfAnotherWriter) {
  const Scratch scratch;
  const auto tagFrom = [&](std::uint64_t first) {
    for (std::uint64_t next = first; next < first + 20; ++next)
      EXPECT_TRUE(
          Project::update(scratch / "p.json", [&](ProjectEditor& editor) { editor.setTag(next, "", "a", ""); }));
  };
  {
    const std::jthread other(tagFrom, 100);
    tagFrom(0);
  }
  EXPECT_EQ(Project::read(scratch / "p.json").value()->tagged.size(), 40);
}

TEST(Project, LeavesAloneWhatItCannotRead) {
  const Scratch scratch;
  for (const auto& [text, cause] :
       std::map<std::string, std::string>{{R"({"recordscope_project": 2})", "newer"},
                                          {"{// ours\n\"recordscope_project\": 1}", "comments"},
                                          {R"({"name": "a package"})", "not a recordscope project"},
                                          {"{\n<<<<<<< HEAD\n", "merge conflict"},
                                          {R"({"recordscope_project": 1, "tagged": [1]})", "cannot be read"},
                                          {std::string(100'000, '['), "nested"}}) {
    const Path file = scratch.write("p.json", text);
    const auto updated = Project::update(file, [](ProjectEditor& editor) { editor.forgetAccepted(); });
    ASSERT_FALSE(updated) << cause;
    EXPECT_THAT(updated.error().message, HasSubstr(cause));
    EXPECT_EQ(readFile(file, 1 << 20).value(), text);
  }
}

}  // namespace
}  // namespace rs::test
