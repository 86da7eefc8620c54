#include <numeric>

#include <absl/container/flat_hash_set.h>

#include "core/base/key_table.h"
#include "core/checks/record_rule.h"

namespace rs {
namespace {

struct ParallelList {
  std::string key;
  /// Its values for each item of the group, such as four for a box.
  std::uint64_t stride = 1;
  /// Whether it may be empty or absent beside the others.
  bool optional = false;
  /// In the rule's table of keys.
  std::uint32_t number = 0;
};

struct ParallelGroup {
  std::vector<ParallelList> lists;
  /// Known by their keys to belong together, however seldom they agree.
  bool byConvention = false;
};

/// For each key, its length in each sample, or nothing where it is absent.
using SampledLengths = std::map<std::string_view, std::vector<std::optional<std::uint64_t>>>;

SampledLengths sampledLengths(std::span<const Example> samples) {
  SampledLengths lengths;
  absl::flat_hash_set<std::string_view> lists;
  const auto forEachLength = [&](const auto& use) {
    for (std::size_t place = 0; place < samples.size(); ++place) {
      for (const FeatureList& list : samples[place].featureLists()) use(place, list.key, list.steps.size());
      for (const Feature& feature : samples[place].features()) use(place, feature.key, feature.count);
    }
  };
  forEachLength([&](std::size_t, Bytes key, std::uint64_t length) {
    if (length > 1 || key.find('/') != Bytes::npos) lists.insert(key);
  });
  forEachLength([&](std::size_t place, Bytes key, std::uint64_t length) {
    if (lists.contains(key)) lengths.try_emplace(key, samples.size()).first->second[place] = length;
  });
  return lengths;
}

/// Takes the lists of the Object Detection API and of TFDS out of `lengths`.
void addConventionalGroups(SampledLengths& lengths, std::vector<ParallelGroup>& groups) {
  std::vector<std::pair<std::string, bool>> prefixes;
  for (const auto& [key, each] : lengths) {
    if (key.ends_with("/bbox/xmin")) prefixes.emplace_back(key.substr(0, key.size() - 9), false);
    if (key.ends_with("objects/bbox")) prefixes.emplace_back(key.substr(0, key.size() - 4), true);
  }
  for (const auto& [prefix, inOneList] : prefixes) {
    ParallelGroup& group = groups.emplace_back(ParallelGroup{.byConvention = true});
    const auto add = [&, &start = prefix](const char* name, std::uint64_t stride, bool optional) {
      if (lengths.erase(start + name) != 0) group.lists.push_back({start + name, stride, optional});
    };
    if (inOneList) add("bbox", 4, false);
    for (const char* name : {"bbox/xmin", "bbox/ymin", "bbox/xmax", "bbox/ymax", "class/label", "class/text", "label"})
      add(name, 1, false);
    for (const char* name : {"area", "difficult", "group_of", "is_crowd", "occluded", "truncated", "view", "weight"})
      add(name, 1, true);
  }
}

/// The stride at which `other` keeps step with `leader` through enough changes of length to rule out chance.
std::optional<std::uint64_t> strideBeside(const SampledLengths::mapped_type& leader,
                                          const SampledLengths::mapped_type& other) {
  constexpr std::size_t kMinTelling = 8;
  std::map<std::uint64_t, std::size_t> strides;
  std::size_t both = 0;
  for (std::size_t i = 0; i < leader.size(); ++i) {
    if (!leader[i] || !other[i] || *leader[i] + *other[i] == 0) continue;
    // Most pairs have nothing to do with each other, which soon shows.
    constexpr std::size_t kGlance = 12;
    if (++both == kGlance && std::ranges::none_of(strides, [](const auto& each) { return each.second * 2 >= kGlance; }))
      return std::nullopt;
    if (*leader[i] > 0 && *other[i] > 0 && *other[i] % *leader[i] == 0) ++strides[*other[i] / *leader[i]];
  }
  const auto best = std::ranges::max_element(strides, {}, [](const auto& each) { return each.second; });
  if (best == strides.end() || best->second * 10 < both * 9) return std::nullopt;
  std::map<std::uint64_t, std::size_t> agreed;
  for (std::size_t i = 0; i < leader.size(); ++i) {
    if (leader[i] > 0 && other[i] == *leader[i] * best->first) ++agreed[*leader[i]];
  }
  const std::size_t usual = std::ranges::max_element(agreed, {}, [](const auto& each) { return each.second; })->second;
  return best->second - usual >= kMinTelling ? std::optional(best->first) : std::nullopt;
}

void addObservedGroups(const SampledLengths& lengths, std::vector<ParallelGroup>& groups) {
  std::vector<std::pair<std::uint64_t, std::string_view>> varying;
  for (const auto& [key, each] : lengths) {
    std::set<std::uint64_t> distinct;
    for (const auto& length : each) distinct.insert(length.value_or(0));
    distinct.erase(0);
    const std::uint64_t sum = std::accumulate(each.begin(), each.end(), std::uint64_t{0},
                                              [](auto total, auto length) { return total + length.value_or(0); });
    if (distinct.size() > 1) varying.emplace_back(sum, key);
  }
  std::ranges::sort(varying);
  std::vector<ParallelGroup> observed;
  for (const auto& [sum, key] : varying) {
    const auto joins = [&, &own = key](ParallelGroup& group) {
      const auto stride = strideBeside(lengths.at(group.lists[0].key), lengths.at(own));
      if (stride) group.lists.push_back({std::string(own), *stride});
      return stride.has_value();
    };
    if (std::ranges::none_of(observed, joins)) observed.push_back({{{std::string(key)}}});
  }
  std::ranges::copy_if(observed, std::back_inserter(groups),
                       [](const ParallelGroup& group) { return group.lists.size() > 1; });
}

class UnevenLists final : public RecordRule {
 public:
  explicit UnevenLists(std::span<const Example> samples) {
    SampledLengths lengths = sampledLengths(samples);
    addConventionalGroups(lengths, groups_);
    addObservedGroups(lengths, groups_);
    for (ParallelGroup& group : groups_) {
      for (ParallelList& list : group.lists) list.number = keys_.add(list.key);
    }
  }

 private:
  static constexpr std::string_view kUneven = "uneven";
  static constexpr std::string_view kUnevenByConvention = "uneven by convention";

  struct Measured {
    const ParallelList* list;
    std::uint64_t length;

    [[nodiscard]] bool agreesWith(const Measured& other) const {
      return length * other.list->stride == other.length * list->stride;
    }
  };

  [[nodiscard]] std::string learned() const override {
    std::string text;
    for (const ParallelGroup& group : groups_) {
      for (const ParallelList& list : group.lists)
        text += fmt::format("{} {} {}, ", filterKey(list.key), list.stride, list.optional);
      text += '\n';
    }
    return text;
  }

  [[nodiscard]] std::vector<std::string> learnedKeys() const override { return keys_.keys(); }
  [[nodiscard]] bool watchesAll() const override { return !groups_.empty(); }

  void inspect(const ScannedRecord& scanned, FlagCounter& flags) const override {
    thread_local std::vector<Measured> measured;
    thread_local std::vector<std::optional<std::uint64_t>> lengths;
    lengths.assign(keys_.size(), std::nullopt);
    const auto note = [&](Bytes key, std::uint64_t length) {
      if (const std::uint32_t number = keys_.find(key); number != KeyTable::kNoKey) lengths[number] = length;
    };
    for (const FeatureList& list : scanned.example->featureLists()) note(list.key, list.steps.size());
    for (const Feature& feature : scanned.example->features()) note(feature.key, feature.count);
    for (const ParallelGroup& group : groups_) {
      measured.clear();
      for (const ParallelList& list : group.lists) {
        const auto length = lengths[list.number];
        if (length && (*length > 0 || !list.optional)) measured.push_back({&list, *length});
      }
      const auto agreeing = [](const Measured& one) {
        return std::ranges::count_if(measured, [&](const Measured& other) { return one.agreesWith(other); });
      };
      if (measured.empty() || agreeing(measured[0]) == std::ssize(measured)) continue;
      const Measured standard = std::ranges::max(measured, {}, agreeing);
      for (const Measured& each : measured) {
        if (each.agreesWith(standard)) continue;
        flags.raise(group.byConvention ? kUnevenByConvention : kUneven, each.list->key, scanned.id, [&] {
          return fmt::format("its length is {}, where that of {} is {}", grouped(each.length),
                             quoteName(standard.list->key), grouped(standard.length));
        });
      }
    }
  }

  void report(const Evidence& evidence, Findings& findings) const override {
    for (const std::string_view fault : {kUnevenByConvention, kUneven}) {
      for (const auto& [key, odd] : evidence.flags.of(fault)) {
        const FeatureProfile* feature = evidence.profile.find(key);
        // A list that is never filled is simply not in use.
        if (feature == nullptr || feature->recordLengths().most == 0) continue;
        if (fault == kUneven && !evidence.standsOut(odd.tally, evidence.profile.examples * 2)) continue;
        findings.push_back(
            about(key, odd,
                  {.rule = Rule::UnevenLists,
                   .severity = Severity::Warning,
                   .message = fmt::format("{} does not keep step with the lists beside it in {}. {}", quoteName(key),
                                          evidence.share(odd.tally), firstFlaggedText(odd)),
                   .effect = "They parse; pairing the lists then fails on their shapes, or pairs the wrong items.",
                   .fix = "Append to all of these lists together, once for each item."}));
      }
    }
  }

  std::vector<ParallelGroup> groups_;
  KeyTable keys_;
};

}  // namespace

RecordRulePtr makeUnevenLists(const RuleContext& context) {
  return std::make_shared<UnevenLists>(context.samples);
}

}  // namespace rs
