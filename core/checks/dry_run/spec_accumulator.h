// The accumulator of a dry run.
#pragma once

#include <set>

#include "core/checks/dry_run/schema_tally.h"
#include "core/checks/dry_run/spec_tally.h"

namespace rs {

/// The flags that it raises: the first three under the `flagKey` of a feature, the others under no key.
inline constexpr std::string_view kSpecFault = "feature";
inline constexpr std::string_view kValueNotJudged = "not judged";
inline constexpr std::string_view kValuePastLimit = "past a limit";
inline constexpr std::string_view kRecordFault = "record";
inline constexpr std::string_view kAllDefaults = "defaults";

class SpecAccumulator final : public Accumulator {
 public:
  /// With `only`, it heeds that fault alone.
  SpecAccumulator(std::shared_ptr<const ParseSpec> spec, std::optional<Fault> only)
      : tallies(spec->features.size()), schema(spec->constraints), spec_(std::move(spec)), only_(only) {}

  [[nodiscard]] std::unique_ptr<Accumulator> fork() const override {
    return std::make_unique<SpecAccumulator>(spec_, only_);
  }
  void begin(const PieceInfo& piece) override;
  void add(const SoundRecord& record) override;
  void end(std::uint64_t /*damagedRecords*/) override { judge_.reset(); }
  [[nodiscard]] bool accepts(const Accumulator& other) const override;
  void merge(Accumulator& other) override;

  [[nodiscard]] const ParseSpec& spec() const { return *spec_; }
  /// A feature and a list may share a key, so flags go by the place in the spec.
  static std::string flagKey(std::size_t place) { return std::to_string(place); }

  /// One for each of the spec's features.
  std::vector<SpecTally> tallies;
  SchemaTally schema;
  FlagCounter flags;
  std::uint64_t records = 0;
  std::uint64_t rejected = 0;

 private:
  void describeAbsences(const SoundRecord& record);

  std::shared_ptr<const ParseSpec> spec_;
  std::optional<Fault> only_;
  std::optional<SpecJudge> judge_;
};

std::set<std::string_view> keysOfSpec(const ParseSpec& spec);
/// The keys of these records that the spec does not ask for, with what each holds.
std::map<std::string, std::string> unaskedKeysIn(std::span<const Example> examples, const ParseSpec& spec);

}  // namespace rs
