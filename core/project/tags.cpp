#include "core/project/tags.h"

#include "core/example/fingerprint.h"

namespace rs {
namespace {

Status forEachFingerprint(const Dataset& dataset, const RecordSet& records, const ScanOptions& options,
                          const std::function<void(const KnownRecord&)>& use) {
  const auto work = [&](Piece& piece) -> Delivery {
    std::vector<KnownRecord> known;
    Example example;
    piece.forEach([&](const Record& record) {
      if (record.damage != nullptr) return;
      example.parse(record.payload);
      known.push_back({record.number, fingerprintOf(example)});
    });
    return [&, known = std::move(known)] { std::ranges::for_each(known, use); };
  };
  const Status read = scan(dataset, records, work, options);
  return options.stop.stop_requested() ? fail("stopped before every record was read") : read;
}

}  // namespace

ComputedColumns tagColumnsOf(const ProjectPtr& project) {
  const auto valuesOf = [project](bool notes) {
    return [project, notes](const Example& example) {
      Values values;
      const auto found = project->tagged.find(fingerprintOf(example));
      if (found == project->tagged.end()) return values;
      for (const auto& [name, note] : found->second.tags) {
        if (!notes || !note.empty()) values.emplace_back(Bytes(notes ? note : name));
      }
      return values;
    };
  };
  return {{kTagsColumn, "the record's tags", true, {}, valuesOf(false)},
          {"notes", "the notes of its tags", true, {}, valuesOf(true)}};
}

ComputedColumns definedColumnsOf(const Project& project) {
  ComputedColumns columns;
  for (const auto& [name, text] : project.columns) {
    if (const auto expression = Expression::parse(text))
      columns.push_back({.name = name, .meaning = text, .definition = *expression});
  }
  return columns;
}

Result<std::vector<KnownRecord>> fingerprintRecords(const Dataset& dataset, const RecordSet& records,
                                                    const ScanOptions& options) {
  std::vector<KnownRecord> all;
  return forEachFingerprint(dataset, records, options, [&](const KnownRecord& record) { all.push_back(record); })
      .map([&] { return std::move(all); });
}

std::string seenAs(const Dataset& dataset, std::uint64_t record) {
  const RecordId id = dataset.idOf(record);
  return fmt::format("{}:{}", dataset.shard(id.file()).file.path.filename().native(), id.numberInFile());
}

Result<std::vector<TagListing>> listTags(const Dataset& dataset, const RecordSet& records, const Project& project,
                                         const ScanOptions& options) {
  std::vector<TagListing> all;
  if (project.tagged.empty()) return all;
  absl::flat_hash_set<std::uint64_t> met;
  const auto add = [&](const TaggedRecord& tagged, std::optional<std::uint64_t> record) {
    for (const auto& [name, note] : tagged.tags) all.push_back({name, note, record, tagged.seen});
  };
  const Status read = forEachFingerprint(dataset, records, options, [&](const KnownRecord& record) {
    const auto found = project.tagged.find(record.fingerprint);
    if (found == project.tagged.end()) return;
    met.insert(record.fingerprint);
    add(found->second, record.number);
  });
  if (!read) return fail(read);
  const bool sawAll = records.size() == dataset.recordCount() && dataset.complete() && dataset.fileList().head == 0;
  for (const auto& [fingerprint, tagged] : project.tagged) {
    if (sawAll && !met.contains(fingerprint)) add(tagged, std::nullopt);
  }
  std::ranges::sort(all, {}, [](const TagListing& each) {
    return std::tuple(Bytes(each.name), each.record.value_or(UINT64_MAX), Bytes(each.seen));
  });
  return all;
}

}  // namespace rs
