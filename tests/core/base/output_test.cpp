#include "core/base/output.h"

#include <csignal>

#include <sys/wait.h>
#include <unistd.h>

#include "core/base/json_writer.h"
#include "core/dataset/samples.h"
#include "tests/core/records/reading.h"

namespace rs::test {
namespace {

namespace fs = std::filesystem;

class Output : public ReaderTest {
 protected:
  std::vector<std::string> entries() {
    std::vector<std::string> names;
    for (const auto& entry : fs::directory_iterator(scratch.path())) names.push_back(entry.path().filename());
    return names;
  }

  /// Runs `work` in a process of its own, and gives that process's wait status.
  static int inChild(const std::function<int()>& work) {
    const pid_t child = fork();
    if (child == 0) _exit(work());
    int status = 0;
    waitpid(child, &status, 0);
    return status;
  }
};

TEST_F(Output, NeverReplacesALinkAReadOnlyFileOrAnInput) {
  const Path kept = scratch.write("model/kept", "old");
  fs::create_symlink(kept, scratch / "link");
  fs::create_symlink("nowhere", scratch / "dangling");
  EXPECT_THAT(errorOf(writeFile(scratch / "link", "new")), HasSubstr("is a link"));
  EXPECT_THAT(errorOf(writeFile(scratch / "dangling", "new")), HasSubstr("is a link"));
  EXPECT_THAT(errorOf(refuseOverwrite(std::vector{scratch / "link"}, kept)), HasSubstr("being read"));
  EXPECT_THAT(errorOf(refuseOverwrite(std::vector{scratch / "model"}, kept)), HasSubstr("being read"));
  EXPECT_TRUE(refuseOverwrite(std::vector{scratch / "model"}, scratch / "model/new"));
  fs::permissions(kept, fs::perms::owner_read);
  EXPECT_THAT(errorOf(writeFile(kept, "new")), HasSubstr("is read-only"));
  EXPECT_EQ(readFile(kept, 9).value(), "old");
}

TEST_F(Output, TheNextWriterClearsUpAfterAKilledOneButNotALiveOne) {
  const int status = inChild([&] {
    const auto file = OutputFile::create(scratch / "file");
    const auto folder = OutputFolder::create(scratch / "folder");
    return (*file)->write(std::string(100'000, 'x')) && (*folder)->add("part", "x") ? raise(SIGKILL) : 1;
  });
  ASSERT_TRUE(WIFSIGNALED(status));
  const auto live = std::move(OutputFolder::create(scratch / "live").value());
  ASSERT_TRUE(live->add("part", "x"));
  ASSERT_TRUE(writeFile(scratch / "next", "x"));
  ASSERT_TRUE(live->commit());
  EXPECT_THAT(entries(), testing::UnorderedElementsAre("live", "next"));
  EXPECT_EQ(readFile(scratch / "live/part", 9).value(), "x");
}

TEST_F(Output, AGlobListsAFolderThatItMayNotRead) {
  scratch.write("a/train.tfrecord", evenRecords(1));
  scratch.write("b/train.tfrecord", evenRecords(1));
  fs::permissions(scratch.path(), fs::perms::all);
  fs::permissions(scratch / "b", fs::perms::none);
  const int status = inChild([&] {
    constexpr uid_t kNobody = 65534;
    if (geteuid() == 0 && setuid(kNobody) != 0) return 2;
    const auto listsIt = [&](const char* pattern) {
      const FileList list = listFiles(std::vector{(scratch / pattern).string()}).value();
      return list.files.size() == 2 && list.files[1].path == scratch / "b";
    };
    return listsIt("*/*.tfrecord") && listsIt("*/train.tfrecord") ? 0 : 1;
  });
  fs::permissions(scratch / "b", fs::perms::owner_all);
  EXPECT_EQ(status, 0);
}

TEST(JsonKeys, ThatAreNotUtf8StayApart) {
  JsonWriter json;
  json.beginObject().field("caf\xE8", 1).field("caf\xE9", 2).field("caf\xC3\xA9", 3).endObject();
  EXPECT_EQ(json.take(), R"({"caf\\xe8":1,"caf\\xe9":2,"caf\u00e9":3})");
}

TEST_F(ReaderTest, SamplesComeFromAllOverTheDataset) {
  Dice dice(1);
  const std::string content = framed(dice.payloads(10'000, 4000, 0x01));
  for (const Compression compression : {Compression::None, Compression::Gzip}) {
    std::set<int> quarters;
    const Payloads sample = sampledPayloads(*open(packed(content, compression)), 16);
    for (const std::string& payload : sample) quarters.insert(std::stoi(payload) / 2500);
    EXPECT_EQ(sample.size(), 16);
    EXPECT_THAT(quarters, ElementsAre(0, 1, 2, 3));
  }
  EXPECT_THAT(sampledPayloads(*open(framed({"a", "b", "c"})), 16), ElementsAre("a", "b", "c"));
}

}  // namespace
}  // namespace rs::test
