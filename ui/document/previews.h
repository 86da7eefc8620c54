// Keeps something small about each record on screen, made in the background and held in a bounded cache.
// UI thread only, except for the function that makes a preview.
#pragma once

#include <QCache>
#include <algorithm>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "core/base/parallel.h"
#include "core/dataset/record_reader.h"
#include "core/dataset/rows.h"
#include "ui/document/document.h"
#include "ui/document/strings.h"

namespace rs {

/// `Preview` has `cost()` in bytes and a QString `problem`.
template <class Preview>
class Previews {
 public:
  /// Runs on other threads, several at once.
  using Maker = std::function<Preview(const Record&, const Readings&)>;

  /// `onArrival` is called when previews have come, or have been dropped and should be asked for again.
  Previews(Document& document, std::size_t capacity, std::size_t threads, std::function<void()> onArrival)
      : document_(document), threads_(threads), onArrival_(std::move(onArrival)), cache_(capacity) {
    const auto restart = [this] {
      clear();
      onArrival_();
    };
    QObject::connect(&document, &Document::reset, &job_, [this] { clear(); });
    QObject::connect(&document, &Document::readingsChanged, &job_, restart);
    QObject::connect(
        &document, &Document::fetchingAllowed, &job_,
        [this] {
          if (unfetched_.empty()) return;
          wanted_.clear();
          onArrival_();
        },
        Qt::QueuedConnection);
    // The screen may have room for more.
    QObject::connect(&document, &Document::fetchingChanged, &job_, [this] { onArrival_(); }, Qt::QueuedConnection);
    QObject::connect(&document, &Document::datasetChanged, &job_, [this, restart](const DatasetPtr& before) {
      if (before && numbersMoved(*before, *document_.dataset())) restart();
    });
  }

  void setMaker(Maker maker) {
    maker_ = std::move(maker);
    clear();
  }

  /// Null until it has been made. Valid until control returns to the event loop.
  [[nodiscard]] const Preview* find(std::uint64_t record) const { return cache_.object(record); }

  /// The most urgent first. Work on any other records is dropped.
  void want(std::vector<std::uint64_t> records) {
    if (!document_.sampled()) return;
    for (const std::uint64_t record : records) document_.lookPast(record);
    if (records == wanted_) return;
    wanted_ = records;
    // The network may be back.
    for (const std::uint64_t record : std::exchange(unfetched_, {})) cache_.remove(record);
    std::erase_if(records, [this](std::uint64_t record) { return find(record) != nullptr; });
    if (records.empty()) return job_.cancel();
    job_.start([this, records, maker = maker_, dataset = document_.dataset(), readings = document_.readings()](
                   const Job::Context& job) { make(records, maker, *dataset, readings, job); });
  }

 private:
  using Batch = std::vector<std::pair<std::uint64_t, Preview>>;

  void clear() {
    job_.cancel();
    cache_.clear();
    wanted_.clear();
  }

  void make(const std::vector<std::uint64_t>& records, const Maker& maker, const Dataset& dataset,
            const Readings& readings, const Job::Context& job) {
    using Clock = std::chrono::steady_clock;
    std::vector<RecordReader> readers;
    while (readers.size() < threads_) readers.emplace_back(dataset, job.stop);
    Batch batch;
    auto lastPost = Clock::now();
    const auto post = [&] {
      job.post([this, made = std::make_shared<Batch>(std::exchange(batch, {}))] { take(*made); });
      lastPost = Clock::now();
    };
    const auto work = [&](std::size_t piece, std::size_t thread) -> Delivery {
      const auto record = readers[thread].read(records[piece]);
      auto preview = std::make_shared<Preview>(record ? maker(*record, readings) : Preview());
      if (!record) preview->problem = "is not at hand: " + shown(record.error().message);
      return [&, piece, preview, unfetched = !record && record.error().remedy == Remedy::TryAgain] {
        if (unfetched) job.post([this, number = records[piece]] { unfetched_.push_back(number); });
        batch.emplace_back(records[piece], std::move(*preview));
        if (Clock::now() > lastPost + std::chrono::milliseconds(15)) post();
      };
    };
    runInOrder(records.size(), work, job.stop, {.threads = threads_});
    post();
  }

  void take(Batch& batch) {
    for (auto& [record, preview] : batch) {
      const auto cost = static_cast<qsizetype>(preview.cost());
      cache_.insert(record, new Preview(std::move(preview)), cost);
    }
    onArrival_();
  }

  Document& document_;
  const std::size_t threads_;
  std::function<void()> onArrival_;
  Maker maker_;
  std::vector<std::uint64_t> wanted_;
  std::vector<std::uint64_t> unfetched_;
  QCache<std::uint64_t, Preview> cache_;
  Job job_;
};

/// The records of the rows on screen, then those of `margin` rows below and above them.
inline std::vector<std::uint64_t> recordsAround(const Rows& rows, Range visible, std::uint64_t margin) {
  std::vector<std::uint64_t> records;
  for (const Range part : {Range{visible.begin, visible.end + margin},
                           Range{visible.begin - std::min(visible.begin, margin), visible.begin}}) {
    for (std::uint64_t place = part.begin; place < std::min(part.end, rows.size()); ++place) {
      if (const Row row = rows.at(place); row.gap == nullptr) records.push_back(row.record);
    }
  }
  return records;
}

}  // namespace rs
