#include "core/base/log.h"
#include "tests/storage/remote_test.h"

namespace rs::test {
namespace {

class Web : public RemoteTest {
 protected:
  [[nodiscard]] std::string at(const std::string& key) const { return server->url + "/data/" + key; }
  [[nodiscard]] std::string signedAddress(const std::string& key) const {
    return publicName(at(key + "?signature=hidden").insert(at("").find("127"), "user:hidden@"));
  }
};

TEST(Address, LosesItsSecrets) {
  EXPECT_FALSE(isAddress("gs:/x"));
  EXPECT_EQ(publicName("gs://b/what?#"), "gs://b/what?#");
  EXPECT_FALSE(hasSecret(publicName("https://host.invalid/a@b#part")));
  const std::string first = publicName("https://me:p@ss@host.invalid/get?id=1");
  const std::string second = publicName("https://host.invalid/get?id=2");
  EXPECT_EQ(first, "https://host.invalid/get");
  EXPECT_EQ(second, "https://host.invalid/get#2");
  EXPECT_EQ(publicName(second), second);
  EXPECT_TRUE(hasSecret(first));
  EXPECT_EQ(webAddressOf(second).query, "?id=2");
}

TEST_F(Web, ReadsInRangesAndNeverLists) {
  const std::string content = noise(700'000);
  files.write("a b", content);
  files.write("empty", "");
  serve();
  EXPECT_EQ(errorOf(remote->list(at(""), {})).remedy, Remedy::None);
  EXPECT_THAT(errorOf(remote->glob(at("*"), {})).message, HasSubstr("does not list"));
  EXPECT_TRUE(must(read(at("a b"))) == content);
  const auto served = server->take();
  EXPECT_EQ(served.requests, 2);
  EXPECT_EQ(served.sent, content.size());
  EXPECT_EQ(must(read(at("empty"))), "");
  EXPECT_EQ(errorOf(read(at("absent"))).remedy, Remedy::None);
}

TEST_F(Web, ReadsAStreamWhereRangesAreIgnored) {
  const std::string content = noise(9'000'000);
  files.write("x", content);
  serve();
  for (const char* omits : {"range", "range length"}) {
    server->take({{"omits", omits}});
    renew();
    EXPECT_EQ(must(read(at("x"), {8'000'000, 8'000'010})), content.substr(8'000'000, 10));
    EXPECT_TRUE(must(read(at("x"))) == content);
    EXPECT_LE(server->take().requests, 2);
  }
}

TEST_F(Web, NoticesAReplacedFile) {
  serve({{"extra", {{"x", 3'000'000}}}, {"fault", "replaced"}, {"after_mb", 1}});
  EXPECT_THAT(errorOf(read(at("x"))).message, HasSubstr("changed"));
}

TEST_F(Web, DoesNotTrustAFileWithNoVersion) {
  serve({{"extra", {{"x", 1'000'000}}}, {"omits", "version"}});
  const FileVersion first = must(remote->versionOf(at("x")));
  must(read(at("x")));
  renew();
  must(read(at("x")));
  EXPECT_FALSE(must(remote->versionOf(at("x"))).sameContent(first));
  EXPECT_EQ(server->take().sent, 2'000'000);
}

TEST_F(Web, KeepsSecretsFromOtherHostsAndMessages) {
  files.write("x", "content");
  ScriptServer other("bucket.py", files.path(), "{}");
  serve({{"redirect", other.url}});
  EXPECT_EQ(must(read(signedAddress("x"))), "content");
  EXPECT_THAT(server->take().log,
              ElementsAre(AllOf(HasSubstr("?signature=hidden"), HasSubstr("Basic dXNlcjpoaWRkZW4="))));
  EXPECT_THAT(other.take({{"fault", "denied"}}).log,
              ElementsAre(AllOf(Not(HasSubstr("hidden")), Not(HasSubstr("Basic")))));
  const auto logged = [&] {
    enableVerboseLog();
    fmt::print(stderr, "{}\n", errorOf(read(signedAddress("y"))).message);
    _exit(0);
  };
  EXPECT_EXIT(logged(), testing::ExitedWithCode(0),
              AllOf(HasSubstr("describe"), HasSubstr("403"), Not(HasSubstr("hidden"))));
}

TEST_F(Web, FollowsOnlyWebRedirectsThatEnd) {
  serve({{"redirect", "file://" + files.path().string()}});
  files.write("data/x", "local");
  EXPECT_THAT(errorOf(read(at("x"))).message, HasSubstr("http or https"));
  server->take({{"redirect", server->url}});
  EXPECT_THAT(errorOf(read(at("x"))).message, HasSubstr("without end"));
}

TEST_F(Web, VerifiesCertificatesAndStaysEncrypted) {
  const std::string pem = home / "server.pem";
  const std::string make =
      "/usr/bin/openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test "
      "-addext subjectAltName=IP:127.0.0.1 -keyout - 2>/dev/null >" +
      pem;
  ASSERT_EQ(std::system(make.c_str()), 0);
  files.write("x", "content");
  ScriptServer plain("bucket.py", files.path(), "{}");
  serve({{"tls", pem}});
  EXPECT_THAT(errorOf(read(at("x"))).message, HasSubstr("certificate"));
  set("SSL_CERT_FILE", pem);
  EXPECT_EQ(must(read(at("x"))), "content");
  server->take({{"redirect", plain.url}});
  EXPECT_THAT(errorOf(read(at("y"))).message, HasSubstr("not encrypted"));
  EXPECT_EQ(plain.take().requests, 0);
}

}  // namespace
}  // namespace rs::test
