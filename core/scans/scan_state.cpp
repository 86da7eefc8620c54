#include "core/scans/scan_state.h"

#include <cstring>

#include "core/base/fingerprint_sorter.h"
#include "core/base/text.h"
#include "core/dataset/places.h"

namespace rs {
namespace {

/// Enough to reach any record after a short walk, and all that lead over damage.
std::vector<Mark> thinnedMarks(const FileIndex& index) {
  constexpr std::size_t kMarks = 128;
  const auto& [marks, damage, end, unsettled] = index.layout;
  // Without checkpoints, a compressed file is read from its start anyway.
  const std::size_t step = index.compression == Compression::None ? marks.size() / kMarks + 1 : SIZE_MAX;
  std::vector<Mark> kept;
  auto near = damage.begin();
  for (std::size_t place = 0; place < marks.size(); ++place) {
    while (near != damage.end() && near->start.record + near->records < marks[place].record) ++near;
    if (place < 2 || place % step == 0 || (near != damage.end() && near->start.record <= marks[place].record))
      kept.push_back(marks[place]);
  }
  return kept;
}

void mergeVerdicts(std::vector<Verdict>& all, std::vector<Verdict> more) {
  const std::size_t known = all.size();
  std::vector<bool> taken(known);
  const auto kindOf = [](const Verdict& each) {
    return std::tie(each.finding.rule, each.finding.severity, each.finding.feature, each.finding.effect);
  };
  for (Verdict& theirs : more) {
    std::size_t place = 0;
    while (place < known && (taken[place] || kindOf(all[place]) != kindOf(theirs))) ++place;
    if (place == known) {
      all.push_back(std::move(theirs));
      continue;
    }
    taken[place] = true;
    Verdict& own = all[place];
    if (comesBefore({theirs.origin}, {own.origin})) std::swap(own, theirs);
    if (theirs.finding.count) own.finding.count = own.finding.count.value_or(0) + *theirs.finding.count;
    own.records.merge(theirs.records);
    own.scans += theirs.scans;
  }
  for (Verdict& each : all) each.isMerged = true;
}

}  // namespace

ScannedFile ScannedFile::of(const Shard& shard) {
  const std::string path = wholeName(shard.file.path);
  ScannedFile file{path, path.starts_with('/') && shard.file.path.is_relative(), shard.file.expected, shard.problem,
                   shard.index};
  // The copy of a pipe has a time of its own.
  file.index.version = {.size = shard.index.version.size,
                        .modifiedNs = path == "-" ? 0 : shard.index.version.modifiedNs};
  file.index.layout.marks = thinnedMarks(shard.index);
  file.index.stream.checkpoints.clear();
  return file;
}

bool ScannedFile::isSameVersion(const ScannedFile& other) const {
  const auto agree = [](auto one, auto another) { return one == 0 || another == 0 || one == another; };
  return index.version.size == other.index.version.size && agree(index.edgeHash, other.index.edgeHash) &&
         agree(index.version.modifiedNs, other.index.version.modifiedNs);
}

bool comesBefore(const ScannedFile& one, const ScannedFile& other) {
  return strverscmp(one.path.c_str(), other.path.c_str()) < 0;
}

std::uint64_t ScanHead::records() const {
  std::uint64_t all = 0;
  for (const ScannedFile& file : files) all += file.index.records();
  return all;
}

Result<RepeatTally> RepeatTally::among(FingerprintSorter& fingerprints, const std::stop_token& stop) {
  RepeatTally tally;
  std::optional<Fingerprint> original;
  // The first repeats, and one more for the cutoff, each with what it repeats.
  std::map<std::uint64_t, std::uint64_t> first;
  const auto see = [&](const Fingerprint& each) {
    if (!original || original->hash != each.hash) {
      original = each;
      return;
    }
    ++tally.count;
    if (first.size() > kListedRecords && each.owner > first.rbegin()->first) return;
    first.emplace(each.owner, original->owner);
    if (first.size() > kListedRecords + 1) first.erase(std::prev(first.end()));
  };
  if (const Status read = fingerprints.forEach(see, stop); !read) return fail(read);
  if (stop.stop_requested()) return fail("stopped; nothing was written");
  for (const auto& [id, repeated] : first) tally.records.add({id});
  if (!first.empty()) tally.original = {first.begin()->second};
  return tally;
}

void RepeatTally::merge(const RepeatTally& other) {
  if (other.count == 0) return;
  if (count == 0 || other.records.ids.ranges()[0].begin < records.ids.ranges()[0].begin) original = other.original;
  count += other.count;
  records.merge(other.records);
}

Status ScanState::merge(ScanState& other) {
  const AccumulatorPtr own = analyzer->accumulator();
  const AccumulatorPtr theirs = other.analyzer->accumulator();
  if (!own->accepts(*theirs) || !theirs->accepts(*own))
    return fail("there are more than {} keys, and the scans have left out different ones; scan the files together",
                grouped(Profile::kMaxFeatures));
  if (Status merged = dryRunner ? dryRunner->merge(*other.dryRunner) : Status(); !merged) return merged;
  own->merge(*theirs);
  disputedKeys.merge(other.disputedKeys);
  readings = readings.joinedWith(other.readings, disputedKeys);
  mergeVerdicts(verdicts, std::move(other.verdicts));
  if (modelKeys.empty()) modelKeys = std::move(other.modelKeys);
  scans += other.scans;
  repeats.merge(other.repeats);
  return {};
}

}  // namespace rs
