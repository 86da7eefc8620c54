#include "core/project/acceptance.h"

#include "core/base/text.h"
#include "core/project/tags.h"

namespace rs {
namespace {

std::string keyOfRule(Rule rule, const std::optional<std::string>& feature) {
  return Silence{rule, feature}.text();
}

bool isAboutContent(const Finding& finding) {
  // A further repeat has the content of one that was accepted.
  return !finding.file && !finding.records.empty() && finding.rule != Rule::Duplicate;
}

/// For a finding that is accepted whole. It holds no folder, so the data may move.
std::string keyOfWhole(const Finding& finding) {
  const std::string key = keyOfRule(finding.rule, finding.feature);
  if (finding.file)
    return key + " in " + Path(*finding.file).filename().native() +
           (finding.offset ? fmt::format(" at {}", *finding.offset) : "");
  return finding.feature || finding.rule != Rule::NotJudged ? key : key + ": " + finding.message;
}

std::uint64_t countOf(const Finding& finding) {
  return finding.count.value_or(finding.records.size());
}

}  // namespace

Status addAcceptance(Acceptances& all, const Finding& finding, const Dataset& dataset, const ScanOptions& options,
                     std::optional<std::uint64_t> only) {
  if (!isAboutContent(finding) ||
      (!only && (countOf(finding) > kMaxAcceptedOneByOne || countOf(finding) > finding.records.size()))) {
    all[keyOfWhole(finding)].upTo = countOf(finding);
    return {};
  }
  return fingerprintRecords(dataset, only ? RecordSet({*only, *only + 1}) : finding.records, options)
      .map([&](const std::vector<KnownRecord>& records) {
        for (const auto& [number, fingerprint] : records)
          all[keyOfRule(finding.rule, finding.featureIn(number))].records.insert(fingerprint);
      });
}

Result<std::optional<Finding>> withoutAccepted(const Finding& finding, const Acceptances& accepted,
                                               const Dataset& dataset, const ScanOptions& options) {
  if (const auto whole = accepted.find(keyOfWhole(finding));
      whole != accepted.end() && whole->second.upTo >= countOf(finding))
    return std::nullopt;
  const auto acceptedOf = [&](const std::optional<std::string>& feature) -> const Acceptance* {
    const auto found = accepted.find(keyOfRule(finding.rule, feature));
    return found == accepted.end() || found->second.records.empty() ? nullptr : &found->second;
  };
  const bool hasAny = acceptedOf(finding.feature) != nullptr ||
                      std::ranges::any_of(finding.recordsByFeature,
                                          [&](const auto& each) { return acceptedOf(each.first) != nullptr; });
  if (!hasAny || !isAboutContent(finding)) return finding;
  const auto records = fingerprintRecords(dataset, finding.records, options);
  if (!records) return fail(records);
  RecordSet known;
  for (const auto& [number, fingerprint] : *records) {
    if (const Acceptance* its = acceptedOf(finding.featureIn(number));
        its != nullptr && its->records.contains(fingerprint))
      known.add(number);
  }
  if (known.empty()) return finding;
  if (known.size() >= countOf(finding)) return std::nullopt;
  Finding rest = finding;
  rest.records = finding.records.without(known);
  rest.count = countOf(finding) - known.size();
  rest.filter.reset();
  for (auto& [key, ofKey] : rest.recordsByFeature) ofKey = ofKey.without(known);
  rest.message =
      fmt::format("Not accepted: {} {}. Counting the {} accepted, {}", *rest.count == 1 ? "record" : "records",
                  recordsText(rest.records, *rest.count), grouped(known.size()), finding.message);
  return rest;
}

}  // namespace rs
