#include "core/checks/files/container_rules.h"

#include <algorithm>
#include <map>

#include "core/base/text.h"
#include "core/checks/files/damage_findings.h"

namespace rs {
namespace {

std::string fixForForeign(ForeignFormat::Kind kind) {
  switch (kind) {
    case ForeignFormat::Kind::LfsPointer: return "Run `git lfs pull` to fetch the real file.";
    case ForeignFormat::Kind::WebPage: return "The download saved a web page. Fetch the raw file instead.";
    case ForeignFormat::Kind::BareProtobuf: return "Write it with `tf.io.TFRecordWriter`, not `file.write`.";
    case ForeignFormat::Kind::Container: return "Unpack or convert it, or leave it out of the file pattern.";
    default: return "Leave it out of the file pattern, or fetch or write it again.";
  }
}

Finding foreignFinding(const Shard& shard) {
  const std::string path = shard.file.path;
  return {.rule = Rule::NotTfRecord,
          .severity = shard.isStray() ? Severity::Note : Severity::Error,
          .message = fmt::format("{} is not a TFRecord file: it is {}.", path, shard.index.foreign.name),
          .effect = "If its file pattern takes this file in, TensorFlow fails: \"corrupted record at 0\".",
          .error = TensorFlowError::CorruptedRecord,
          .fix = fixForForeign(shard.index.foreign.kind),
          .file = path,
          .offset = 0};
}

/// One for all such files, since they are usually all of them.
std::optional<Finding> foreignCompressionFinding(const Dataset& dataset) {
  const auto isForeign = [](const auto& shard) {
    return shard->holdsRecords() && !tensorFlowReads(shard->index.compression);
  };
  const auto first = std::ranges::find_if(dataset.shards(), isForeign);
  if (first == dataset.shards().end()) return std::nullopt;
  const std::string path = (*first)->file.path;
  const auto others = std::ranges::count_if(dataset.shards(), isForeign) - 1;
  return Finding{
      .rule = Rule::ForeignCompression,
      .severity = Severity::Error,
      .message = fmt::format("{}{} compressed with {}.", path,
                             others == 0 ? " is" : fmt::format(" and {} are", counted(others, "other file")),
                             formatOf((*first)->index.compression).foreignTitle()),
      .effect = "TensorFlow cannot read that, whatever its `compression_type`: it fails at the file's start.",
      .error = TensorFlowError::CorruptedRecord,
      .fix =
          "Export the records to a file that it can read: `recordscope export DATA -o data.tfrecord.gz`, or File > "
          "Export in the window. "
          "In Spark, write with the gzip codec.",
      .file = path,
      .offset = 0};
}

Finding unreadableFinding(const Shard& shard) {
  return {.rule = Rule::UnreadableFile,
          .severity = Severity::Error,
          .message = shard.problem + ".",
          .effect = "TensorFlow fails when it reaches this file.",
          .fix = "Check that the file exists and that you may read it.",
          .file = shard.file.path.string()};
}

Finding emptyFinding(const Shard& shard) {
  const std::string path = shard.file.path;
  return {.rule = Rule::EmptyFile,
          .severity = Severity::Warning,
          .message = fmt::format("{} is empty: it has no records.", path),
          .effect = "TensorFlow reads nothing from it and reports no error.",
          .fix = "Check that its writer was given records and was closed. Otherwise leave the file out.",
          .file = path};
}

Finding missingFinding(const MissingShards& missing) {
  const std::uint64_t count = missing.numbers.size();
  const std::string path = missing.first;
  constexpr std::size_t kListedShards = 20;
  std::string numbers;
  for (const std::uint64_t number : missing.numbers.first(kListedShards)) {
    numbers += fmt::format("{}{:05}", numbers.empty() ? "" : ", ", number);
  }
  return {.rule = Rule::MissingShard,
          .severity = Severity::Warning,
          .message = count == 1
                         ? fmt::format("{} is missing: 1 of {} shards.", path, grouped(missing.total))
                         : fmt::format("{} of {} shards are missing, starting with {}: {}{}.", grouped(count),
                                       grouped(missing.total), path, numbers, count > kListedShards ? ", …" : ""),
          .effect = "A file pattern silently reads the shards that are there; their records are all that you get.",
          .fix = "Copy or write the missing shards again.",
          .file = path};
}

bool isEmptyShard(const Shard& shard) {
  const FileIndex& index = shard.index;
  return index.complete && index.records() == 0 && index.layout.damage.empty() && index.stream.faults.empty();
}

std::optional<Finding> mixedCompressionFinding(const Dataset& dataset) {
  std::map<Compression, std::vector<std::size_t>> shards;
  for (std::size_t number = 0; number < dataset.shards().size(); ++number) {
    const FileIndex& index = dataset.shard(number).index;
    if (index.records() > 0) shards[index.compression].push_back(number);
  }
  if (shards.size() < 2) return std::nullopt;
  const Compression usual =
      std::ranges::max_element(shards, {}, [](const auto& kind) { return kind.second.size(); })->first;
  Finding finding{.rule = Rule::MixedCompression,
                  .severity = Severity::Error,
                  .effect = "One TFRecordDataset takes one `compression_type`, and fails at the first file of another.",
                  .fix = "Write all files with one compression, or read each kind with its own TFRecordDataset."};
  std::string kinds;
  for (const auto& [compression, numbers] : shards) {
    kinds += fmt::format("{}{} {}", kinds.empty() ? "" : ", ", grouped(numbers.size()),
                         compression == Compression::None ? "plain" : compressionName(compression));
    if (compression == usual) continue;
    if (!finding.file) finding.file = dataset.shard(numbers[0]).file.path.string();
    for (const std::size_t number : numbers) finding.records.add(dataset.recordsOf(number));
  }
  finding.count = finding.records.size();
  finding.message = fmt::format("The files are not all compressed alike: {}. One that differs is {}.", kinds,
                                finding.file.value_or(""));
  return finding;
}

}  // namespace

std::vector<Finding> shardFindings(const Dataset& dataset, std::size_t number) {
  const Shard& shard = dataset.shard(number);
  if (!shard.problem.empty()) return {unreadableFinding(shard)};
  if (shard.index.foreign) return {foreignFinding(shard)};
  if (isEmptyShard(shard) && !shard.isStray()) return {emptyFinding(shard)};
  std::vector<Finding> findings;
  addDamageFindings(findings, dataset, number);
  return findings;
}

std::vector<Finding> fileSetFindings(const Dataset& dataset) {
  std::vector<Finding> findings;
  for (const MissingShards& missing : dataset.fileList().missing) findings.push_back(missingFinding(missing));
  if (auto foreign = foreignCompressionFinding(dataset)) findings.push_back(std::move(*foreign));
  if (auto mixed = mixedCompressionFinding(dataset)) findings.push_back(std::move(*mixed));
  return findings;
}

std::vector<Finding> containerFindings(const Dataset& dataset) {
  std::vector<Finding> findings;
  for (std::size_t number = 0; number < dataset.shards().size(); ++number) {
    std::ranges::move(shardFindings(dataset, number), std::back_inserter(findings));
  }
  std::ranges::move(fileSetFindings(dataset), std::back_inserter(findings));
  return findings;
}

std::vector<std::string> lossesOf(const Dataset& dataset, std::uint64_t toldRecords) {
  std::uint64_t missing = 0;
  for (const MissingShards& shards : dataset.fileList().missing) missing += shards.numbers.size();
  std::uint64_t unread = 0;
  std::uint64_t records = 0;
  std::uint64_t gaps = 0;
  for (const auto& shard : dataset.shards()) {
    unread += shard->holdsRecords() || shard->isStray() ? 0 : 1;
    const std::vector<Damage>& damage = shard->index.layout.damage;
    for (const Damage& place : damage) records += place.records;
    const auto losesBytes = [](const StreamFault& fault) {
      using enum StreamFault::Kind;
      return fault.isCut() || fault.kind == BadData || fault.kind == TrailingBytes || fault.kind == IgnoredBytes;
    };
    // A fault of the stream mostly makes a gap among the records too.
    gaps += std::max(std::ranges::count_if(damage, &Damage::isGap),
                     std::ranges::count_if(shard->index.stream.faults, losesBytes));
  }
  std::vector<std::string> losses;
  if (records > 0 && records != toldRecords) losses.push_back(counted(records, "damaged record"));
  if (gaps > 0) losses.push_back(counted(gaps, "gap") + " with an unknown number of records");
  if (missing > 0) losses.push_back(counted(missing, "missing shard"));
  if (unread > 0) losses.push_back(counted(unread, "file that is", "files that are") + " unreadable or no TFRecord");
  // Remote files are indexed only as far as the records that were asked for.
  if (!dataset.complete() && !dataset.fileList().remote) losses.emplace_back("all that was not yet indexed");
  return losses;
}

ShardHealth healthOf(const Shard& shard) {
  const FileIndex& index = shard.index;
  if (!shard.problem.empty()) return {Severity::Error, "unreadable"};
  if (shard.isStray()) return {Severity::Note, "not records"};
  if (index.foreign) return {Severity::Error, "not records: " + index.foreign.name};
  if (isEmptyShard(shard)) return {Severity::Warning, "empty"};
  if (!index.complete && index.bytesDone == 0) return {Severity::Note, "not read yet"};
  const std::vector<Damage>& damage = index.layout.damage;
  const std::vector<StreamFault>& faults = index.stream.faults;
  if (damage.empty() && faults.empty() && !tensorFlowReads(index.compression))
    return {Severity::Error, "not for TensorFlow"};
  if (damage.empty() && faults.empty())
    return {Severity::Note, index.complete && !index.isHead ? "intact" : "intact so far"};
  const auto isOversized = [](const StreamFault& fault) { return fault.kind == StreamFault::Kind::OversizedBlock; };
  if (damage.empty() && std::ranges::all_of(faults, isOversized)) return {Severity::Error, "oversized blocks"};
  if (damage.empty() && faults[0].kind == StreamFault::Kind::FalseEnd) return {Severity::Error, "badly joined"};
  const bool onlyCut =
      (damage.empty() || damage[0].kind == Damage::Kind::Truncated) && (faults.empty() || faults[0].isCut());
  return {Severity::Error, onlyCut ? "truncated" : counted(std::max(damage.size(), faults.size()), "damaged place")};
}

}  // namespace rs
