#include "core/storage/pipe.h"

#include <fstream>
#include <thread>

#include <sys/stat.h>

#include "tests/storage/remote_test.h"

namespace rs::test {
namespace {

TEST(Pipe, BecomesAFileEvenAfterAStop) {
  const Scratch scratch;
  const Path name = scratch / "pipe";
  ASSERT_EQ(mkfifo(name.c_str(), 0600), 0);
  EXPECT_TRUE(isPipe(name));
  EXPECT_TRUE(isPipe("-"));
  EXPECT_FALSE(isPipe(scratch.write("file", "")));

  std::stop_source stop;
  stop.request_stop();
  EXPECT_THAT(errorOf(drainPipe(name, stop.get_token())).message, HasSubstr("stopped"));

  const std::string content = noise(3'000'000);
  const std::jthread writer([&] { std::ofstream(name) << content; });
  const FileSystemPtr drained = must(drainPipe(name, {}));
  EXPECT_EQ(must(drainPipe(name, {})), drained);
  const FilePtr file = must(drained->open(name));
  EXPECT_EQ(file->version(), must(drained->versionOf(name)));
  EXPECT_TRUE(file->mapping() == content);
}

}  // namespace
}  // namespace rs::test
