#include "core/checks/finding.h"

#include "core/base/text.h"

namespace rs {

std::string_view severityName(Severity severity) {
  if (severity == Severity::Note) return "note";
  return severity == Severity::Warning ? "warning" : "error";
}

std::vector<std::string_view> Finding::features() const {
  std::vector<std::string_view> keys;
  for (const auto& [key, ofKey] : recordsByFeature) keys.emplace_back(key);
  if (keys.empty() && feature) keys.emplace_back(*feature);
  return keys;
}

std::optional<std::string> Finding::featureIn(std::uint64_t record) const {
  for (const auto& [key, ofKey] : recordsByFeature) {
    if (ofKey.contains(record)) return key;
  }
  return feature;
}

void Finding::tellFirstPlace() {
  if (places.all().empty()) return;
  const auto& [record, place] = *places.all().begin();
  message += fmt::format(" See record {}, {}.", record, place.text());
}

void sortBySeverity(Findings& findings) {
  std::ranges::stable_sort(findings, std::greater(), &Finding::severity);
}

void writeFindings(JsonWriter& json, std::span<const Finding> findings) {
  json.beginList();
  for (const Finding& finding : findings) {
    json.beginObject().field("rule", ruleName(finding.rule)).field("severity", severityName(finding.severity));
    json.field("message", finding.message);
    if (!finding.effect.empty()) json.field("effect", finding.effect);
    json.field("fix", finding.code.empty() ? finding.fix : finding.fix + "\n\n" + finding.code);
    if (finding.feature) json.field("feature", *finding.feature);
    if (finding.count) json.field("count", *finding.count);
    if (!finding.records.empty()) json.key("records").list(finding.records.first(kListedRecords));
    if (finding.filter) json.field("filter", finding.filter->text());
    if (finding.file) json.field("file", *finding.file);
    if (finding.offset) json.field("offset", *finding.offset);
    json.endObject();
  }
  json.endList();
}

std::string recordsText(const RecordSet& records, std::uint64_t count) {
  constexpr std::size_t kListedRanges = 10;
  std::string text;
  std::uint64_t listed = 0;
  for (const Range& range : std::span(records.ranges()).first(std::min(kListedRanges, records.ranges().size()))) {
    text += fmt::format("{}{}", text.empty() ? "" : ", ", range.begin);
    if (range.size() > 1) text += fmt::format("-{}", range.end - 1);
    listed += range.size();
  }
  return listed < count ? fmt::format("{} and {} more", text, grouped(count - listed)) : text;
}

}  // namespace rs
