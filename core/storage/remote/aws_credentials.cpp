// Finds AWS credentials where AWS's own tools do.
#include <cstring>
#include <ctime>
#include <map>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include "core/base/files.h"
#include "core/storage/remote/command.h"
#include "core/storage/remote/credentials.h"
#include "core/storage/remote/json_fields.h"
#include "core/storage/remote/settings.h"

namespace rs {
namespace {

using AwsProfile = std::map<std::string, std::string>;

std::string awsProfileName() {
  const std::string name = variable({"AWS_PROFILE", "AWS_DEFAULT_PROFILE"});
  return name.empty() ? "default" : name;
}

std::string withoutOuterSpace(std::string text) {
  absl::StripAsciiWhitespace(&text);
  return text;
}

void readAwsSection(const char* fileVariable, const char* usualName, const std::string& section, AwsProfile& profile) {
  const std::string chosen = variable({fileVariable});
  const std::string text =
      readTextFile(chosen.empty() ? variable({"HOME"}) + "/.aws/" + usualName : chosen, 16 << 20).value_or("");
  bool inside = false;
  // Lines that are indented more than a setting belong to it.
  std::size_t settingIndent = std::string::npos;
  for (const std::string& raw : std::vector<std::string>(absl::StrSplit(text, '\n'))) {
    const std::string line = withoutOuterSpace(raw);
    const std::size_t equals = line.find('=');
    const std::size_t indent = raw.find_first_not_of(" \t");
    if (line.starts_with('#') || line.starts_with(';')) continue;
    if (line.starts_with('[')) {
      inside = withoutOuterSpace(line.substr(1, line.find(']') - 1)) == section;
      settingIndent = std::string::npos;
    } else if (inside && equals != std::string::npos && indent <= settingIndent) {
      settingIndent = indent;
      profile[absl::AsciiStrToLower(withoutOuterSpace(line.substr(0, equals)))] =
          withoutOuterSpace(line.substr(equals + 1));
    }
  }
}

AwsProfile readAwsProfile() {
  const std::string name = awsProfileName();
  AwsProfile profile;
  if (name == "default") readAwsSection("AWS_CONFIG_FILE", "config", name, profile);
  readAwsSection("AWS_CONFIG_FILE", "config", "profile " + name, profile);
  readAwsSection("AWS_SHARED_CREDENTIALS_FILE", "credentials", name, profile);
  return profile;
}

Credentials exportedAwsCredentials(const std::stop_token& stop) {
  const auto exported = parseLeniently(
      outputOfCommand({"aws", "configure", "export-credentials", "--format", "process"}, stop).value_or(""));
  Credentials found{.source = "`aws configure export-credentials`",
                    .keyId = textField(exported, "AccessKeyId"),
                    .secret = textField(exported, "SecretAccessKey"),
                    .token = textField(exported, "SessionToken")};
  std::tm time{};
  const std::string expiry = textField(exported, "Expiration");
  if (const char* rest = strptime(expiry.c_str(), "%Y-%m-%dT%H:%M:%S", &time)) {
    std::tm zone{};
    strptime(rest + std::strspn(rest, ".0123456789"), "%z", &zone);
    found.expiry = std::chrono::system_clock::from_time_t(timegm(&time) - zone.tm_gmtoff);
  }
  return found;
}

bool hasAwsKeys(const Credentials& credentials) {
  return !credentials.keyId.empty() && !credentials.secret.empty();
}

}  // namespace

std::string awsProfileSetting(const std::string& name) {
  return readAwsProfile()[name];
}

Result<Credentials> findAwsCredentials(const std::stop_token& stop) {
  Credentials found{.source = "AWS_ACCESS_KEY_ID",
                    .keyId = variable({"AWS_ACCESS_KEY_ID"}),
                    .secret = variable({"AWS_SECRET_ACCESS_KEY"}),
                    .token = variable({"AWS_SESSION_TOKEN"})};
  if (hasAwsKeys(found)) return found;

  AwsProfile profile = readAwsProfile();
  found = {.source = "the AWS profile " + awsProfileName(),
           .keyId = profile["aws_access_key_id"],
           .secret = profile["aws_secret_access_key"],
           .token = profile["aws_session_token"]};
  // With a role, the keys only serve to assume it.
  if (hasAwsKeys(found) && !profile.contains("role_arn")) return found;

  found = exportedAwsCredentials(stop);
  return hasAwsKeys(found) ? found : Credentials{};
}

}  // namespace rs
