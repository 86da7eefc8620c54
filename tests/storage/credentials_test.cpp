#include <absl/strings/escaping.h>

#include "tests/storage/remote_test.h"

namespace rs::test {
namespace {

class SigningIn : public RemoteTest {
 protected:
  void serveWithToken(const std::string& token) {
    serve({{"token", token}, {"extra", {{"x", 1}, {"y", 1}}}});
    unsetenv("STORAGE_EMULATOR_HOST");
  }

  void writeGoogleUser() {
    const Json user{{"type", "authorized_user"},
                    {"client_id", "id"},
                    {"client_secret", "s"},
                    {"refresh_token", "1/r"},
                    {"token_uri", server->url + "/token"}};
    home.write(".config/gcloud/application_default_credentials.json", user.dump());
  }

  /// The one request that a new view makes.
  std::string requestFor(const std::string& address) {
    renew();
    must(remote->stat(address, {}));
    return server->take().log.at(0);
  }
};

TEST_F(SigningIn, IsAnonymousWithNoCredentials) {
  serveWithToken("");
  addCommand("aws", "exit 253");
  for (const char* address : {"gs://data/x", "s3://data/x"})
    EXPECT_THAT(requestFor(address), Not(HasSubstr("Authorization")));
}

TEST_F(SigningIn, AnEmulatorGetsNoCredentials) {
  serve({{"extra", {{"x", 1}}}});
  writeGoogleUser();
  EXPECT_THAT(requestFor("gs://data/x"), AllOf(HasSubstr("GET"), Not(HasSubstr("Authorization"))));
}

TEST_F(SigningIn, RenewsAGoogleTokenThatIsRefusedOrRunsOut) {
  serveWithToken("first");
  writeGoogleUser();
  must(read("gs://data/x"));
  EXPECT_THAT(server->take({{"token", "second"}, {"token_life", 0}}).log,
              ElementsAre(HasSubstr("refresh_token=1%2Fr"), HasSubstr("Bearer first"), HasSubstr("Bearer first")));
  must(remote->stat("gs://data/y", {}));
  EXPECT_THAT(server->take({{"token", "third"}}).log,
              ElementsAre(HasSubstr("Bearer first"), HasSubstr("POST"), HasSubstr("Bearer second")));
  must(read("gs://data/y"));
  EXPECT_THAT(server->take().log, ElementsAre(HasSubstr("POST"), HasSubstr("Bearer third")));
}

TEST_F(SigningIn, SignsForAServiceAccount) {
  serveWithToken("granted");
  const auto openssl = [](const std::string& words) {
    return std::system(("cd \"$HOME\" && /usr/bin/openssl " + words + " >/dev/null").c_str());
  };
  ASSERT_EQ(openssl("genrsa -out key.pem 2048"), 0);
  Json account{{"type", "service_account"},
               {"client_email", "me@example.org"},
               {"private_key", "none"},
               {"token_uri", server->url + "/token"}};
  set("GOOGLE_APPLICATION_CREDENTIALS", home.write("account.json", account.dump()));
  EXPECT_THAT(errorOf(read("gs://data/x")).message, HasSubstr("private key"));
  account["private_key"] = must(readFile(home / "key.pem", 1 << 20));
  home.write("account.json", account.dump());

  std::string token = requestFor("gs://data/x");
  token = token.substr(token.find("assertion=") + 10);
  token.resize(token.find('&'));
  std::string signature;
  ASSERT_TRUE(absl::WebSafeBase64Unescape(token.substr(token.rfind('.') + 1), &signature));
  home.write("signature", signature);
  home.write("signed", token.substr(0, token.rfind('.')));
  EXPECT_EQ(openssl("dgst -sha256 -prverify key.pem -signature signature signed"), 0);
}

TEST_F(SigningIn, AsksGcloudOnceAndKeepsItsTokenFromOtherHosts) {
  serveWithToken("printed");
  addCommand("gcloud", "echo \"$*\" >>\"$HOME/calls\"; echo printed");
  set("RECORDSCOPE_BILLING_PROJECT", "mine");
  EXPECT_THAT(requestFor("gs://data/x"), HasSubstr("userProject=mine"));
  ScriptServer other("bucket.py", files.path(), R"({"extra": {"x": 1}})");
  server->take({{"redirect", other.url}});
  must(read("gs://data/x"));
  EXPECT_THAT(other.take().log, ElementsAre(Not(HasSubstr("printed"))));
  EXPECT_EQ(must(readFile(home / "calls", 1000)), "auth application-default print-access-token\n");
}

TEST_F(SigningIn, FindsAwsCredentialsInOrder) {
  serveWithToken("");
  addCommand("aws", R"(echo '{"AccessKeyId": "exported", "SecretAccessKey": "s"}')");
  EXPECT_THAT(requestFor("s3://data/x"), HasSubstr("Credential=exported/"));
  home.write(".aws/credentials",
             "[default]\naws_access_key_id = "
             "usual\naws_secret_access_key=s\n[work]\naws_access_key_id=work\naws_secret_access_key=s\n");
  home.write(".aws/config", "[profile work]\nregion = eu-west-1\ns3 =\n  region = nested\n");
  EXPECT_THAT(requestFor("s3://data/x"), HasSubstr("Credential=usual/"));
  set("AWS_PROFILE", "work");
  EXPECT_THAT(requestFor("s3://data/x"), AllOf(HasSubstr("Credential=work/"), HasSubstr("/eu-west-1/")));
  set("AWS_ACCESS_KEY_ID", "variable");
  set("AWS_SECRET_ACCESS_KEY", "s");
  set("AWS_REQUEST_PAYER", "requester");
  EXPECT_THAT(requestFor("s3://data/x"),
              AllOf(HasSubstr("Credential=variable/"), HasSubstr("x-amz-request-payer: requester")));
}

TEST_F(SigningIn, RenewsAnAwsSessionAndFindsTheRegion) {
  serveWithToken("first");
  const auto exportToken = [&](const std::string& token, const std::string& expiry) {
    addCommand("aws",
               "echo '" +
                   Json{{"AccessKeyId", "k"}, {"SecretAccessKey", "s"}, {"SessionToken", token}, {"Expiration", expiry}}
                       .dump() +
                   "'");
  };
  exportToken("first", "2200-01-01T00:00:00+00:00");
  server->take({{"region", "ap-south-1"}});
  must(read("s3://data/x"));
  EXPECT_EQ(server->take({{"token", "second"}}).requests, 3);
  exportToken("second", "2001-01-01T00:00:00Z");
  must(remote->stat("s3://data/y", {}));
  EXPECT_EQ(server->take().requests, 2);
  addCommand("aws", "exit 255");
  EXPECT_THAT(errorOf(read("s3://data/y")).message, HasSubstr("sign in again"));
  EXPECT_EQ(server->take().requests, 0);
}

}  // namespace
}  // namespace rs::test
