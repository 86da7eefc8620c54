#include "core/query/sort.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <queue>

#include "core/base/text.h"
#include "core/query/expression_tokens.h"
#include "core/query/type_check.h"
#include "core/query/unknown_names.h"

namespace rs {
namespace {

struct SortItem {
  enum class Rank : std::uint8_t { Number, Text, NotANumber, NoValue, Absent };

  /// The nearest double's bits, or where the text starts in its run's.
  std::uint64_t word = 0;
  /// Counted from the first record of its run.
  std::uint32_t record = 0;
  /// What the double lacks of an int64, or the text's length.
  std::int16_t rest = 0;
  Rank rank = Rank::Absent;
};
static_assert(sizeof(SortItem) + sizeof(std::uint64_t) == SortOptions::kBytesPerRecord);

/// The records of one piece of the scan.
struct SortRun {
  std::uint64_t firstRecord = 0;
  std::vector<SortItem> items;
  std::string text;
  std::uint64_t failures = 0;

  [[nodiscard]] Bytes textOf(const SortItem& item) const { return Bytes(text).substr(item.word, item.rest); }

  /// With no value, the record is ranked by whether it is `present`.
  void add(std::uint64_t record, const Scalar& value, bool present) {
    using enum SortItem::Rank;
    SortItem item{.record = static_cast<std::uint32_t>(record - firstRecord), .rank = present ? NoValue : Absent};
    if (const auto whole = wholeOf(value)) {
      const auto nearest = static_cast<double>(*whole);
      item.word = std::bit_cast<std::uint64_t>(nearest);
      item.rest = static_cast<std::int16_t>(static_cast<long double>(*whole) - nearest);
      item.rank = Number;
    } else if (const auto real = numberOf(value)) {
      item.word = std::bit_cast<std::uint64_t>(static_cast<double>(*real));
      item.rank = std::isnan(*real) ? NotANumber : Number;
    } else if (const auto* bytes = std::get_if<Bytes>(&value)) {
      const Bytes compared = bytes->substr(0, SortOptions::kComparedBytes);
      const bool repeats = !items.empty() && items.back().rank == Text && textOf(items.back()) == compared;
      item.word = repeats ? items.back().word : text.size();
      item.rest = static_cast<std::int16_t>(compared.size());
      item.rank = Text;
      if (!repeats) text += compared;
    }
    items.push_back(item);
  }
};

struct SortOrder {
  bool descending = false;

  bool operator()(const SortRun& run, const SortItem& item, const SortRun& otherRun, const SortItem& other) const {
    if (item.rank != other.rank) return item.rank < other.rank;
    std::partial_ordering order = std::partial_ordering::equivalent;
    if (item.rank == SortItem::Rank::Number) {
      order = std::pair(std::bit_cast<double>(item.word), item.rest) <=>
              std::pair(std::bit_cast<double>(other.word), other.rest);
    } else if (item.rank == SortItem::Rank::Text) {
      order = run.textOf(item) <=> otherRun.textOf(other);
    }
    if (std::is_neq(order)) return std::is_lt(order) != descending;
    return run.firstRecord + item.record < otherRun.firstRecord + other.record;
  }
};

Scalar firstValueOf(std::span<const Feature> features) {
  const auto filled = std::ranges::find_if(features, &Feature::count);
  return filled == features.end() ? Scalar() : valueAt(*filled, 0);
}

/// Nothing if the record lacks the key.
std::optional<Scalar> sortValueOf(const Example& example, const SortKey& key) {
  const Feature* feature = example.find(key.column.name);
  const FeatureList* list = feature == nullptr ? example.findList(key.column.name) : nullptr;
  if (feature == nullptr && list == nullptr) return std::nullopt;
  const std::span<const Feature> features = list != nullptr ? list->steps : std::span(feature, 1);
  if (key.by == SortKey::By::Value) return firstValueOf(features);
  if (key.by == SortKey::By::Length)
    return static_cast<std::int64_t>(list != nullptr ? features.size() : feature->count);
  std::uint64_t size = 0;
  for (const Feature& each : features) size += storedSize(each);
  return static_cast<std::int64_t>(size);
}

SortRun sortedRunOf(const Dataset& dataset, Piece& piece, const SortKey& key, std::span<const Expression> computed,
                    const SortOptions& options) {
  SortRun run{.firstRecord = piece.records().ranges().front().begin};
  run.items.reserve(piece.records().size());
  Example example;
  Interpreter interpreter(computed, dataset, options.readings, options.columns);
  piece.forEach([&](const Record& record) {
    if (!computed.empty()) {
      interpreter.moveTo(record);
      const Values values = interpreter.valuesOf();
      run.failures += interpreter.failed() ? 1 : 0;
      return run.add(record.number, values.empty() ? Scalar() : values[0], values.empty());
    }
    example.parse(record.damage == nullptr ? record.payload : Bytes());
    const std::optional<Scalar> value = sortValueOf(example, key);
    run.add(record.number, value.value_or(Scalar()), value.has_value());
  });
  run.text.shrink_to_fit();
  std::ranges::sort(run.items, [&run, before = SortOrder{key.descending}](const auto& item, const auto& other) {
    return before(run, item, run, other);
  });
  return run;
}

std::vector<std::uint64_t> mergedRuns(const std::vector<SortRun>& runs, SortOrder before, std::uint64_t count,
                                      const std::stop_token& stop) {
  struct Head {
    const SortRun* run;
    const SortItem* item;
  };
  const auto later = [before](const Head& one, const Head& other) {
    return before(*other.run, *other.item, *one.run, *one.item);
  };
  std::priority_queue<Head, std::vector<Head>, decltype(later)> heads(later);
  for (const SortRun& run : runs) heads.push({&run, run.items.data()});
  std::vector<std::uint64_t> order;
  order.reserve(count);
  while (!heads.empty()) {
    if (stop.stop_requested()) return {};
    Head head = heads.top();
    heads.pop();
    const SortItem* const end = head.run->items.data() + head.run->items.size();
    // Equal values lie together, so one run often stays ahead for long.
    do {
      order.push_back(head.run->firstRecord + head.item->record);
    } while (++head.item != end && (heads.empty() || later(heads.top(), head)));
    if (head.item != end) heads.push(head);
  }
  return order;
}

}  // namespace

ExpressionResult<SortKey> SortKey::parse(std::string_view text) {
  return expressionTokens(text).and_then([&](const std::vector<ExpressionToken>& tokens) -> ExpressionResult<SortKey> {
    using enum ExpressionToken::Kind;
    const bool call = tokens.size() == 5 && tokens[1].is("(") && tokens[3].is(")") && tokens[2].kind != Column &&
                      (tokens[0].is("len") || tokens[0].is("size"));
    const ExpressionToken& name = tokens[call ? 2 : 0];
    if ((!call && tokens.size() != 2) || name.kind == Sign)
      return Expression::parse(text).map([&](const Expression&) { return SortKey{{std::string(text), true}}; });
    const By measure = tokens[0].is("len") ? By::Length : By::Size;
    return SortKey{{name.text, name.kind == Column}, call ? measure : By::Value};
  });
}

std::string SortKey::text() const {
  return by == By::Value ? column.text() : filterCall(by == By::Length ? "len" : "size", column.name);
}

Result<std::vector<std::uint64_t>> sortRecords(const Dataset& dataset, const SortKey& key, const RecordSet& records,
                                               const SortOptions& options) {
  const std::string& name = key.column.name;
  std::vector<Expression> computed;
  if (key.column.computed) {
    const std::string text = isColumnName(name) ? "@" + name : name;
    const auto expression = resolveExpression(dataset, text, {options.scan, options.readings, options.columns});
    if (!expression) return fail(expression);
    computed.push_back(*expression);
  }
  std::stop_source enough;
  const std::stop_callback passOn(options.scan.stop, [&] { enough.request_stop(); });
  std::uint64_t memory = records.size() * SortOptions::kBytesPerRecord;
  std::vector<SortRun> runs;
  const auto work = [&](Piece& piece) -> Delivery {
    return [&, run = sortedRunOf(dataset, piece, key, computed, options)]() mutable {
      memory += run.text.size();
      if (memory > options.memory) enough.request_stop();
      if (!run.items.empty()) runs.push_back(std::move(run));
    };
  };
  if (memory <= options.memory) {
    const Status read =
        scan(dataset, records, work, {enough.get_token(), options.scan.onProgress, options.scan.threads});
    if (!read) return fail(read);
  }
  if (memory > options.memory) {
    return fail("cannot sort {} by {} within the limit of {} MiB of memory; filter them first",
                counted(records.size(), "record"), printable(key.text()), grouped(options.memory >> 20));
  }
  std::uint64_t failures = 0;
  for (const SortRun& run : runs) failures += run.failures;
  if (failures > 0 && options.onFailures) options.onFailures(failures);
  const auto lacksKey = [](const SortRun& run) { return run.items.front().rank == SortItem::Rank::Absent; };
  if (computed.empty() && dataset.recordCount() > 0 && std::ranges::all_of(runs, lacksKey)) {
    if (const auto slip = unknownKey(dataset, name, options.scan.stop)) return fail("{}", slip->message);
  }
  return mergedRuns(runs, {key.descending}, records.size(), options.scan.stop);
}

}  // namespace rs
