#include "core/storage/remote/s3_request.h"
#include "tests/storage/remote_test.h"

namespace rs::test {
namespace {

TEST(S3Url, NamesTheBucketInTheHostWhereItCan) {
  const auto urlOf = [](const char* bucket, const char* region) {
    return signS3Request({.region = region, .bucket = bucket, .key = "a=1/b c"}, {}, 0).url;
  };
  EXPECT_EQ(urlOf("data", "eu-west-1"), "https://data.s3.eu-west-1.amazonaws.com/a%3D1/b%20c");
  EXPECT_EQ(urlOf("my.data", "cn-north-1"), "https://s3.cn-north-1.amazonaws.com.cn/my.data/a%3D1/b%20c");
}

class Seaweed : public RemoteTest {
 protected:
  /// Read before any test clears the environment.
  static inline const std::string weed =
      getenv("RECORDSCOPE_TEST_WEED") != nullptr ? getenv("RECORDSCOPE_TEST_WEED") : "";
};

// One test, since the server takes seconds to start.
TEST_F(Seaweed, TakesOurSignaturesForOddKeysAndLongListings) {
  if (weed.empty()) {
    GTEST_SKIP()
        << "RECORDSCOPE_TEST_WEED names no SeaweedFS. packaging/test installs it from conda-forge, which needs "
           "micromamba, mamba or conda.";
  }
  const std::vector<std::string> odd{"a b", "a+b", "a=b", "100%", "%41", "é 日本", "a&b~(c)*"};
  for (const std::string& name : odd) files.write("day=1/odd set/" + name, name);
  for (int i = 0; i < 1100; ++i) files.write(fmt::format("many/part-{:04}", i), "x");
  const std::string content = noise(9'000'000);
  files.write("large", content);
  server.emplace("seaweed.py", weed, files.path());
  useEndpoint(server->url);
  set("AWS_ACCESS_KEY_ID", "key");
  set("AWS_SECRET_ACCESS_KEY", "secret");
  renew();

  const Path folder = "s3://data/day=1/odd set";
  for (const std::string& name : odd) EXPECT_EQ(must(read(folder / name)), name);
  EXPECT_EQ(must(remote->list(folder, {})).size(), odd.size());
  EXPECT_TRUE(must(remote->stat("s3://data/many", {})).isFolder);
  EXPECT_EQ(must(remote->glob("s3://data/many/part-*", {})).paths.size(), 1100);
  EXPECT_EQ(errorOf(remote->stat("s3://data/absent", {})).remedy, Remedy::None);
  must(remote->stat("s3://data/large", {}));
  const auto ahead = remote->readAhead({{"s3://data/large", {0, content.size()}}});
  EXPECT_TRUE(must(read("s3://data/large")) == content);

  set("AWS_SECRET_ACCESS_KEY", "wrong");
  renew();
  EXPECT_THAT(errorOf(read("s3://data/large")).message, HasSubstr("403 SignatureDoesNotMatch"));
}

}  // namespace
}  // namespace rs::test
