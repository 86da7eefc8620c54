#include <future>

#include "tests/storage/remote_test.h"

namespace rs::test {
namespace {

RS_FOR_BOTH_CLOUDS(Faults);

TEST_P(Faults, ADenialIsNotRetried) {
  serve({{"fault", "denied"}});
  const Error error = errorOf(remote->stat(at("x"), {}));
  EXPECT_THAT(error.message, AllOf(HasSubstr(at("x")), HasSubstr("403"), HasSubstr("credentials")));
  EXPECT_EQ(error.remedy, Remedy::TryAgain);
  EXPECT_LE(server->take().requests, 3);
}

TEST_P(Faults, AReplacedObjectHasChanged) {
  serve({{"extra", {{"x", 3'000'000}}}, {"fault", "replaced"}, {"after_mb", 1}});
  const Error error = errorOf(read(at("x")));
  EXPECT_THAT(error.message, AllOf(HasSubstr(at("x")), HasSubstr("changed"), HasSubstr("412")));
  EXPECT_EQ(error.remedy, Remedy::TryAgain);
  const FileVersion old = must(remote->versionOf(at("x")));
  renew();
  EXPECT_TRUE(must(remote->versionOf(at("x"))).sameFile(old));
  EXPECT_FALSE(must(remote->versionOf(at("x"))).sameContent(old));
}

using Waits = RemoteTest;

TEST_F(Waits, ASilentServerTimesOut) {
  set("RECORDSCOPE_RETRY_SECONDS", "0.1");
  serve({{"fault", "silent"}});
  EXPECT_THAT(errorOf(read("gs://data/x")).message, HasSubstr("silent"));
}

TEST_F(Waits, AStopEndsARequestAndABackoff) {
  set("RECORDSCOPE_RETRY_SECONDS", "3600");
  serve();
  for (const char* fault : {"silent", "down"}) {
    server->take({{"fault", fault}});
    std::stop_source stop;
    auto reading = std::async([&] { return read("gs://data/x", {0, 1}, stop.get_token()); });
    waitUntil([&] { return server->take().requests > 0; });
    stop.request_stop();
    EXPECT_THAT(errorOf(reading.get()).message, HasSubstr("stopped"));
  }
}

TEST_F(Waits, AReaderOutlivesTheReadAheadThatItWaitedFor) {
  set("RECORDSCOPE_RETRY_SECONDS", "3600");
  serve({{"extra", {{"x", 1000}}}});
  must(remote->stat("gs://data/x", {}));
  server->take({{"fault", "silent"}});
  auto ahead = remote->readAhead({{"gs://data/x", {0, 1000}}});
  waitUntil([&] { return server->take().requests > 0; });
  auto reading = std::async([&] { return read("gs://data/x"); });
  // The first request's connection stays silent, or is answered; the reader must get its bytes either way.
  server->take({{"fault", ""}});
  ahead.reset();
  EXPECT_EQ(must(reading.get()).size(), 1000);
}

TEST_F(Waits, AStopEndsACredentialCommand) {
  serve();
  addCommand("aws", ": >\"$HOME/started\"; /bin/sleep 3600");
  std::stop_source stop;
  auto reading = std::async([&] { return read("s3://data/x", {0, 1}, stop.get_token()); });
  waitUntil([&] { return exists(home / "started"); });
  stop.request_stop();
  EXPECT_THAT(errorOf(reading.get()).message, HasSubstr("stopped"));
}

}  // namespace
}  // namespace rs::test
