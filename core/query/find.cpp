#include "core/query/find.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/dataset/rows.h"
#include "core/query/filter_tree.h"

namespace rs {
namespace {

struct KeySurvey {
  std::vector<std::string> keys;
  bool hasWanted = false;
};

/// Ends early if it meets `wanted`.
KeySurvey surveyKeys(const Dataset& dataset, Bytes wanted, const std::stop_token& stop) {
  constexpr std::size_t kMostSuggestedFrom = 10'000;
  std::stop_source enough;
  const std::stop_callback passOn(stop, [&] { enough.request_stop(); });
  KeyTable all;
  bool found = false;
  const auto work = [&](Piece& piece) -> Delivery {
    KeyTable keys;
    Example example;
    const auto note = [&](Bytes key) {
      if (keys.size() < kMostSuggestedFrom || key == wanted) keys.add(key);
    };
    piece.forEach([&](const Record& record) {
      example.parse(record.damage == nullptr ? record.payload : Bytes());
      for (const Feature& feature : example.features()) note(feature.key);
      for (const FeatureList& list : example.featureLists()) note(list.key);
    });
    return [&, keys = std::move(keys)] {
      for (const std::string& key : keys.keys()) {
        if (all.size() < kMostSuggestedFrom) all.add(key);
      }
      found = keys.find(wanted) != KeyTable::kNoKey;
      if (found) enough.request_stop();
    };
  };
  const Status read = scan(dataset, dataset.allRecords(), work, {enough.get_token()});
  return {all.keys(), found || !read || stop.stop_requested()};
}

std::string unknownKeyMessage(Bytes key, std::vector<std::string> keys) {
  constexpr std::size_t kListedKeys = 8;
  const std::string start = "no record has the key " + ticked(key);
  if (const auto near = nearestName(key, keys)) return fmt::format("{}; did you mean {}?", start, ticked(*near));
  if (keys.empty()) return start + ", or any other";
  std::ranges::sort(keys);
  const bool more = keys.size() > kListedKeys;
  keys.resize(std::min(keys.size(), kListedKeys));
  for (std::string& each : keys) each = ticked(each);
  return fmt::format("{}; there are {}{}", start, fmt::join(keys, ", "), more ? " and more" : "");
}

std::optional<FilterError> slipIn(const Dataset& dataset, const Filter& filter, std::span<KeySighting> seen,
                                  bool sawAll, const std::stop_token& stop) {
  std::optional<FilterError> slip;
  const auto requireKey = [&](std::size_t key, const FilterNode& test) {
    if (slip || seen[key].present) return;
    if (KeySurvey survey = surveyKeys(dataset, filter.keys()[key], stop); !survey.hasWanted)
      slip = {unknownKeyMessage(filter.keys()[key], std::move(survey.keys)), test.begin, test.end};
    seen[key].present = !slip;
  };
  filter.root().forEachTest([&](const FilterNode& test) {
    requireKey(test.key, test);
    for (const Condition& condition : test.conditions) {
      if (condition.lengthOf) requireKey(*condition.lengthOf, test);
      const KeySighting& held = seen[test.key];
      if (slip || !sawAll || test.measure != Measure::Value || held.numbers == held.strings) continue;
      if (held.strings != condition.strings.empty()) continue;
      slip = {
          ticked(filter.keys()[test.key]) + (held.strings ? " holds strings; compare it with a string in quotes"
                                                          : " holds numbers; compare it with a number, with no quotes"),
          test.begin, test.end};
    }
  });
  return slip;
}

RecordSet without(const RecordSet& records, const RecordSet& unwanted) {
  RecordSet rest;
  std::uint64_t from = 0;
  const auto keepUpTo = [&](std::uint64_t end) {
    for (const RecordSet part = records.within({from, end}); const Range& range : part.ranges()) rest.add(range);
  };
  for (const Range& range : unwanted.ranges()) {
    keepUpTo(range.begin);
    from = range.end;
  }
  keepUpTo(UINT64_MAX);
  return rest;
}

}  // namespace

FilterResult<void> Finder::search(const Dataset& dataset, const RecordSet& among, const FindOptions& options) {
  const auto work = [&](Piece& piece) -> Delivery {
    Matcher matcher({&filter_, 1}, options.readings);
    RecordSet matches;
    piece.forEach([&](const Record& record) {
      if (record.damage != nullptr) return;
      matcher.moveTo(record.payload);
      if (matcher.matches()) matches.add(record.number);
    });
    std::vector<KeySighting> sightings;
    for (const std::string& key : filter_.keys()) sightings.push_back(matcher.sightingOf(key));
    return [this, &piece, matches = std::move(matches), sightings = std::move(sightings)] {
      for (const Range& range : matches.ranges()) matches_.add(range);
      for (const Range& range : piece.records().ranges()) searched_.add(range);
      for (std::size_t key = 0; key < seen_.size(); ++key) {
        seen_[key].present |= sightings[key].present;
        seen_[key].numbers |= sightings[key].numbers;
        seen_[key].strings |= sightings[key].strings;
      }
    };
  };
  return scan(dataset, without(among, searched_), work, options.scan).map_error([](const Error& error) {
    return FilterError{error.message};
  });
}

FilterResult<void> Finder::checkKeys(const Dataset& dataset, const std::stop_token& stop) {
  if (stop.stop_requested() || dataset.recordCount() == 0) return {};
  const bool sawAll = searched_.size() == dataset.recordCount();
  if (auto slip = slipIn(dataset, filter_, seen_, sawAll, stop)) return tl::unexpected(std::move(*slip));
  return {};
}

void Finder::renumber(const Dataset& before, const Dataset& after) {
  matches_ = renumbered(before, after, matches_);
  searched_ = renumbered(before, after, searched_);
}

FilterResult<RecordSet> findRecords(const Dataset& dataset, const Filter& filter, const RecordSet& among,
                                    const FindOptions& options) {
  Finder finder(filter);
  return finder.search(dataset, among, options)
      .and_then([&] { return finder.checkKeys(dataset, options.scan.stop); })
      .map([&] { return std::move(finder).matches(); });
}

Status searchTogether(const Dataset& dataset, std::span<Search> searches, const RecordSet& among, std::uint64_t listed,
                      const Readings& readings, const ScanOptions& options) {
  if (searches.empty()) return {};
  std::vector<Filter> filters;
  for (const Search& search : searches) filters.push_back(search.filter);
  std::vector<std::uint64_t> counts(searches.size());
  std::vector<std::atomic<bool>> ended(searches.size());
  std::size_t open = searches.size();
  std::stop_source enough;
  const std::stop_callback passOn(options.stop, [&] { enough.request_stop(); });

  const auto merge = [&](std::size_t number, const RecordSet& matches) {
    Search& search = searches[number];
    counts[number] += matches.size();
    for (const Range& range : matches.ranges()) {
      if (search.records.ranges().size() <= listed) search.records.add(range);
    }
    if (!search.count || (counts[number] < *search.count && search.records.ranges().size() <= listed)) return;
    ended[number] = true;
    if (--open == 0) enough.request_stop();
  };
  const auto work = [&](Piece& piece) -> Delivery {
    Matcher matcher(filters, readings);
    std::vector<std::pair<std::size_t, RecordSet>> found;
    for (std::size_t number = 0; number < filters.size(); ++number) {
      if (!ended[number]) found.emplace_back(number, RecordSet());
    }
    piece.forEach([&](const Record& record) {
      if (record.damage != nullptr) return;
      matcher.moveTo(record.payload);
      for (auto& [number, matches] : found) {
        if (matcher.matches(number)) matches.add(record.number);
      }
    });
    return [&, found = std::move(found)] {
      for (const auto& [number, matches] : found) {
        if (!ended[number]) merge(number, matches);
      }
    };
  };
  const Status read = scan(dataset, among, work, {enough.get_token(), options.onProgress, options.threads});
  for (std::size_t number = 0; number < searches.size() && !options.stop.stop_requested(); ++number) {
    if (!searches[number].count) searches[number].count = counts[number];
  }
  return read;
}

}  // namespace rs
