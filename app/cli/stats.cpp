#include "app/cli/commands.h"
#include "app/cli/inputs.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "core/profile/describe.h"
#include "core/profile/profile_json.h"
#include "core/tasks/profile.h"

namespace rs {
namespace {

void printProfile(const Profile& profile) {
  std::vector<std::string> parts{counted(profile.records, "record"), counted(profile.features.size(), "feature")};
  if (profile.damaged > 0) parts.push_back(grouped(profile.damaged) + " damaged");
  const std::uint64_t others = profile.records - profile.examples - profile.damaged;
  if (others > 0) parts.push_back(counted(others, "record is no Example", "records are no Examples"));
  print(fmt::format("{}\n", fmt::join(parts, ", ")));
  for (const FeatureProfile& feature : profile.features) {
    print(fmt::format("\n{}\n", featureSentence(profile, feature)));
    for (const auto& [name, figure] : featureFigures(profile, feature))
      print(fmt::format("  {:<16} {}\n", name, figure));
  }
}

Result<Exit> runStats(Inputs& inputs) {
  const auto outcome =
      inputs.request().and_then([](const DataRequest& data) { return runProfile(data, terminalContext()); });
  if (!outcome) return fail(outcome);
  inputs.adopt(outcome->data);
  const ProfilePtr& profile = outcome->profile;
  if (profile->featuresLeftOut)
    printWarning(fmt::format("only the first {} keys are profiled; there are more", grouped(Profile::kMaxFeatures)));
  if (inputs.json) {
    JsonWriter json;
    writeProfileMembers(inputs.begin(json), *profile);
    printJson(json.endObject());
  } else {
    printProfile(*profile);
  }
  return Exit::Fine;
}

}  // namespace

void addStats(Command& program) {
  Command command = program.subcommand("stats", "Profile every feature over every record");
  const auto inputs = std::make_shared<Inputs>();
  inputs->addAllTo(command);
  command.onRun([inputs] { return runStats(*inputs); });
}

}  // namespace rs
