// Spares calls for records that a model's own parsing will reject. TensorFlow is asked about the first records that
// have some faults, and about one in many later; the rest get its answer. Belongs to one thread.
#pragma once

#include <absl/container/flat_hash_map.h>

#include "core/spec/judge/judge.h"

namespace rs {

class KnownRejections {
 public:
  /// What is known of the records that have the same faults.
  struct Kind {
    /// The keys at fault.
    std::vector<std::string> keys;
    std::string message;
    std::size_t records = 0;
    /// Set if TensorFlow took such a record, or rejected it for something else.
    bool refuted = false;

    /// Call once for each record. Nothing if TensorFlow must be asked.
    std::optional<std::string> take();
    void learn(const std::optional<std::string>& error);
  };

  explicit KnownRejections(ParseSpec spec);

  /// Null unless the record should be rejected. Valid until the next call.
  Kind* kindOf(Bytes payload);

 private:
  std::unique_ptr<const ParseSpec> spec_;
  SpecJudge judge_;
  absl::flat_hash_map<std::string, Kind> kinds_;
};

}  // namespace rs
