#include "tests/storage/remote_test.h"

namespace rs::test {
namespace {

RS_FOR_BOTH_CLOUDS(Listing);

TEST_P(Listing, FollowsPagesAndHidesPlaceholders) {
  serve({{"page", 2},
         {"extra",
          {{"a b=+%é/", 0},
           {"a b=+%é/1", 1},
           {"a b=+%é/2 +%41", 2},
           {"a b=+%é/x_$folder$", 0},
           {"a b=+%é/y/z", 3},
           {"a b=+%é/../up", 1},
           {"a b=+%é-1", 1},
           {"a b=+%é-2", 1}}}});
  const Path folder = at("a b=+%é");
  const FileStatus status = must(remote->stat(folder, {}));
  EXPECT_TRUE(status.isFolder);
  EXPECT_THAT(must(remote->list(folder, {})),
              UnorderedElementsAre(folder / "1", folder / "2 +%41", folder / "x", folder / "y"));
  EXPECT_EQ(must(remote->versionOf(folder / "")), status.version);
  EXPECT_FALSE(must(remote->versionOf(folder / "y")).sameFile(status.version));
  EXPECT_TRUE(must(remote->stat(folder.parent_path(), {})).isFolder);
  EXPECT_EQ(must(read(folder / "2 +%41")).size(), 2);
  EXPECT_THAT(errorOf(remote->open(folder)).message, HasSubstr("folder"));
}

TEST_P(Listing, OpensAThousandShardsInAFewRequests) {
  files.write("seed", "x");
  serve({{"huge", {{"file", "seed"}, {"name", "huge/train"}, {"shards", 1024}, {"bytes", 1'000'000'000}}}});
  EXPECT_EQ(errorOf(remote->stat(at("huge/train@1024"), {})).remedy, Remedy::None);
  const std::vector<Path> shards = must(remote->list(at("huge"), {}));
  ASSERT_EQ(shards.size(), 1024);
  for (const Path& shard : shards) EXPECT_EQ(must(remote->open(shard))->version(), must(remote->versionOf(shard)));
  for (const char* absent : {"huge/features.json", "huge/no/such", "features.json", "features.json"})
    EXPECT_FALSE(remote->stat(at(absent), {}));
  const auto served = server->take();
  EXPECT_EQ(served.requests, 4);
  EXPECT_EQ(served.connections, 1);
}

TEST_P(Listing, GlobsAsTheShellDoes) {
  serve({{"extra", {{"a/p-1", 1}, {"a/p-2", 1}, {"a/p-x/deep", 1}, {"a/.p", 1}, {"b/p-1", 1}, {"b/q", 1}}}});
  const auto glob = [&](const std::string& pattern) { return must(remote->glob(at(pattern), {})).paths; };
  EXPECT_THAT(glob("a/p-[0-9]"), ElementsAre(at("a/p-1"), at("a/p-2")));
  EXPECT_THAT(server->take().log, ElementsAre(HasSubstr("prefix=a%2Fp- ")));
  EXPECT_THAT(glob("a/*"), ElementsAre(at("a/p-1"), at("a/p-2"), at("a/p-x")));
  EXPECT_THAT(glob("*/p-1"), ElementsAre(at("a/p-1"), at("b/p-1")));
  EXPECT_THAT(glob("{a/p-2,b/{?,none}}"), ElementsAre(at("a/p-2"), at("b/q")));
  EXPECT_THAT(glob("c/*"), ElementsAre());
}

TEST_P(Listing, SaysWhatIsMissing) {
  serve();
  for (const Error& error : {errorOf(remote->stat(at("absent"), {})), errorOf(remote->list(at("gone"), {}))}) {
    EXPECT_THAT(error.message, AllOf(HasSubstr(at("")), HasSubstr("no such object")));
    EXPECT_EQ(error.remedy, Remedy::None);
  }
  EXPECT_EQ(server->take().requests, 2);
  EXPECT_THAT(errorOf(remote->stat(GetParam() + std::string("://other/x"), {})).message,
              AllOf(HasSubstr("no such bucket"), HasSubstr("404")));
  EXPECT_THAT(errorOf(remote->stat(GetParam() + std::string("://a#b/x"), {})).message, HasSubstr("name of a bucket"));
}

TEST_P(Listing, OpensANamedObjectWhereListingIsDenied) {
  files.write("a/b", "content");
  files.write("a/empty", "");
  serve({{"fault", "unlisted"}});
  EXPECT_EQ(must(read(at("a/b"))), "content");
  EXPECT_EQ(must(read(at("a/empty"))), "");
  const Error sidecar = errorOf(remote->stat(at("a/features.json"), {}));
  EXPECT_THAT(sidecar.message, HasSubstr("403"));
  EXPECT_EQ(sidecar.remedy, Remedy::None);
}

}  // namespace
}  // namespace rs::test
