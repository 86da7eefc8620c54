// `info` and `check`, as a script sees them.
#include <nlohmann/json.hpp>

#include "tests/core/records/reading.h"

namespace rs::test {
namespace {

class Commands : public ReaderTest {
 protected:
  const std::string record = framed({example({{"a", ints({1})}})});
};

TEST_F(Commands, InfoListsEachFile) {
  scratch.write("d/a", record + record);
  const Path second = scratch.write("d/b", record);
  scratch.write("d/README.md", "About this data");
  const Outcome outcome = runProgram({"info", scratch / "d", "--json"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.err, "");
  auto json = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(json["records"], 3);
  EXPECT_EQ(json["payload"], "example");
  EXPECT_EQ(json["files"].size(), 2);
  EXPECT_EQ(json["files"][1]["path"], second.string());
  EXPECT_EQ(json["files"][1]["compression"], "none");
  EXPECT_EQ(json["files"][1]["records"], 1);
}

TEST_F(Commands, InfoWarnsOfDamageAndCheckFailsOnIt) {
  const Path path = scratch.write("bad\x1b[2J", gzipped(record + flipped(record, 14) + record));
  const Outcome info = runProgram({"info", path});
  EXPECT_EQ(info.status, 0);
  EXPECT_THAT(info.out, StartsWith("3 records in 1 file"));
  EXPECT_THAT(info.out, HasSubstr("1 damaged place"));
  EXPECT_THAT(info.err, HasSubstr("record 1 fails its checksum"));
  EXPECT_THAT(info.out + info.err + runProgram({"check", path}).out, testing::Not(HasSubstr("\x1b")));

  const Outcome check = runProgram({"check", path, "--json"});
  EXPECT_EQ(check.status, 1);
  auto finding = nlohmann::json::parse(check.out)["findings"][0];
  EXPECT_EQ(finding["rule"], "corrupt-record");
  EXPECT_EQ(finding["severity"], "error");
  EXPECT_EQ(finding["file"], path.string());
  EXPECT_EQ(finding["offset"], record.size());
  EXPECT_EQ(finding["records"].dump(), "[1]");
}

TEST_F(Commands, TheStatusTellsSoundFromFaultyFromImpossible) {
  EXPECT_EQ(runProgram({"check", scratch.write("sound", record)}).status, 0);
  const Path page = scratch.write("page", "<html></html>");
  EXPECT_EQ(runProgram({"check", page}).status, 1);
  const Outcome info = runProgram({"info", page});
  EXPECT_EQ(info.status, 2);
  EXPECT_THAT(info.err, HasSubstr("an HTML page"));
  EXPECT_EQ(runProgram({"check", scratch / "absent"}).status, 2);
}

}  // namespace
}  // namespace rs::test
