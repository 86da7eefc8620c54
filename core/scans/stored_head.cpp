#include "core/scans/fields.h"

namespace rs {
namespace {

void transferCompression(Fields& fields, Compression& compression) {
  std::string name(compressionName(compression));
  fields("compression", name);
  for (const Compression each : compressions()) {
    if (compressionName(each) == name) compression = each;
  }
  fields.require(compressionName(compression) == name);
}

void transferLayout(Fields& fields, RecordLayout& layout) {
  fields("records", layout.end.record);
  fields("end_offset", layout.end.offset);
  std::vector<std::uint64_t> records;
  std::vector<std::uint64_t> offsets;
  for (const Mark& mark : std::exchange(layout.marks, {})) {
    records.push_back(mark.record);
    offsets.push_back(mark.offset);
  }
  fields.ascending("mark_records", records);
  fields.ascending("mark_offsets", offsets);
  if (!fields.require(records.size() == offsets.size())) return;
  for (std::size_t place = 0; place < records.size(); ++place) layout.marks.push_back({records[place], offsets[place]});
  const std::uint64_t count = layout.end.record;
  fields.require(count < RecordId::of(1, 0).bits && (count == 0 || (!records.empty() && records[0] == 0)) &&
                 (records.empty() || records.back() <= count));

  std::uint64_t reached = 0;
  fields.each("damage", layout.damage, [&](Fields& of, Damage& damage) {
    of.choice("kind", damage.kind, Damage::Kind::Truncated);
    of("record", damage.start.record);
    of("offset", damage.start.offset);
    of("records", damage.records);
    of("bytes", damage.bytes);
    of("announced", damage.announced);
    const std::uint64_t first = damage.start.record;
    of.require(reached <= first && first <= count && damage.records <= count - first &&
               damage.isGap() == (damage.kind >= Damage::Kind::BadHeader));
    reached = first + damage.records;
  });
}

void transferFile(Fields& fields, ScannedFile& file) {
  FileIndex& index = file.index;
  fields("path", file.path);
  fields("was_relative", file.wasRelative);
  fields("expected", file.expected);
  fields("problem", file.problem);
  fields("size", index.version.size);
  fields("modified", index.version.modifiedNs);
  fields("edge_hash", index.edgeHash);
  transferCompression(fields, index.compression);
  fields("foreign_name", index.foreign.name);
  fields.choice("foreign_kind", index.foreign.kind, ForeignFormat::Kind::Container);
  fields("is_head", index.isHead);
  transferLayout(fields, index.layout);
  fields.each("faults", index.stream.faults, [](Fields& of, StreamFault& fault) {
    of.choice("kind", fault.kind, StreamFault::Kind::OversizedBlock);
    of("offset", fault.offset);
    of("compressed_offset", fault.compressedOffset);
    of("skipped", fault.skipped);
  });
  fields.require(!file.path.empty() && (index.stream.faults.empty() || index.compression != Compression::None));
  index.bytesDone = index.version.size;
  index.complete = true;
}

}  // namespace

void Stored::transfer(Fields& fields, ScanHead& head) {
  constexpr std::uint64_t kMaxRecords = std::uint64_t{1} << 46;
  constexpr std::size_t kMaxFiles = 1 << 22;
  fields.choice("content", head.content, ScanHead::Content::Fingerprints);
  fields.each("options", head.options, [](Fields& of, std::string& name, std::string& value) {
    of("name", name);
    of("value", value);
  });
  fields("head", head.head);
  std::vector<std::string> silences;
  for (const Silence& silence : std::exchange(head.silences, {})) silences.push_back(silence.text());
  fields("silences", silences);
  for (const std::string& text : silences) {
    if (const auto silence = Silence::parse(text)) head.silences.push_back(*silence);
  }
  fields("labels_name", head.labelsName);
  fields("spec", head.spec);
  fields.each("files", head.files, transferFile);
  fields.each("missing", head.missing, [](Fields& of, MissingShards& missing) {
    std::string first = missing.first;
    of("first", first);
    missing.first = first;
    of("numbers", missing.numbers);
    of("total", missing.total);
  });
  fields("partition", head.partition);
  fields("partitions", head.partitions);
  fields.require(!head.files.empty() && head.files.size() < kMaxFiles && head.records() < kMaxRecords &&
                 head.partition < head.partitions &&
                 std::ranges::adjacent_find(head.files, std::not_fn(comesBefore)) == head.files.end());
}

}  // namespace rs
