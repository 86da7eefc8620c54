#include "core/repair/copy.h"

#include <numeric>

#include "core/base/hash.h"
#include "core/records/framing.h"
#include "core/records/record_writer.h"
#include "core/repair/sorted_spill.h"

namespace rs {
namespace {

/// Writes the files of one split, each after the one before.
class SplitWriter {
 public:
  SplitWriter(const OutputFolder& folder, std::span<CopiedFile> files) : folder_(folder), files_(files) {}

  Status add(std::size_t file, const PackedRecords& packed) {
    files_[file].payloadBytes += packed.piece.size;
    return reach(file).and_then([&] { return writer_->add(packed); });
  }

  Status finish() {
    for (CopiedFile& file : files_) file.payloadBytes -= file.records * kFrameOverhead;
    return reach(files_.size());
  }

 private:
  /// Ends the files before this one, the empty ones too.
  Status reach(std::size_t file) {
    for (; opened_ <= file; ++opened_) {
      if (Status ended = writer_ ? writer_->commit() : Status(); !ended || opened_ == files_.size()) return ended;
      const Path path = folder_.temporary() / files_[opened_].name;
      std::error_code ignored;
      create_directories(path.parent_path(), ignored);
      // The folder is synced as a whole.
      auto created = RecordWriter::create(path, files_[opened_].compression, Durability::Cache);
      if (!created) return fail(created);
      writer_ = std::move(*created);
    }
    return {};
  }

  const OutputFolder& folder_;
  std::span<CopiedFile> files_;
  std::optional<RecordWriter> writer_;
  std::size_t opened_ = 0;
};

class Copier {
 public:
  Copier(const RepairPlan& plan, const OutputFolder* folder, const ScanOptions& options, std::uint64_t total)
      : plan_(plan),
        dataset_(*plan.dataset),
        folder_(folder),
        options_(options),
        total_(total),
        copied_{.effects = std::vector<StepEffect>(plan.steps.size()), .splits = layOutCopy(dataset_, plan.shards)} {}

  Result<Copied> run(const RecordSet& records) && {
    const std::stop_callback relay(options_.stop, [this] { halt_.request_stop(); });
    for (CopiedSplit& split : copied_.splits) {
      RecordSet own;
      for (const std::size_t shard : split.shards) own.add(records.within(dataset_.recordsOf(shard)));
      if (const Status done = copySplit(split, own); !done) return fail(done);
      if (options_.stop.stop_requested()) return fail("stopped; nothing was written");
    }
    copied_.dropped = dataset_.recordCount() - copied_.records;
    return std::move(copied_);
  }

 private:
  struct MendedPiece {
    std::string bytes;
    PackedRecords packed;
    Copied counts;
    Status status;
  };

  [[nodiscard]] bool rearranges() const { return plan_.seed || plan_.shards > 0; }

  void note(const Status& status) {
    if (status_) status_ = status;
    if (!status_) halt_.request_stop();
  }

  void advance(std::uint64_t records) {
    done_ += records;
    if (options_.onProgress)
      options_.onProgress(static_cast<double>(done_) /
                          static_cast<double>(total_ * (rearranges() && folder_ != nullptr ? 2 : 1) + 1));
  }

  /// Distinct records get distinct keys, so the order is a permutation that the seed alone decides.
  [[nodiscard]] std::uint64_t keyOf(std::uint64_t record, const RecordSet& all) const {
    if (plan_.seed) return mixBits(mixBits(record + combineHashes(*plan_.seed, 1)) ^ combineHashes(*plan_.seed, 2));
    const Range span{all.ranges().front().begin, all.ranges().back().end};
    return (record - span.begin) * (UINT64_MAX / span.size());
  }

  void mendPiece(Piece& piece, const RecordSet& all, MendedPiece& mended) const {
    Mender mender(plan_);
    std::string frame;
    if (folder_ != nullptr) mended.bytes.reserve(Dataset::kChunkBytes * 9 / 8);
    piece.forEach([&](const Record& record) {
      mended.counts.damaged += record.damage != nullptr ? 1 : 0;
      if (record.damage != nullptr || !mended.status) return;
      const auto draft = mender.apply(record);
      if (!draft) mended.status = fail(draft);
      if (!draft || (*draft)->dropped) return;
      const bool changed = (*draft)->edits() > 0 && (*draft)->record().payload != record.payload;
      ++mended.counts.records;
      mended.counts.changed += changed ? 1 : 0;
      if (folder_ == nullptr) return;
      frame.clear();
      if (changed) appendFramed(frame, (*draft)->record().payload);
      const Bytes written = changed ? frame : record.frame;
      if (rearranges()) {
        SortedSpill::appendKeyed(mended.bytes, keyOf(record.number, all), written);
      } else {
        mended.bytes += written;
      }
    });
    mended.counts.effects = mender.effects();
    if (!rearranges())
      mended.packed = PackedRecords::of(dataset_.shard(piece.shard()).index.compression, std::move(mended.bytes));
  }

  Status copySplit(CopiedSplit& split, const RecordSet& records) {
    std::optional<SplitWriter> writer;
    if (folder_ != nullptr) writer.emplace(*folder_, split.files);
    std::uint64_t bytes = 0;
    for (const std::size_t shard : split.shards) bytes += dataset_.shard(shard).index.layout.end.offset;
    SortedSpill spill(writer && rearranges() ? bytes : 0);
    const std::uint64_t before = copied_.records;
    const auto work = [&](Piece& piece) -> Delivery {
      const auto mended = std::make_shared<MendedPiece>();
      mendPiece(piece, records, *mended);
      return [&, mended, file = std::ranges::lower_bound(split.shards, piece.shard()) - split.shards.begin(),
              size = piece.records().size()] {
        note(mended->status);
        if (writer && status_) note(rearranges() ? spill.add(mended->bytes) : writer->add(file, mended->packed));
        if (plan_.shards == 0) split.files[file].records += mended->counts.records;
        for (const auto count : {&Copied::records, &Copied::changed, &Copied::damaged})
          copied_.*count += mended->counts.*count;
        for (std::size_t step = 0; step < copied_.effects.size(); ++step)
          copied_.effects[step].merge(mended->counts.effects[step]);
        advance(size);
      };
    };
    note(scan(dataset_, records, work, {.stop = halt_.get_token(), .threads = threads_}));
    const std::uint64_t kept = copied_.records - before;
    for (std::size_t file = 0; file < plan_.shards; ++file)
      split.files[file].records = kept / plan_.shards + (file < kept % plan_.shards ? 1 : 0);
    if (writer && rearranges() && !halt_.stop_requested()) writeInOrder(spill, split.files, *writer);
    if (writer && !halt_.stop_requested()) note(writer->finish());
    return status_;
  }

  void writeInOrder(const SortedSpill& spill, std::span<const CopiedFile> files, SplitWriter& writer) {
    std::vector<std::uint64_t> firstOfBucket{0};
    for (std::size_t bucket = 0; bucket < spill.buckets(); ++bucket)
      firstOfBucket.push_back(firstOfBucket.back() + spill.recordsIn(bucket));
    std::vector<std::uint64_t> endOfFile(files.size());
    std::transform_inclusive_scan(files.begin(), files.end(), endOfFile.begin(), std::plus(),
                                  [](const CopiedFile& file) { return file.records; });
    std::vector<std::string> buffers(threads_);
    const auto work = [&](std::size_t bucket, std::size_t thread) -> Delivery {
      const auto frames = spill.read(bucket, buffers[thread]);
      if (!frames) return [this, failed = Status(fail(frames))] { note(failed); };
      const auto parts = std::make_shared<std::vector<std::pair<std::size_t, PackedRecords>>>();
      for (std::span rest = *frames; !rest.empty();) {
        const std::uint64_t first = firstOfBucket[bucket + 1] - rest.size();
        const std::size_t file = std::ranges::upper_bound(endOfFile, first) - endOfFile.begin();
        const std::span own = rest.first(std::min(rest.size(), endOfFile[file] - first));
        std::string bytes;
        bytes.reserve(std::transform_reduce(own.begin(), own.end(), std::size_t{0}, std::plus(),
                                            [](Bytes frame) { return frame.size(); }));
        for (const Bytes frame : own) bytes += frame;
        parts->emplace_back(file, PackedRecords::of(files[file].compression, std::move(bytes)));
        rest = rest.subspan(own.size());
      }
      return [&, parts, bucket] {
        for (const auto& [file, packed] : *parts) note(status_ ? writer.add(file, packed) : status_);
        advance(spill.recordsIn(bucket));
      };
    };
    runInOrder(spill.buckets(), work, halt_.get_token(), {.threads = threads_});
  }

  const RepairPlan& plan_;
  const Dataset& dataset_;
  const OutputFolder* folder_;
  const ScanOptions& options_;
  /// More would only hold more memory, and wait for the disk.
  const std::size_t threads_ = std::min<std::size_t>(threadCount(), 4);
  std::uint64_t total_;
  std::uint64_t done_ = 0;
  Copied copied_;
  Status status_;
  std::stop_source halt_;
};

}  // namespace

Result<Copied> writeCopy(const RepairPlan& plan, const RecordSet& records, const OutputFolder* folder,
                         const ScanOptions& options) {
  return Copier(plan, folder, options, records.size()).run(records);
}

}  // namespace rs
