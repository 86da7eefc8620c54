#include "core/checks/parallel_lists.h"

#include <numeric>

#include <absl/container/flat_hash_set.h>

namespace rs {
namespace {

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

/// "image/object/", "objects/"; for the edges of other boxes, what comes before their names; or else nothing.
std::optional<Bytes> objectPrefixOf(Bytes key) {
  for (const Bytes word : {"object/", "objects/"}) {
    if (const std::size_t at = key.find(word); at != Bytes::npos) return key.substr(0, at + word.size());
  }
  const std::size_t slash = key.rfind('/');
  return slash != Bytes::npos && (key.ends_with("min") || key.ends_with("max"))
             ? std::optional(key.substr(0, slash + 1))
             : std::nullopt;
}

/// The number of values that `other` has for each item of `leader`, in nearly all samples that have both.
std::optional<std::uint64_t> usualStride(const SampledLengths::mapped_type& leader, std::uint64_t leaderStride,
                                         const SampledLengths::mapped_type& other) {
  std::map<std::uint64_t, std::size_t> strides;
  std::size_t both = 0;
  for (std::size_t i = 0; i < leader.size(); ++i) {
    const std::uint64_t items = leader[i].value_or(0) / leaderStride;
    const std::uint64_t length = other[i].value_or(0);
    both += items > 0 && length > 0 ? 1 : 0;
    if (items > 0 && length > 0 && length % items == 0) ++strides[length / items];
  }
  const auto best = std::ranges::max_element(strides, {}, [](const auto& each) { return each.second; });
  return best != strides.end() && best->second * 10 >= both * 9 ? std::optional(best->first) : std::nullopt;
}

}  // namespace

std::vector<ParallelGroup> parallelGroupsIn(std::span<const Example> samples) {
  std::vector<ParallelGroup> groups;
  SampledLengths lengths = sampledLengths(samples);
  addConventionalGroups(lengths, groups);
  addObservedGroups(lengths, groups);
  return groups;
}

std::vector<ParallelList> objectListsBeside(Bytes key, std::span<const Example> samples) {
  std::vector<ParallelList> lists{{std::string(key)}};
  for (const ParallelGroup& group : parallelGroupsIn(samples)) {
    if (std::ranges::count(group.lists, key, &ParallelList::key) > 0) lists = group.lists;
  }
  const SampledLengths lengths = sampledLengths(samples);
  const auto leader = lengths.find(key);
  const std::uint64_t leaderStride = std::ranges::find(lists, key, &ParallelList::key)->stride;
  const auto prefix = objectPrefixOf(key);
  for (const auto& [other, each] : lengths) {
    if (leader == lengths.end() || !prefix || !other.starts_with(*prefix) ||
        std::ranges::count(lists, other, &ParallelList::key) > 0)
      continue;
    if (const auto stride = usualStride(leader->second, leaderStride, each))
      lists.push_back({std::string(other), *stride, true});
  }
  return lists;
}

}  // namespace rs
