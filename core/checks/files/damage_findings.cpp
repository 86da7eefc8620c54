#include "core/checks/files/damage_findings.h"

#include <algorithm>
#include <utility>

#include "core/base/text.h"
#include "core/dataset/record_reader.h"
#include "core/records/framing.h"

namespace rs {
namespace {

constexpr std::size_t kListedPlaces = 1000;
constexpr const char* kFixCorrupt = "Copy or write the file again.";
constexpr const char* kFixTruncated =
    "Wait for its writer to finish, or copy the file again. A writer must be closed: use `with "
    "tf.io.TFRecordWriter(…)`.";

constexpr const char* kEndsInSilence = "TensorFlow ends the file here in silence, as if it were whole.";
constexpr const char* kStopsEarlier = "TensorFlow stops at earlier damage in this file. Without that: ";

/// `later` is the first record of the file that TensorFlow then never reads.
void setFailure(Finding& finding, TensorFlowError error, std::uint64_t offset, const FileIndex& index,
                std::uint64_t later) {
  finding.error = error;
  finding.effect = fmt::format("TensorFlow fails here: \"{} record at {}\".",
                               error == TensorFlowError::TruncatedRecord ? "truncated" : "corrupted", offset);
  if (later < index.records())
    finding.effect += fmt::format(" It never reads the {} after this in the file, even with `ignore_errors()`.",
                                  counted(index.records() - later, "record"));
}

/// A gap hides how many records it held, so this is given as the estimate that it is.
std::string lostRecordsText(const FileIndex& index, const Damage& gap) {
  const std::vector<Damage>& all = index.layout.damage;
  if (index.records() == 0 || all.size() > kListedPlaces) return "Any records there are lost.";
  std::uint64_t recordBytes = index.layout.end.offset;
  for (const Damage& damage : all) recordBytes -= damage.isGap() ? damage.bytes : 0;
  const std::uint64_t average = std::max<std::uint64_t>(recordBytes / index.records(), 1);
  const std::uint64_t capacity = (gap.bytes + average / 2) / average;
  if (capacity == 0) return "That is less than a record of this file's average size.";
  return fmt::format("Any records there are lost: about {}, at this file's average size.", grouped(capacity));
}

void describeTruncation(Finding& finding, const FileIndex& index, const Damage& damage) {
  finding.rule = Rule::Truncated;
  finding.fix = kFixTruncated;
  const bool inHeader = damage.bytes < kHeaderSize;
  const std::string part =
      inHeader ? fmt::format("{} of its 12 header bytes", damage.bytes)
               : fmt::format("{} of its {} bytes", grouped(damage.bytes - kHeaderSize), grouped(damage.announced));
  finding.message += fmt::format(
      "the file ends inside a record, after {}. That record is lost, with any that followed; "
      "the {} before it can be read.",
      part, counted(damage.start.record, "record"));
  finding.effect = kEndsInSilence;
  if (!inHeader) setFailure(finding, TensorFlowError::TruncatedRecord, damage.start.offset, index, index.records());
}

Finding faultFinding(const Shard& shard, const StreamFault& fault) {
  const std::string path = shard.file.path;
  const std::string_view format = compressionName(shard.index.compression);
  const std::string place = fmt::format("byte {} of the file", grouped(fault.compressedOffset));
  Finding finding{.rule = Rule::CorruptRecord,
                  .severity = Severity::Error,
                  .fix = kFixCorrupt,
                  .file = path,
                  .offset = fault.offset};
  switch (fault.kind) {
    case StreamFault::Kind::CutShort:
    case StreamFault::Kind::CutBlock:
      finding.rule = Rule::Truncated;
      finding.fix = kFixTruncated;
      finding.message = fmt::format("{}: the {} stream is cut off at {}, between records. Any that followed are lost.",
                                    path, format, place);
      finding.effect = kEndsInSilence;
      if (fault.kind == StreamFault::Kind::CutShort) break;
      finding.error = TensorFlowError::BadSnappyBlock;
      finding.effect =
          "TensorFlow loses the whole block that is cut, and fails: \"Failed to read … bytes from file. Possible data "
          "corruption.\"";
      break;
    case StreamFault::Kind::BadData:
      finding.message = fmt::format("{}: the {} stream is corrupt or cut at {}.", path, format, place);
      if (fault.skipped > 0) {
        finding.message +=
            fmt::format(" Records that need the next {} are lost.", counted(fault.skipped, "compressed byte"));
      }
      finding.error = TensorFlowError::BadStream;
      finding.effect = "TensorFlow fails here with a DataLossError and reads no further in this file.";
      break;
    case StreamFault::Kind::BadChecksum:
      finding.message = fmt::format("{}: the {} stream's own checksum, before {}, fails.", path, format, place);
      finding.error = TensorFlowError::BadStream;
      finding.effect = "TensorFlow fails here: \"inflate() failed with error -3: incorrect data check\".";
      break;
    case StreamFault::Kind::TrailingBytes:
    case StreamFault::Kind::IgnoredBytes:
      finding.message = fmt::format("{}: {} that are not {} follow the stream, from {}.", path,
                                    counted(fault.skipped, "byte"), format, place);
      finding.fix = "Cut those bytes out of a copy, or write the file again.";
      if (fault.kind == StreamFault::Kind::TrailingBytes) {
        finding.error = TensorFlowError::BadStreamHeader;
        finding.effect =
            "TensorFlow reads the records before them, then fails: \"inflate() failed with error -3: incorrect header "
            "check\".";
      } else {
        finding.severity = Severity::Warning;
        finding.effect = "TensorFlow ignores them.";
      }
      break;
    case StreamFault::Kind::SecondZlibStream:
      finding.message = fmt::format("{}: a second zlib stream starts at {}, as when files are joined.", path, place);
      finding.effect = "TensorFlow reads only the first stream, and drops the records after it in silence.";
      finding.fix =
          "Keep zlib files apart, or write them as one stream: `recordscope export FILE -o whole.tfrecord.gz`.";
      break;
    case StreamFault::Kind::FalseEnd:
      finding.message = fmt::format(
          "{}: TensorFlow takes the gzip member that ends at {} for the end of the file, as the member is empty or its "
          "trailer falls into a buffer of its own. This comes of joining gzip files.",
          path, place);
      finding.effect = "TensorFlow drops the records after it in silence.";
      finding.fix =
          "Keep the files apart, or write them as one stream: `recordscope export FILE -o whole.tfrecord.gz`.";
      break;
    case StreamFault::Kind::OversizedBlock:
      finding.rule = Rule::OversizedBlock;
      finding.offset.reset();
      finding.message = fmt::format("{}: the Snappy block at {} holds more than {}, as a large record makes it.", path,
                                    place, counted(kMaxSnappyBlockSize, "byte"));
      finding.error = TensorFlowError::BadSnappyBlock;
      finding.effect = "TensorFlow fails at the first such block: \"Output buffer(size: 262144 bytes) too small\".";
      finding.fix = "Write the file with gzip, or with no compression.";
      break;
  }
  return finding;
}

/// Replaces what TensorFlow would make of damaged records if it meets something else first.
void allowForEarlierStop(Finding& finding, const Shard& shard, const Damage& damage) {
  const FileIndex& index = shard.index;
  const StreamFault* fault = index.stream.faults.empty() ? nullptr : index.stream.faults.data();
  const bool faultIsWithin = fault != nullptr && fault->offset <= damage.start.offset + damage.bytes;
  if (&damage != index.layout.damage.data() || (faultIsWithin && fault->offset < damage.start.offset)) {
    finding.effect = kStopsEarlier + finding.effect;
  } else if (faultIsWithin &&
             (fault->kind == StreamFault::Kind::BadData || fault->kind == StreamFault::Kind::CutBlock)) {
    const Finding cause = faultFinding(shard, *fault);
    finding.effect = cause.effect;
    finding.error = cause.error;
  }
}

/// `toldCut` if a finding already says that the file ends inside a record.
void addFaultFindings(std::vector<Finding>& findings, const Shard& shard, bool toldCut) {
  const std::vector<StreamFault>& faults = shard.index.stream.faults;
  const std::vector<Damage>& damage = shard.index.layout.damage;
  bool toldOversized = false;
  std::size_t listed = 0;
  for (const StreamFault& fault : faults) {
    if (fault.isCut() && toldCut) continue;
    if (fault.kind == StreamFault::Kind::OversizedBlock && std::exchange(toldOversized, true)) continue;
    Finding& finding = findings.emplace_back(faultFinding(shard, fault));
    if (&fault != faults.data() || (!damage.empty() && damage[0].start.offset + damage[0].bytes < fault.offset)) {
      finding.effect = kStopsEarlier + finding.effect;
    }
    if (const std::size_t left = &faults.back() - &fault; ++listed == kListedPlaces && left > 0) {
      finding.message += fmt::format(" The stream has {} after this one.", counted(left, "more fault"));
      break;
    }
  }
}

}  // namespace

Finding damageFinding(const Dataset& dataset, std::size_t shard, const Damage& damage) {
  const FileIndex& index = dataset.shard(shard).index;
  const std::string path = dataset.shard(shard).file.path;
  const auto [local, offset] = damage.start;
  const std::uint64_t first = dataset.recordsOf(shard).begin + local;
  Finding finding{.rule = Rule::CorruptRecord,
                  .severity = Severity::Error,
                  .message = fmt::format("{}, offset {}: ", path, grouped(offset)),
                  .fix = kFixCorrupt,
                  .records = RecordSet({first, first + damage.records}),
                  .file = path,
                  .offset = offset};
  if (!damage.isGap()) finding.count = damage.records;
  switch (damage.kind) {
    case Damage::Kind::BadPayload:
      finding.message += damage.records == 1 ? fmt::format("record {} fails its checksum, and is lost.", first)
                                             : fmt::format("records {} to {} fail their checksums, and are lost.",
                                                           first, first + damage.records - 1);
      setFailure(finding, TensorFlowError::CorruptedRecord, offset + kHeaderSize, index, local + damage.records);
      break;
    case Damage::Kind::Oversized:
      finding.message += fmt::format("record {} {}.", first, damageText(damage));
      finding.effect = "TensorFlow cannot parse it.";
      finding.fix = "Split what it holds over several records.";
      break;
    case Damage::Kind::BadHeader:
      finding.message += fmt::format("a length fails its checksum, and {} hold no sound header. {}",
                                     counted(damage.bytes, "byte"), lostRecordsText(index, damage));
      setFailure(finding, TensorFlowError::CorruptedRecord, offset, index, local);
      break;
    case Damage::Kind::BadLength:
      finding.message += fmt::format(
          "a header announces {}, more than the file has left. That record is lost; sound ones start {} on.",
          counted(damage.announced, "byte"), counted(damage.bytes, "byte"));
      setFailure(finding, TensorFlowError::TruncatedRecord, offset, index, local);
      break;
    case Damage::Kind::Truncated: describeTruncation(finding, index, damage); break;
  }
  allowForEarlierStop(finding, dataset.shard(shard), damage);
  return finding;
}

void addDamageFindings(std::vector<Finding>& findings, const Dataset& dataset, std::size_t shard) {
  const FileIndex& index = dataset.shard(shard).index;
  const std::span<const Damage> damage = index.layout.damage;
  const std::span<const StreamFault> faults = index.stream.faults;
  const auto before = std::ssize(findings);
  const bool endsInRecord = !damage.empty() && damage.back().kind == Damage::Kind::Truncated;
  // Where a stream could not be decoded to its end, the records stop for that reason and not for a cut.
  const bool endsInBadData = !faults.empty() && faults.back().kind == StreamFault::Kind::BadData &&
                             faults.back().offset == index.layout.end.offset;
  for (const Damage& place : damage.first(std::min(damage.size(), kListedPlaces))) {
    if (place.kind != Damage::Kind::Truncated || !endsInBadData)
      findings.push_back(damageFinding(dataset, shard, place));
  }
  if (damage.size() > kListedPlaces) {
    Finding rest = damageFinding(dataset, shard, damage[kListedPlaces]);
    const std::uint64_t base = dataset.recordsOf(shard).begin;
    for (const Damage& place : damage.subspan(kListedPlaces)) {
      rest.records.add({base + place.start.record, base + place.start.record + place.records});
    }
    rest.count = rest.records.size();
    rest.message =
        fmt::format("{}, from offset {}: {}, with {} and any in the gaps.", rest.file.value_or(""),
                    grouped(rest.offset.value_or(0)), counted(damage.size() - kListedPlaces, "more damaged place"),
                    counted(rest.records.size(), "record lost", "records lost"));
    findings.push_back(std::move(rest));
  }
  addFaultFindings(findings, dataset.shard(shard), endsInRecord);
  std::stable_sort(findings.begin() + before, findings.end(),
                   [](const Finding& left, const Finding& right) { return left.offset < right.offset; });
}

}  // namespace rs
