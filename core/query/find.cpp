#include "core/query/find.h"

#include <algorithm>

#include "core/base/log.h"
#include "core/base/text.h"
#include "core/dataset/rows.h"

namespace rs {

ExpressionResult<void> Finder::search(const Dataset& dataset, const RecordSet& among, const QueryOptions& options) {
  if (auto known = checkColumns(filter_, options.columns); !known) return known;
  const auto work = [&](Piece& piece) -> Delivery {
    std::uint64_t failures = 0;
    Interpreter interpreter({static_cast<const Expression*>(&filter_), 1}, dataset, options.readings, options.columns);
    RecordSet matches;
    piece.forEach([&](const Record& record) {
      if (record.damage != nullptr) return;
      interpreter.moveTo(record);
      if (interpreter.matches()) matches.add(record.number);
      failures += interpreter.failed() ? 1 : 0;
    });
    std::vector<KeyUsage> usages;
    for (std::size_t key = 0; key < filter_.keys().size(); ++key) usages.push_back(interpreter.usageOf(key));
    return [this, &piece, failures, matches = std::move(matches), usages = std::move(usages)] {
      for (const Range& range : matches.ranges()) matches_.add(range);
      for (const Range& range : piece.records().ranges()) searched_.add(range);
      for (std::size_t key = 0; key < seen_.size(); ++key) seen_[key].merge(usages[key]);
      failures_ += failures;
    };
  };
  return scan(dataset, among.without(searched_), work, options.scan).map_error([](const Error& error) {
    return ExpressionError{error.message};
  });
}

ExpressionResult<void> Finder::checkKeys(const Dataset& dataset, const QueryOptions& options) {
  // The search skips a test once the verdict is known, so it may not have looked inside every key.
  const bool sawAll = searched_.size() == dataset.recordCount() && std::ranges::none_of(seen_, &KeyUsage::strings);
  return checkExpression(dataset, filter_, options, seen_, sawAll);
}

void Finder::renumber(const Dataset& before, const Dataset& after) {
  matches_ = renumbered(before, after, matches_);
  searched_ = renumbered(before, after, searched_);
}

ExpressionResult<RecordSet> findRecords(const Dataset& dataset, const Filter& filter, const RecordSet& among,
                                        const QueryOptions& options) {
  Finder finder(filter);
  return finder.search(dataset, among, options).and_then([&] { return finder.checkKeys(dataset, options); }).map([&] {
    return std::move(finder).matches();
  });
}

Status searchTogether(const Dataset& dataset, std::span<Search> searches, const RecordSet& among, std::uint64_t listed,
                      const Readings& readings, const ScanOptions& options) {
  if (searches.empty()) return {};
  logVerbose("searching for the matches of {}", counted(searches.size(), "filter"));
  std::vector<Expression> filters;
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
    Interpreter interpreter(filters, dataset, readings, recordColumns());
    std::vector<Found> found;
    for (std::size_t number = 0; number < filters.size(); ++number) {
      if (!ended[number]) found.push_back({number});
    }
    piece.forEach([&](const Record& record) {
      if (record.damage != nullptr) return;
      interpreter.moveTo(record);
      for (auto& [number, matches, places] : found) {
        if (!interpreter.matches(number)) continue;
        matches.add(record.number);
        if (!places.full()) places.add(record.number, interpreter.placeOfMatch(number));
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
