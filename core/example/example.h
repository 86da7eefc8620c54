// The wire format of Examples is known only to this folder, which decodes it in three ways: whole records (here),
// chosen keys (key_decoder.h) and columns (column_decoder.h). All give the same `Feature`s.
//
// An Example or SequenceExample, as views into a record's bytes, which must outlive it.
// One thread parses; any may then read.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "core/example/feature.h"

namespace rs {

enum class PayloadKind : std::uint8_t { Example, SequenceExample, Other };

/// "example", "sequence_example" or "other".
std::string_view payloadName(PayloadKind kind);

struct FeatureList {
  std::string_view key;
  /// The field that holds this list, key and all.
  Bytes span;
  /// Each step has the list's key.
  std::span<const Feature> steps;
};

/// Values are those that libprotobuf reads. Reuse one object for many records and parsing stops allocating.
class Example {
 public:
  Example() = default;
  explicit Example(Bytes payload) { parse(payload); }
  Example(Example&&) = default;
  Example& operator=(Example&&) = default;
  Example(const Example&) = delete;
  Example& operator=(const Example&) = delete;
  ~Example() = default;

  /// Any other message, or no message at all, is `Other` and has no features.
  PayloadKind parse(Bytes payload);

  [[nodiscard]] PayloadKind kind() const { return kind_; }
  [[nodiscard]] Bytes payload() const { return payload_; }
  /// An Example's features or a SequenceExample's context, in stored order. Of a repeated key only the last is here.
  [[nodiscard]] std::span<const Feature> features() const { return {features_.data(), featureCount_}; }
  [[nodiscard]] std::span<const FeatureList> featureLists() const { return lists_; }

  /// Null if the key is absent. These search the features one by one.
  [[nodiscard]] const Feature* find(std::string_view key) const;
  [[nodiscard]] const FeatureList* findList(std::string_view key) const;

 private:
  PayloadKind parseFields();
  bool parseFeatures(Bytes message);
  bool parseLists(Bytes message);
  /// Gives how many are left.
  template <class Keyed>
  std::size_t keepLastOfEachKey(std::span<Keyed> entries);

  PayloadKind kind_ = PayloadKind::Other;
  Bytes payload_;
  /// Only the first `featureCount_` are this record's.
  std::vector<Feature> features_;
  std::size_t featureCount_ = 0;
  std::vector<FeatureList> lists_;
  std::vector<Feature> steps_;
  std::vector<std::size_t> stepCounts_;
  std::vector<std::uint32_t> keySlots_;
  std::uint32_t firstEntry_ = 1;
};

/// Parses its payload when it is first looked into, for a scan that mostly need not. Even reading it is for one thread.
class LazyExample {
 public:
  void moveTo(Bytes payload) {
    payload_ = payload;
    parsed_ = false;
  }

  const Example& operator*() const {
    if (!std::exchange(parsed_, true)) example_.parse(payload_);
    return example_;
  }
  const Example* operator->() const { return &**this; }

 private:
  Bytes payload_;
  mutable bool parsed_ = false;
  mutable Example example_;
};

}  // namespace rs
