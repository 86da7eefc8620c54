#include "ui/compare/sides.h"

#include <map>

#include "core/checks/compare/drift.h"
#include "core/profile/describe.h"
#include "core/scans/scan_file.h"
#include "core/tasks/compare.h"
#include "ui/document/finding_board.h"
#include "ui/document/strings.h"
#include "ui/document/task_inputs.h"

namespace rs {
namespace {

enum class Change : std::uint8_t { Lost, Gained, Emptied, Retyped, Shifted, OneSided, None };
constexpr std::array kChangeNames{"lost", "gained", "emptied", "retyped", "shifted", "one side", ""};

DataRequest requestFor(const SideChoice& choice, const TaskInputs& inputs) {
  // The same bytes must be read alike on both sides, or a choice of the user's would look like a change.
  DataRequest request = choice.isOpen()
                            ? inputs.data()
                            : DataRequest{.names = choice.names, .views = inputs.readings.views(), .checksKeys = false};
  request.split = choice.split;
  // A scan is compared as it was made.
  if (std::ranges::any_of(choice.names, isScan)) request.views.clear();
  return request;
}

Change changeOf(const FeaturePair& pair) {
  const auto [first, second] = pair.profiles;
  if (!pair.finding) return first != nullptr && second != nullptr ? Change::None : Change::OneSided;
  if (first == nullptr || second == nullptr) return first == nullptr ? Change::Gained : Change::Lost;
  if (pair.finding->rule != Rule::SchemaDrift) return Change::Shifted;
  return isEmptied(*first, *second) ? Change::Emptied : Change::Retyped;
}

QString gistOf(const FeatureProfile* feature, const Profile& profile) {
  if (feature == nullptr) return profile.featuresLeftOut ? "not profiled" : "absent";
  const std::string content = contentText(*feature);
  const std::string share =
      feature->present < profile.examples ? "in " + percentText(feature->present, profile.examples) + " · " : "";
  return qt(share + typeText(*feature) + (content.empty() ? "" : " · " + content));
}

void pairFeatures(Compared& compared) {
  std::map<std::string_view, FindingPtr> drifts;
  for (const FindingPtr& finding : compared.findings) {
    if (finding->feature && (finding->rule == Rule::SchemaDrift || finding->rule == Rule::ValueDrift))
      drifts.emplace(*finding->feature, finding);
  }
  const auto add = [&](const std::string& key, const FeatureProfile* first, const FeatureProfile* second) {
    const auto drift = drifts.find(key);
    compared.features.push_back({{first, second}, drift == drifts.end() ? nullptr : drift->second});
  };
  const Profile& first = *compared.comparison.first;
  const Profile& second = *compared.comparison.second;
  for (const FeatureProfile& each : first.features) add(each.key, &each, counterpartIn(second, each));
  for (const FeatureProfile& each : second.features) {
    if (counterpartIn(first, each) == nullptr) add(each.key, nullptr, &each);
  }
  std::ranges::stable_sort(compared.features, {}, changeOf);

  std::map<Change, std::uint64_t> counts;
  for (const FeaturePair& pair : compared.features) {
    const auto [before, after] = pair.profiles;
    if (pair.finding) ++counts[changeOf(pair)];
    compared.rows.push_back(
        {{shown((before != nullptr ? before : after)->key, 200),
          kChangeNames.at(static_cast<std::size_t>(changeOf(pair))), gistOf(before, first), gistOf(after, second)},
         pair.finding ? std::optional(pair.finding->severity) : std::nullopt});
  }
  for (const auto& [change, count] : counts)
    compared.changes.push_back(counted(count, "feature") + " " + kChangeNames.at(static_cast<std::size_t>(change)));
}

}  // namespace

Result<ComparedPtr> compareSides(const std::array<SideChoice, 2>& choices, const TaskInputs& inputs) {
  auto outcome = runCompare({{requestFor(choices[0], inputs), requestFor(choices[1], inputs)}}, inputs.context);
  if (!outcome) return fail(outcome);
  const auto compared = std::make_shared<Compared>();
  for (const std::size_t place : {0, 1})
    compared->sides[place] = {choices[place], outcome->sides[place].dataset, outcome->sides[place].readings};
  compared->findings = shareFindings(std::exchange(outcome->comparison.findings, {}));
  compared->comparison = std::move(outcome->comparison);
  pairFeatures(*compared);
  return compared;
}

}  // namespace rs
