#include "core/query/groups.h"

#include <bit>
#include <cmath>

#include <absl/container/flat_hash_set.h>

#include "core/base/text.h"
#include "core/query/expression_tree.h"

namespace rs {
namespace {

void appendSortable(std::string& out, const Scalar& value) {
  if (const auto number = numberOf(value); number && std::isnan(*number)) {
    out += 'b';
  } else if (number) {
    // Adding zero makes -0 and 0 one key.
    const double nearest = static_cast<double>(*number) + 0.0;
    const auto bits = std::bit_cast<std::uint64_t>(nearest);
    const auto rest = static_cast<std::uint16_t>(
        0x8000 + (std::abs(nearest) < 0x1p53 || std::isinf(nearest) ? 0 : static_cast<int>(*number - nearest)));
    std::array<char, 11> sortable{'a'};
    const std::uint64_t ordered = __builtin_bswap64(nearest < 0 ? ~bits : bits | std::uint64_t{1} << 63);
    std::memcpy(&sortable[1], &ordered, sizeof ordered);
    sortable[9] = static_cast<char>(rest >> 8);
    sortable[10] = static_cast<char>(rest);
    out.append(sortable.data(), sortable.size());
  } else if (const auto* text = std::get_if<Bytes>(&value)) {
    out += 'c';
    for (const char byte : *text) byte == 0 ? out.append("\0\1", 2) : out += byte;
    out.append(2, '\0');
  } else {
    out += 'd';
  }
}

const Scalar& valueAtPlace(const Values& values, std::size_t place) {
  return values[values.size() == 1 ? 0 : place];
}

bool negates(const ExpressionNode& node) {
  return node.kind == ExpressionNode::Kind::Not || std::ranges::any_of(node.parts, negates);
}

std::string testFor(const Expression& by, const Scalar& value) {
  const std::string& text = by.text();
  if (!hasValue(value) && by.isKey()) return fmt::format("(missing({0}) or type({0}) == \"none\")", text);
  if (!hasValue(value))
    return fmt::format(fmt::runtime(by.root().namesKey() && !by.root().computed ? "missing(({}))" : "missing({})"),
                       text);
  if (by.isTest() && value == Scalar(true) && !negates(by.root())) return '(' + text + ')';
  if (by.isTest()) return fmt::format("{1}({0}) and not missing(({0}))", text, value == Scalar(true) ? "" : "not ");
  if (std::isnan(numberOf(value).value_or(0))) return fmt::format("{0} != {0}", text);
  return text + " == " + literalText(value);
}

/// The least of 1, 2 and 5 times a power of ten that is no less.
double roundWidth(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

}  // namespace

std::vector<std::string> Groups::caveats() const {
  const char* const noun = ofValues ? "value" : "record";
  std::vector<std::string> texts;
  if (pastLimit > 0) {
    texts.push_back(
        fmt::format("There are more than {0} groups. These are the {0} with the lowest keys, and leave out {1}; "
                    "bin the numbers, or filter first.",
                    grouped(Grouping::kMaxGroups), counted(pastLimit, noun)));
  }
  if (tooLong > 0)
    texts.push_back(fmt::format("Left out {} with a key of over {}.", counted(tooLong, noun),
                                counted(Grouping::kMaxKeyBytes, "byte")));
  if (empty > 0) texts.push_back(fmt::format("Left out {} with an empty list to group by.", counted(empty, "record")));
  if (failures > 0) texts.push_back(noValueText(failures, "an expression") + '.');
  if (damaged > 0) texts.push_back(fmt::format("Left out {}.", counted(damaged, "damaged record")));
  return texts;
}

std::string Groups::filterOf(const Group& group) const {
  std::vector<std::string> ofRecord;
  std::vector<std::string> ofValue;
  for (std::size_t key = 0; key < group.key.size(); ++key)
    (grouping.by[key].isTest() || !ofValues ? ofRecord : ofValue)
        .push_back(testFor(grouping.by[key], viewOf(group.key[key])));
  if (ofValue.size() > 1) ofValue = {fmt::format("any({})", fmt::join(ofValue, " and "))};
  ofRecord.insert(ofRecord.end(), ofValue.begin(), ofValue.end());
  return fmt::format("{}", fmt::join(ofRecord, " and "));
}

std::optional<double> Groups::binWidthOf(std::size_t key) const {
  const ExpressionNode& root = grouping.by[key].root();
  if (root.kind != ExpressionNode::Kind::Call || root.function != Function::Bin) return std::nullopt;
  return numberOf(root.parts[1].constant);
}

std::string Groups::titleOf(const Group& group, std::size_t key) const {
  const Scalar value = viewOf(group.key[key]);
  if (!hasValue(value)) return "no value";
  if (const auto* text = std::get_if<Bytes>(&value)) return text->empty() ? "\"\"" : printable(*text, 200);
  const auto width = binWidthOf(key);
  const auto start = static_cast<double>(numberOf(value).value_or(0));
  return width && std::isfinite(start)
             ? fmt::format("{:.15g} to {:.15g}", start, std::abs(start + *width) < *width / 2 ? 0 : start + *width)
             : exactText(value);
}

GroupCounter::GroupCounter(const Dataset& dataset, const Grouping& grouping, const QueryOptions& options)
    : dataset_(dataset),
      grouping_(grouping),
      options_(options),
      expressions_([&] {
        std::vector<Expression> all = grouping.by;
        all.insert(all.end(), grouping.of.begin(), grouping.of.end());
        return all;
      }()),
      interpreter_(expressions_, dataset, options.readings, options.columns),
      values_(expressions_.size()) {}

std::unique_ptr<Accumulator> GroupCounter::fork() const {
  return std::make_unique<GroupCounter>(dataset_, grouping_, options_);
}

Group* GroupCounter::groupAt(std::size_t place) {
  const auto keys = std::span(values_).first(grouping_.by.size());
  encoded_.clear();
  for (const Values& values : keys) {
    const Scalar& value = valueAtPlace(values, place);
    if (const auto* text = std::get_if<Bytes>(&value); text != nullptr && text->size() > Grouping::kMaxKeyBytes) {
      ++totals_.tooLong;
      return nullptr;
    }
    appendSortable(encoded_, value);
  }
  if (const auto known = groups_.find(encoded_); known != groups_.end()) return &known->second;
  if (groups_.size() == 2 * Grouping::kMaxGroups) keepLowest(Grouping::kMaxGroups);
  if (cutoff_ && encoded_ >= *cutoff_) {
    ++totals_.pastLimit;
    return nullptr;
  }
  Group& group = groups_[encoded_];
  group.of.resize(grouping_.of.size());
  for (const Values& values : keys) group.key.push_back(ownedCopy(valueAtPlace(values, place)));
  return &group;
}

void GroupCounter::add(const SoundRecord& record) {
  interpreter_.moveTo({.number = dataset_.numberOf(record.id), .shard = record.id.file(), .payload = record.payload});
  const std::size_t keys = grouping_.by.size();
  bool failed = false;
  bool unpaired = false;
  std::size_t length = 1;
  for (std::size_t place = 0; place < values_.size(); ++place) {
    Values& values = values_[place] = interpreter_.valuesOf(place);
    failed = failed || interpreter_.failed();
    if (values.size() == 1) continue;
    if (length != 1 && values.size() != length) {
      failed = true;
      unpaired = unpaired || place < keys;
      values = {Scalar()};
    } else if (place < keys) {
      length = values.size();
    }
  }
  ++totals_.records;
  totals_.failures += failed ? 1 : 0;
  totals_.empty += length == 0 ? 1 : 0;
  totals_.ofValues = totals_.ofValues || length > 1;
  absl::flat_hash_set<std::string> reached;
  for (std::size_t place = 0; place < length && !unpaired; ++place) {
    Group* const group = groupAt(place);
    if (group == nullptr || (length > 1 && grouping_.oncePerRecord && !reached.insert(encoded_).second)) continue;
    ++group->count;
    for (std::size_t of = 0; of < group->of.size(); ++of) {
      const Values& values = values_[keys + of];
      for (const Scalar& value : length == 1 ? std::span(values) : std::span(&valueAtPlace(values, place), 1))
        group->of[of].add(value, grouping_.quantiles);
    }
  }
}

void GroupCounter::keepLowest(std::size_t count) {
  if (groups_.size() > count) {
    std::vector<std::string_view> keys;
    keys.reserve(groups_.size());
    for (const auto& [key, group] : groups_) keys.push_back(key);
    std::ranges::nth_element(keys, keys.begin() + static_cast<std::ptrdiff_t>(count));
    if (!cutoff_ || keys[count] < *cutoff_) cutoff_ = keys[count];
  }
  absl::erase_if(groups_, [this](const auto& each) {
    const bool isPast = cutoff_ && each.first >= *cutoff_;
    totals_.pastLimit += isPast ? each.second.count : 0;
    return isPast;
  });
}

bool GroupCounter::accepts(const Accumulator& other) const {
  return &static_cast<const GroupCounter&>(other).grouping_ == &grouping_;
}

void GroupCounter::merge(Accumulator& other) {
  auto& more = static_cast<GroupCounter&>(other);
  for (auto& [key, group] : more.groups_) {
    if (cutoff_ && key >= *cutoff_) {
      totals_.pastLimit += group.count;
    } else if (const auto known = groups_.find(key); known == groups_.end()) {
      groups_.emplace(key, std::move(group));
    } else {
      known->second.count += group.count;
      for (std::size_t of = 0; of < group.of.size(); ++of) known->second.of[of].merge(group.of[of]);
    }
  }
  for (const auto total :
       {&Groups::records, &Groups::pastLimit, &Groups::tooLong, &Groups::empty, &Groups::failures, &Groups::damaged})
    totals_.*total += more.totals_.*total;
  totals_.ofValues = totals_.ofValues || more.totals_.ofValues;
  if (more.cutoff_ && (!cutoff_ || *more.cutoff_ < *cutoff_)) cutoff_ = more.cutoff_;
  if (cutoff_ || groups_.size() > Grouping::kMaxGroups) keepLowest(Grouping::kMaxGroups);
}

Groups GroupCounter::finish() {
  keepLowest(Grouping::kMaxGroups);
  Groups all = totals_;
  all.grouping = grouping_;
  for (auto& [key, group] : std::map<std::string, Group>(groups_.begin(), groups_.end()))
    all.groups.push_back(std::move(group));
  return all;
}

Result<Groups> groupRecords(const Dataset& dataset, const RecordSet& records, const Grouping& grouping,
                            const QueryOptions& options) {
  GroupCounter counter(dataset, grouping, options);
  if (const Status read = scan(dataset, records, counter, options.scan); !read) return fail(read);
  if (options.scan.stop.stop_requested()) return fail("stopped before every record was grouped");
  return counter.finish();
}

Result<Expression> binned(const Dataset& dataset, const RecordSet& records, const Expression& expression,
                          std::size_t bins, const QueryOptions& options) {
  const auto all = groupRecords(dataset, records, {.of = {expression}, .quantiles = true}, options);
  if (!all) return fail(all);
  if (all->groups.empty() || all->groups[0].of[0].count() == 0) return expression;
  const NumberTally& numbers = all->groups[0].of[0];
  const auto whole = static_cast<double>(numberOf(numbers.max()).value_or(0) - numberOf(numbers.min()).value_or(0));
  // A few far values would otherwise leave all the rest in one bin. Quantiles are too coarse for numbers that are
  // alike.
  const double most = numbers.quantile(0.99) - numbers.quantile(0.01);
  const double range = most > std::abs(numbers.quantile(0.5)) / 8 && most < whole / 2 ? most : whole;
  const double width = range > 0 && std::isfinite(range) ? roundWidth(range / static_cast<double>(bins)) : 0;
  if (width == 0 || (width <= 1 && wholeOf(numbers.min()))) return expression;
  return Expression::parse(fmt::format("bin({}, {:.12g})", expression.text(), width))
      .map_error([](const ExpressionError& error) { return Error{error.message}; });
}

}  // namespace rs
