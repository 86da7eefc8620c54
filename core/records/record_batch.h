// Copies of the sound records in one part of a file, as the indexer passes them. One thread at a time.
#pragma once

#include <string>
#include <vector>

#include "core/base/record_set.h"
#include "core/records/framing.h"

namespace rs {

class RecordBatch {
 public:
  /// Numbers in the file, of damaged records too.
  Range records;
  /// Whether the file ends with it.
  bool last = false;

  /// Keeps the memory.
  void clear() {
    frames_.clear();
    runs_.clear();
  }

  void add(std::uint64_t first, Bytes frames) {
    frames_ += frames;
    runs_.push_back({first, frames_.size()});
  }

  /// Calls `visit(number, payload)` for each sound record, until it returns false.
  template <class Visit>
  void forEach(Visit visit) const {
    std::size_t at = 0;
    for (auto [number, end] : runs_) {
      for (; at + kFrameOverhead <= end; ++number) {
        const std::uint64_t length = payloadLength(&frames_[at]);
        // A long record is read again to be copied, and the file may have changed in between.
        if (length > end - at - kFrameOverhead) break;
        if (!visit(number, Bytes(&frames_[at + kHeaderSize], length))) return;
        at += length + kFrameOverhead;
      }
      at = end;
    }
  }

 private:
  struct Run {
    std::uint64_t first = 0;
    std::size_t end = 0;
  };

  std::string frames_;
  std::vector<Run> runs_;
};

}  // namespace rs
