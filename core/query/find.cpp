#include "core/query/find.h"

#include <algorithm>

#include "core/base/log.h"
#include "core/base/text.h"
#include "core/dataset/rows.h"
#include "core/query/filter_tree.h"
#include "core/query/unknown_names.h"

namespace rs {
namespace {

FilterError placedAt(FilterError error, std::size_t begin, std::size_t end) {
  error.begin = begin;
  error.end = end;
  return error;
}

std::optional<FilterError> typeSlipIn(const FilterNode& test, const std::string& name, bool holdsStrings) {
  const auto differs = [&](const Condition& condition) { return holdsStrings == condition.strings.empty(); };
  if (test.measure != Measure::Value || std::ranges::none_of(test.conditions, differs)) return std::nullopt;
  return FilterError{quoteName(name) + (holdsStrings ? " holds strings; compare it with a string in quotes"
                                                     : " holds numbers; compare it with a number, with no quotes"),
                     test.begin, test.end};
}

std::optional<FilterError> columnSlipIn(const Filter& filter, const ComputedColumns& columns) {
  std::optional<FilterError> slip;
  filter.root().forEachTest([&](const FilterNode& test) {
    if (slip || !test.computed) return;
    const std::string& name = filter.columns()[test.key];
    const auto unknown = unknownColumn(columns, name);
    slip = unknown ? placedAt(*unknown, test.begin, test.end)
                   : typeSlipIn(test, "@" + name, findColumn(columns, name)->holdsText);
  });
  return slip;
}

std::optional<FilterError> keySlipIn(const Dataset& dataset, const Filter& filter, std::span<KeyUsage> seen,
                                     bool sawAll, const std::stop_token& stop) {
  std::optional<FilterError> slip;
  const auto requireKey = [&](std::size_t key, std::size_t begin, std::size_t end) {
    if (slip || seen[key].present) return;
    if (const auto unknown = unknownKey(dataset, filter.keys()[key], stop)) slip = placedAt(*unknown, begin, end);
    seen[key].present = !slip;
  };
  filter.root().forEachTest([&](const FilterNode& test) {
    if (test.computed) return;
    requireKey(test.key, test.begin, test.end);
    for (const Condition& condition : test.conditions) {
      if (condition.lengthOf) requireKey(*condition.lengthOf, condition.begin, condition.end);
    }
    const KeyUsage& held = seen[test.key];
    if (!slip && sawAll && held.numbers != held.strings) slip = typeSlipIn(test, filter.keys()[test.key], held.strings);
  });
  return slip;
}

}  // namespace

FilterResult<void> Finder::search(const Dataset& dataset, const RecordSet& among, const FindOptions& options) {
  if (auto slip = columnSlipIn(filter_, options.columns)) return tl::unexpected(std::move(*slip));
  const auto work = [&](Piece& piece) -> Delivery {
    Matcher matcher({&filter_, 1}, dataset, options.readings, options.columns);
    RecordSet matches;
    piece.forEach([&](const Record& record) {
      if (record.damage != nullptr) return;
      matcher.moveTo(record);
      if (matcher.matches()) matches.add(record.number);
    });
    std::vector<KeyUsage> usages;
    for (std::size_t key = 0; key < filter_.keys().size(); ++key) usages.push_back(matcher.usageOf(key));
    return [this, &piece, matches = std::move(matches), usages = std::move(usages)] {
      for (const Range& range : matches.ranges()) matches_.add(range);
      for (const Range& range : piece.records().ranges()) searched_.add(range);
      for (std::size_t key = 0; key < seen_.size(); ++key) {
        seen_[key].present |= usages[key].present;
        seen_[key].numbers |= usages[key].numbers;
        seen_[key].strings |= usages[key].strings;
      }
    };
  };
  return scan(dataset, among.without(searched_), work, options.scan).map_error([](const Error& error) {
    return FilterError{error.message};
  });
}

FilterResult<void> Finder::checkKeys(const Dataset& dataset, const std::stop_token& stop) {
  if (stop.stop_requested() || dataset.recordCount() == 0) return {};
  const bool sawAll = searched_.size() == dataset.recordCount();
  if (auto slip = keySlipIn(dataset, filter_, seen_, sawAll, stop)) return tl::unexpected(std::move(*slip));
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
  logVerbose("searching for the matches of {}", counted(searches.size(), "filter"));
  std::vector<Filter> filters;
  for (const Search& search : searches) filters.push_back(search.filter);
  std::vector<std::uint64_t> counts(searches.size());
  std::vector<std::atomic<bool>> ended(searches.size());
  std::size_t open = searches.size();
  std::stop_source enough;
  const std::stop_callback passOn(options.stop, [&] { enough.request_stop(); });

  struct Found {
    std::size_t number;
    RecordSet matches;
    ValuePlaces places;
  };
  const auto merge = [&](const Found& found) {
    const auto& [number, matches, places] = found;
    Search& search = searches[number];
    search.places.merge(places);
    counts[number] += matches.size();
    for (const Range& range : matches.ranges()) {
      if (search.records.ranges().size() <= listed) search.records.add(range);
    }
    if (!search.count || (counts[number] < *search.count && search.records.ranges().size() <= listed)) return;
    ended[number] = true;
    if (--open == 0) enough.request_stop();
  };
  const auto work = [&](Piece& piece) -> Delivery {
    Matcher matcher(filters, dataset, readings, recordColumns());
    std::vector<Found> found;
    for (std::size_t number = 0; number < filters.size(); ++number) {
      if (!ended[number]) found.push_back({number});
    }
    piece.forEach([&](const Record& record) {
      if (record.damage != nullptr) return;
      matcher.moveTo(record);
      for (auto& [number, matches, places] : found) {
        if (!matcher.matches(number)) continue;
        matches.add(record.number);
        if (!places.full()) places.add(record.number, matcher.placeOfMatch(number));
      }
    });
    return [&, found = std::move(found)] {
      for (const Found& each : found) {
        if (!ended[each.number]) merge(each);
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
