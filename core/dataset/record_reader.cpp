#include "core/dataset/record_reader.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/dataset/translation.h"
#include "core/records/framing.h"
#include "core/records/index_cache.h"
#include "core/records/indexer.h"
#include "core/records/record_writer.h"

namespace rs {

namespace {

bool isSoundRecord(const Record& record) {
  const char* const frame = record.frame.data();
  return payloadLength(frame) == record.payload.size() && isSoundHeader(frame) &&
         isSoundPayload(frame, record.payload.size());
}

}  // namespace

std::string damageText(const Damage& damage) {
  if (damage.kind != Damage::Kind::Oversized) return "fails its checksum";
  return fmt::format("is {} long, over the 2 GiB that protobuf can read", counted(damage.announced, "byte"));
}

RecordReader::RecordReader(const Dataset& dataset, std::stop_token stop) : dataset_(&dataset), stop_(std::move(stop)) {
  if (!stop_.stop_possible()) stop_ = dataset.fileList().closed;
}

Result<Record> RecordReader::read(std::uint64_t number) {
  if (const Status entered = enterShardOf(number); !entered) return fail(entered);
  Record record;
  if (!moveTo(number - records_.begin) || !take(record)) return changed();
  if (!access_->status() || (justVerified_ && record.damage == nullptr && !isSoundRecord(record))) return changed();
  return record;
}

Status RecordReader::forEach(const RecordSet& records, absl::FunctionRef<bool(const Record&)> visit) {
  Record record;
  for (const Range& range : records.ranges()) {
    for (std::uint64_t number = range.begin; number < range.end;) {
      if (!records_.contains(number)) {
        if (Status entered = requireUnchanged().and_then([&] { return enterShardOf(number); }); !entered)
          return entered;
      }
      if (!moveTo(number - records_.begin)) return changed();
      const std::uint64_t start = next_.offset;
      bool wanted = true;
      for (const std::uint64_t end = std::min(range.end, records_.end); wanted && number < end; ++number) {
        if (!take(record)) return changed();

        wanted = visit(record);
      }
      releaseKeptPagesSince(start);
      if (!wanted) return requireUnchanged();
    }
  }
  return requireUnchanged();
}

void RecordReader::sample(const RecordSet& records, absl::FunctionRef<bool(const Record&)> visit) {
  dataset_->fileList().missedSamples->note(forEach(records, visit));
}

/// What the checksums would have shown, where they were skipped.
Status RecordReader::requireUnchanged() const {
  if (records_.size() == 0) return {};
  if (!access_->status() || (justVerified_ && !dataset_->shard(shard_).stillHolds())) return changed();
  return {};
}

/// Pages that stay in a kept mapping would all be unmapped by one thread at the end.
void RecordReader::releaseKeptPagesSince(std::uint64_t offset) const {
  constexpr std::uint64_t kWorthACall = 1 << 20;
  const std::uint64_t size = next_.offset - offset;
  if (size >= kWorthACall && justVerified_) file_->release(offset, size);
}

Status RecordReader::enterShardOf(std::uint64_t number) {
  if (records_.contains(number)) return {};
  if (Status exists = dataset_->requireRecord(number); !exists) return exists;
  records_ = {};
  shard_ = dataset_->shardOf(number);
  const Shard& shard = dataset_->shard(shard_);
  const FileIndex& index = shard.index;
  source_.reset();
  access_.reset();
  auto file = shard.file.open();
  if (!file) return fail(file);
  if (!(*file)->version().sameContent(index.version) && !hasOnlyGrown(index, **file)) return changed();
  if (translates_) translator_ = translatorOf(*dataset_, stop_);
  justVerified_ = !translator_ && shard.mapping && shard.mapping->version().sameContent((*file)->version());
  file_ = justVerified_ ? shard.mapping : std::move(*file);
  access_ = std::make_unique<FileAccess>(*file_, stop_);
  if (index.compression == Compression::None) {
    source_ = std::make_unique<FileSource>(*access_, index.version.size);
  } else {
    source_ = std::make_unique<CompressedSource>(*access_, index.version.size, index.compression, index.stream);
  }
  records_ = dataset_->recordsOf(shard_);
  layout_ = shard.frames ? shard.frames.get() : &index.layout;
  framesPerRecord_ = shard.frames ? dataset_->fileList().framesPerRecord : 1;
  next_ = {};
  nextMark_ = 0;
  return {};
}

bool RecordReader::moveTo(std::uint64_t local) {
  local *= framesPerRecord_;
  if (local == next_.record) return true;
  const std::vector<Mark>& marks = layout_->marks;
  const auto after = std::ranges::upper_bound(marks, local, {}, &Mark::record);
  if (const Mark& mark = *std::prev(after); local < next_.record || mark.record >= next_.record) next_ = mark;
  nextMark_ = after - marks.begin();
  for (; next_.record < local; ++next_.record) {
    const Bytes head = source_->view(next_.offset, kHeaderSize);
    if (!startsWithHeader(head)) return false;
    next_.offset += payloadLength(head.data()) + kFrameOverhead;
  }
  return true;
}

bool RecordReader::take(Record& record) {
  return takeFrame(record) && (!translator_ || translate(record));
}

bool RecordReader::translate(Record& record) {
  record.original = {};
  if (framesPerRecord_ > 1) {
    const std::uint64_t start = record.offset;
    joined_ = record.frame;
    for (std::size_t more = 1; more < framesPerRecord_; ++more) {
      if (!takeFrame(record)) return false;
      joined_ += record.frame;
    }
    record = {records_.begin + next_.record / framesPerRecord_ - 1, shard_, start, joined_, joined_};
  }
  ExampleBuilder example;
  if (record.damage != nullptr || !translator_->translate(record.payload, example)) return true;
  // In a frame, as every payload is: the decoders read a little around it. Two Examples in a row are one.
  translated_.clear();
  appendFramed(translated_, translator_->traits().extendsExamples ? std::string(record.payload) + example.finish()
                                                                  : example.finish());
  record.original =
      std::exchange(record.payload, Bytes(translated_).substr(kHeaderSize, translated_.size() - kFrameOverhead));
  return true;
}

bool RecordReader::takeFrame(Record& record) {
  const std::vector<Mark>& marks = layout_->marks;
  if (nextMark_ < marks.size() && marks[nextMark_].record == next_.record) next_ = marks[nextMark_++];
  Bytes bytes = source_->view(next_.offset, kHeaderSize);
  if (!startsWithHeader(bytes)) return false;
  const std::uint64_t length = payloadLength(bytes.data());
  std::uint64_t size = length + kFrameOverhead;
  record.damage = layout_->damage.empty() ? nullptr : layout_->damageOf(next_.record);
  if (record.damage != nullptr) {
    const std::uint64_t capacity = record.damage->start.offset + record.damage->bytes - next_.offset;
    const std::uint64_t toNextMark = nextMark_ < marks.size() ? marks[nextMark_].offset - next_.offset : capacity;
    size = record.damage->kind == Damage::Kind::Oversized ? kHeaderSize : std::min({size, capacity, toNextMark});
  } else if (length > kMaxRecordSize) {
    return false;
  }
  if (bytes.size() < size) bytes = source_->view(next_.offset, size);
  if (bytes.size() < size) return false;

  record.number = records_.begin + next_.record;
  record.shard = shard_;
  record.offset = next_.offset;
  record.frame = bytes.substr(0, size);
  record.payload = record.frame.substr(kHeaderSize, length);
  next_ = {next_.record + 1, next_.offset + length + kFrameOverhead};
  return justVerified_ || record.damage != nullptr || isSoundRecord(record);
}

tl::unexpected<Error> RecordReader::changed() const {
  if (stop_.stop_requested()) return fail("reading was cancelled");
  const Shard& shard = dataset_->shard(shard_);
  if (shard.file.version() != shard.index.version)
    return fail("{} has changed since it was opened", shard.file.path.string());
  if (const Status read = access_ ? access_->status() : Status(); !read) return fail(read);
  IndexCache().forget(shard.index.version);
  return fail(
      "{} has changed since it was indexed, though its times have not, so its disk may be failing. Open it again to "
      "see the damage",
      shard.file.path.string());
}

std::vector<std::string> firstPayloads(const Dataset& dataset, std::size_t count, std::size_t bytes) {
  std::vector<std::string> payloads;
  std::size_t held = 0;

  RecordReader(dataset).sample(dataset.allRecords(), [&](const Record& record) {
    if (record.damage == nullptr) held += payloads.emplace_back(record.payload).size();
    return payloads.size() < count && held < bytes;
  });
  return payloads;
}

PayloadKind payloadKindOf(const Dataset& dataset) {
  std::size_t examples = 0;
  std::size_t others = 0;
  std::size_t bytes = 0;
  bool hasLists = false;
  Example example;
  RecordReader(dataset).sample(dataset.allRecords(), [&](const Record& record) {
    if (record.damage != nullptr) return true;
    const PayloadKind kind = example.parse(record.stored());
    ++(kind == PayloadKind::Other ? others : examples);
    hasLists = hasLists || kind == PayloadKind::SequenceExample;
    bytes += record.payload.size();
    return examples + others < kPayloadSample && bytes < (32 << 20);
  });
  if (others > examples) return PayloadKind::Other;
  // A SequenceExample with no steps is stored exactly as an Example is.
  return hasLists ? PayloadKind::SequenceExample : PayloadKind::Example;
}

}  // namespace rs
