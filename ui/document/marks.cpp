#include "ui/document/marks.h"

#include <QRegularExpression>
#include <QStringList>
#include <algorithm>

#include "ui/document/strings.h"

namespace rs {
namespace {

FindingMark markAmong(const FindingList& findings, std::uint64_t record) {
  FindingMark mark;
  std::ranges::copy_if(findings, std::back_inserter(mark.findings),
                       [record](const FindingPtr& finding) { return finding->records.contains(record); });
  return mark;
}

/// `from` itself, if it is a member.
std::optional<std::uint64_t> nearestMember(const RecordSet& set, std::uint64_t from, Direction direction) {
  const std::vector<Range>& ranges = set.ranges();
  const auto range = std::ranges::upper_bound(ranges, from, {}, &Range::end);
  if (range != ranges.end() && range->contains(from)) return from;
  if (direction == Direction::Next) return range != ranges.end() ? std::optional(range->begin) : std::nullopt;
  return range != ranges.begin() ? std::optional(std::prev(range)->end - 1) : std::nullopt;
}

}  // namespace

QString FindingMark::text() const {
  constexpr std::size_t kMaxReported = 4;
  QStringList lines;
  for (const FindingPtr& finding : std::span(findings).first(std::min(kMaxReported, findings.size())))
    lines << shown(ruleName(finding->rule) + ": " + finding->message, 300);
  if (findings.size() > kMaxReported) lines << qt("and " + counted(findings.size() - kMaxReported, "more finding"));
  static const QRegularExpression kName("`([^`]*)`");
  return lines.join('\n').replace(kName, "“\\1”");
}

Marks::Marks(const FindingList& findings, std::uint64_t records) {
  for (const FindingPtr& finding : findings) {
    if (finding->severity == Severity::Note) continue;
    // What every record has is a mark of the feature; on each row it would hide the rest.
    const bool isOfAll = finding->feature && records > 1 && finding->count >= records;
    if (!finding->records.empty() && !isOfAll) withRecords_.push_back(finding);
    for (const std::string_view key : finding->features()) byFeature_[key].push_back(finding);
  }
}

FindingMark Marks::ofRecord(std::uint64_t record) const {
  return markAmong(withRecords_, record);
}

FindingMark Marks::ofFeature(std::string_view key) const {
  const auto found = byFeature_.find(key);
  return found != byFeature_.end() ? FindingMark{found->second} : FindingMark{};
}

FindingMark Marks::ofCell(std::uint64_t record, std::string_view key) const {
  FindingMark mark = markAmong(ofFeature(key).findings, record);
  std::erase_if(mark.findings, [&](const FindingPtr& finding) {
    if (std::ranges::count(withRecords_, finding) == 0) return true;
    const auto ofKey = finding->recordsByFeature.find(key);
    return ofKey != finding->recordsByFeature.end() && !ofKey->second.contains(record);
  });
  return mark;
}

std::optional<std::uint64_t> Marks::nearestAmong(const RecordSet& listed, std::uint64_t from,
                                                 Direction direction) const {
  std::optional<std::uint64_t> best;
  const auto beatsBest = [&](std::uint64_t record) {
    return !best || (direction == Direction::Next ? record < *best : record > *best);
  };
  for (const FindingPtr& finding : withRecords_) {
    // The two sets take turns to skip ahead, until they agree.
    auto record = nearestMember(listed, from, direction);
    while (record && beatsBest(*record)) {
      const auto marked = nearestMember(finding->records, *record, direction);
      if (marked == record) best = record;
      record = marked ? nearestMember(listed, *marked, direction) : std::nullopt;
    }
  }
  return best;
}

std::optional<std::uint64_t> Marks::neighbour(const Rows& rows, bool sorted, std::uint64_t from, Direction direction,
                                              const std::stop_token& stop) const {
  const bool next = direction == Direction::Next;
  const std::uint64_t count = rows.size();
  if (count == 0) return std::nullopt;
  if (!sorted) {
    const Row row = rows.at(from);
    // From record 0 this wraps around to the highest number, as it should.
    const std::uint64_t start = next ? row.record + (row.gap == nullptr ? 1 : 0) : row.record - 1;
    const auto found = nearestAmong(rows.records(), start, direction);
    return found ? found : nearestAmong(rows.records(), next ? 0 : UINT64_MAX, direction);
  }
  for (std::uint64_t step = 1; step <= count && !stop.stop_requested(); ++step) {
    const Row row = rows.at((from + (next ? step : count - step)) % count);
    if (row.gap == nullptr && ofRecord(row.record)) return row.record;
  }
  return std::nullopt;
}

}  // namespace rs
