#include "core/checks/user_code/function_run.h"

#include <re2/re2.h>

#include "core/base/text.h"
#include "core/dataset/peek.h"
#include "core/profile/describe.h"
#include "core/spec/spec.h"

namespace rs {
namespace {

/// Each failure is raised again on its own for its message, which takes a millisecond.
constexpr std::uint64_t kMaxFailuresInARow = 2000;
constexpr std::uint64_t kMaxFailures = 50'000;
constexpr std::size_t kMaxCauses = 50;

/// Errors of one cause differ in the numbers and values that they quote.
std::string causeOf(const RaisedError& error) {
  static const RE2 kQuoted(R"(\[[^\]]*\]|'[^']*'|"[^"]*"|(convert string|No such file|value): .*|\S*\d\S*)",
                           RE2::Latin1);
  std::string text = error.message;
  // A key is part of the cause, whatever digits it has.
  std::string key;
  RE2::PartialMatch(text, R"((?:Key|Feature|[Ff]eature list|Context feature):? (\S+))", &key);
  RE2::GlobalReplace(&text, kQuoted, "#");
  return fmt::format("{}\n{}\n{}\n{}", error.line, error.node, key, text);
}

class FunctionTally {
 public:
  explicit FunctionTally(const FunctionChoice& choice) : choice_(choice) {}

  void add(const BatchVerdict& verdict, std::span<const std::uint64_t> numbers) {
    const auto addTo = [&](RecordSet& records, const BatchVerdict::Places& places) {
      for (const std::size_t place : places) records.add(numbers[place]);
    };
    run_.records += numbers.size();
    run_.failed += verdict.failures.size();
    for (const auto& [place, error] : verdict.failures) {
      std::string cause = causeOf(error);
      if (causes_.size() >= kMaxCauses && !causes_.contains(cause)) cause.clear();
      causes_.try_emplace(cause, Cause{error}).first->second.records.add(numbers[place]);
    }
    addTo(unrepeated_, verdict.unrepeated);
    for (const auto& [output, places] : verdict.nans) addTo(nans_[output], places);
    for (const auto& [output, byShape] : verdict.shapes) {
      for (const auto& [shape, places] : byShape) addTo(shapes_[output][shape], places);
    }
  }

  [[nodiscard]] bool hasSeenEnough() const {
    return run_.failed >= (run_.failed == run_.records ? kMaxFailuresInARow : kMaxFailures);
  }

  /// `untried` records were left when it ended.
  FunctionRun finish(std::size_t batch, std::uint64_t untried) && {
    for (const auto& [cause, raised] : causes_) addRaised(raised, cause.empty());
    std::ranges::stable_sort(run_.findings, std::greater(), &Finding::count);
    const std::size_t raisedCauses = run_.findings.size();
    for (const auto& [output, byShape] : shapes_) addUnstackable(output, byShape, batch);
    const bool stacks = run_.findings.size() == raisedCauses;
    add({.rule = Rule::SpecMismatch,
         .severity = Severity::Error,
         .message = fmt::format("{} failed on {}, and then passed on them when they were run again.", choice_.title(),
                                share(unrepeated_)),
         .effect = "It depends on chance or on state, so it may fail on any run, and on other records too.",
         .fix = "Look for a random size, crop or index that does not fit every record."},
        unrepeated_);
    for (const auto& [output, records] : nans_) {
      add({.rule = Rule::NotFinite,
           .severity = Severity::Warning,
           .message =
               fmt::format("The output {} of {} has NaN in {}.", quoteName(output), choice_.title(), share(records)),
           .effect = "It makes any loss that it reaches NaN.",
           .fix = "Look for a NaN in these records, or a division by zero, a log or a root in the code."},
          records);
    }
    const std::uint64_t failed = run_.failed + unrepeated_.size();
    run_.summary = failed > 0
                       ? fmt::format("{} fails on {} of {}.", choice_.title(), grouped(failed),
                                     counted(run_.records, "undamaged record"))
                       : fmt::format("{} runs on {}{}.", choice_.title(), counted(run_.records, "undamaged record"),
                                     stacks ? "" : ", but its results do not batch");
    if (untried > 0) {
      run_.summary += fmt::format(" The other {} were not run.", grouped(untried));
      run_.findings.push_back({.rule = Rule::NotJudged,
                               .severity = Severity::Warning,
                               .message = fmt::format("{} was not run on the last {}, since so many before them fail.",
                                                      choice_.title(), counted(untried, "record")),
                               .fix = "Mend those causes, and run it again."});
    }
    return std::move(run_);
  }

 private:
  struct Cause {
    /// That of the first record.
    RaisedError error;
    RecordSet records;
  };

  [[nodiscard]] std::string share(const RecordSet& records) const {
    return fmt::format("{} of {}", grouped(records.size()), counted(run_.records, "record"));
  }

  void add(Finding finding, const RecordSet& records) {
    if (records.empty()) return;
    finding.count = records.size();
    finding.records = records;
    run_.findings.push_back(std::move(finding));
  }

  void addRaised(const Cause& cause, bool miscellaneous) {
    const std::string place = miscellaneous ? "" : cause.error.placeText(choice_.file);
    add({.rule = Rule::SpecMismatch,
         .severity = Severity::Error,
         .message =
             fmt::format("{} fails {}in {}{}. Record {}: {}", choice_.title(), miscellaneous ? "for other causes " : "",
                         share(cause.records), place.empty() ? "" : ", at " + place, cause.records.ranges()[0].begin,
                         printable(cause.error.message, 600)),
         .effect = "The input pipeline ends at the first of them.",
         .fix = cause.records.size() == run_.records
                    ? "Every record fails, so mend the code. `recordscope spec` writes a parser that fits the data."
                    : "Make the code handle these records, or mend them or leave them out."},
        cause.records);
  }

  void addUnstackable(const std::string& output, const std::map<Shape, RecordSet>& byShape, std::size_t batch) {
    const auto& [usual, usualRecords] =
        *std::ranges::max_element(byShape, {}, [](const auto& each) { return each.second.size(); });
    std::vector<Range> others;
    const Shape* firstOther = nullptr;
    for (const auto& [shape, records] : byShape) {
      if (shape == usual) continue;
      if (firstOther == nullptr || records.ranges()[0].begin < byShape.at(*firstOther).ranges()[0].begin)
        firstOther = &shape;
      others.insert(others.end(), records.ranges().begin(), records.ranges().end());
    }
    if (firstOther == nullptr) return;
    std::ranges::sort(others, {}, &Range::begin);
    RecordSet records;
    for (const Range& range : others) records.add(range);
    add({.rule = Rule::SpecMismatch,
         .severity = Severity::Error,
         .message = fmt::format(
             "The output {} of {} {}has the shape {} in {}, and another in {}. Record {}: it is {}.", quoteName(output),
             choice_.title(), usualRecords.size() > records.size() ? "" : "varies in shape. It ", shapeCode(usual),
             counted(usualRecords.size(), "record"), grouped(records.size()), others[0].begin, shapeCode(*firstOther)),
         .effect =
             fmt::format("batch({}) fails where they meet: \"Cannot batch tensors with different shapes\".", batch),
         .fix = "Resize or pad it to one shape in the function, or use padded_batch or ragged_batch."},
        records);
  }

  const FunctionChoice& choice_;
  FunctionRun run_;
  /// The empty cause has all past the limit.
  std::map<std::string, Cause> causes_;
  RecordSet unrepeated_;
  std::map<std::string, RecordSet> nans_;
  std::map<std::string, std::map<Shape, RecordSet>> shapes_;
};

FunctionRun untracedRun(const FunctionChoice& choice, const RaisedError& error) {
  const std::string place = error.placeText(choice.file);
  return {
      .findings =
          {{.rule = Rule::SpecMismatch,
            .severity = Severity::Error,
            .message = fmt::format("{} fails before it gets a record{}: {}", choice.title(),
                                   place.empty() ? "" : ", at " + place, printable(error.message, 600)),
            .effect = "Dataset.map fails as it traces the function, whatever the records hold.",
            .fix = "Mend the code. It must take one serialized record; `recordscope explain` may know this error."}},
      .summary = choice.title() + " cannot be traced, so no record was run."};
}

}  // namespace

Result<FunctionRun> runFunction(const Dataset& dataset, const RecordSet& records, UserFunction& function,
                                std::size_t batch, const ScanOptions& options) {
  const auto withPrinted = [&](FunctionRun run) {
    run.printed = printable(function.printed(), SIZE_MAX, LineBreaks::Keep);
    return run;
  };
  const auto untraced = function.start(options.stop);
  if (!untraced) return fail(untraced);
  if (*untraced) return withPrinted(untracedRun(function.choice(), **untraced));

  // Small at first, so that code which always fails ends soon. Each request costs TensorFlow a new iterator.
  constexpr std::size_t kMaxRecordsSent = 32'768;
  constexpr std::size_t kMaxBytesSent = 32 << 20;
  std::size_t wanted = 256;
  std::size_t bytes = 0;
  std::uint64_t passedOver = 0;
  std::vector<std::string> payloads;
  std::vector<std::uint64_t> numbers;
  FunctionTally tally(function.choice());
  Status status;
  const auto send = [&] {
    std::optional<std::size_t> culprit;
    const auto verdict = function.check(payloads, batch > 1, options.stop, culprit);
    if (!verdict) {
      const std::string where = culprit ? fmt::format("record {}", numbers.at(*culprit))
                                        : fmt::format("records {} to {}", numbers.front(), numbers.back());
      status = tl::unexpected(
          Error{fmt::format("while {} ran on {}, {}", function.choice().title(), where, verdict.error().message),
                verdict.error().remedy});
      return false;
    }
    tally.add(*verdict, numbers);
    wanted = verdict->failures.size() * 2 > numbers.size() ? 1024 : std::min(4 * wanted, kMaxRecordsSent);
    payloads.clear();
    numbers.clear();
    bytes = 0;
    if (options.onProgress) options.onProgress(static_cast<double>(passedOver) / static_cast<double>(records.size()));
    return !tally.hasSeenEnough();
  };
  const auto fetching = announceReads(dataset, records);
  if (!fetching) return fail(fetching);
  const Status read = RecordReader(dataset, options.stop).forEach(records, [&](const Record& record) {
    ++passedOver;
    if (record.damage != nullptr) return true;
    bytes += payloads.emplace_back(record.stored()).size();
    numbers.push_back(record.number);
    return (payloads.size() < wanted && bytes < kMaxBytesSent) || send();
  });
  if (read && status && !payloads.empty()) send();
  if (options.stop.stop_requested()) return fail("stopped before every record was run");
  if (!read || !status) return fail(read ? status : read);
  return withPrinted(std::move(tally).finish(batch, records.size() - passedOver));
}

}  // namespace rs
