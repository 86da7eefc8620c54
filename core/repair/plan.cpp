#include "core/repair/plan.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>

#include "core/base/text.h"
#include "core/checks/analysis/repeats.h"
#include "core/checks/silence.h"
#include "core/dataset/samples.h"
#include "core/dataset/translation.h"
#include "core/example/example_edit.h"
#include "core/query/find.h"
#include "core/query/output_columns.h"
#include "core/query/unknown_names.h"
#include "core/repair/mends.h"

namespace rs {
namespace {

using Action = RepairPlan::Action;
using PlannedStep = RepairPlan::Step;

/// For an action that keeps no state.
std::function<Action(const RepairPlan&)> always(Action action) {
  return [action = std::move(action)](const RepairPlan&) { return action; };
}

std::function<Action(const RepairPlan&)> dropping(RecordBitmap records) {
  return always([all = std::make_shared<const RecordBitmap>(std::move(records))](Draft& draft) {
    draft.dropped = all->contains(draft.record().number);
    return true;
  });
}

/// `use` gets an interpreter that stands at the record.
std::function<Action(const RepairPlan&)> interpreting(Expression expression,
                                                      std::function<Result<bool>(Draft&, Interpreter&)> use) {
  return [kept = std::make_shared<const Expression>(std::move(expression)),
          use = std::move(use)](const RepairPlan& plan) -> Action {
    const auto interpreter =
        std::make_shared<Interpreter>(std::span(kept.get(), 1), *plan.dataset, plan.query.readings, plan.query.columns);
    return [interpreter, use](Draft& draft) {
      interpreter->moveTo(draft.record());
      return use(draft, *interpreter);
    };
  };
}

bool hasKey(const Example& example, Bytes key) {
  return example.find(key) != nullptr || example.findList(key) != nullptr;
}

FeatureType typeForNew(const Values& values) {
  if (std::ranges::all_of(values, [](const Scalar& value) { return wholeOf(value).has_value(); }))
    return FeatureType::Int64;
  return numberOf(values[0]) ? FeatureType::Float : FeatureType::Binary;
}

class RepairPlanner {
 public:
  RepairPlanner(const Dataset& dataset, const RepairEvidence& evidence, const QueryOptions& options)
      : dataset_(dataset), evidence_(evidence), options_(options) {}

  void leaveOut(const RecordSet& records) { gone_.add(records); }

  Status fill(PlannedStep& planned, RepairPlan& plan) {
    const std::string& text = planned.step.text;
    std::uint64_t number = 0;
    switch (planned.step.kind) {
      case RepairStep::Kind::Keep: return planKeep(planned);
      case RepairStep::Kind::DropLeaks:
        return evidence_.leaksFrom(text).map([&](const RecordSet& leaked) { planned.start = droppingAll(leaked); });
      case RepairStep::Kind::Fix: return planFix(planned);
      case RepairStep::Kind::KeepObjects: return planKeepObjects(planned);
      case RepairStep::Kind::Set: return planSet(planned);
      case RepairStep::Kind::Drop: return planDrop(planned);
      case RepairStep::Kind::Rename: return planRename(planned);
      case RepairStep::Kind::Shuffle:
        if (!absl::SimpleAtoi(text, &number))
          return fail("a seed is a whole number from 0 up, not {}", quoteName(text));
        plan.seed = number;
        return {};
      default:
        if (!absl::SimpleAtoi(text, &number) || number == 0 || number > 99'999)
          return fail("there may be 1 to 99,999 shards, not {}", quoteName(text));
        plan.shards = number;
        return {};
    }
  }

 private:
  std::function<Action(const RepairPlan&)> droppingAll(const RecordSet& records) {
    gone_.add(records);
    RecordBitmap bitmap;
    bitmap.add(records);
    return dropping(std::move(bitmap));
  }

  const std::vector<Example>& samples() {
    constexpr std::size_t kSamples = 500;
    if (payloads_.empty()) payloads_ = sampledPayloads(dataset_, kSamples);
    while (samples_.size() < payloads_.size()) samples_.emplace_back(payloads_[samples_.size()]);
    return samples_;
  }

  /// A key that an earlier step sets need not be in the dataset.
  template <class Parsed>
  Result<Parsed> checked(const ExpressionResult<Parsed>& parsed, const std::string& text) const {
    const auto isSet = [this](const std::string& key) { return setKeys_.contains(key); };
    return parsed
        .and_then([&](const Parsed& expression) {
          return std::ranges::any_of(expression.keys(), isSet)
                     ? expression
                     : checkExpression(dataset_, expression, options_).map([&] { return expression; });
        })
        .map_error([&](const ExpressionError& error) { return error.pointingInto(text); });
  }

  [[nodiscard]] Status requireKey(const std::string& key) const {
    const auto unknown = setKeys_.contains(key) ? std::nullopt : unknownKey(dataset_, key, options_.scan.stop);
    return unknown ? fail("{}", unknown->message) : Status();
  }

  Status planKeep(PlannedStep& planned) {
    return checked(Filter::parse(planned.step.text), planned.step.text).and_then([&](const Filter& filter) {
      Finder finder(filter);
      if (const auto found = finder.search(dataset_, dataset_.allRecords(), options_); !found)
        return Status(fail("{}", found.error().message));
      if (finder.failures() > 0) planned.remark = noValueText(finder.failures(), "a part of the filter") + '.';
      if (finder.matches().size() == dataset_.recordCount() && planned.step.text.find("tagged(") != std::string::npos)
        planned.remark = "It drops no record; check the spelling of the tag.";
      planned.start = droppingAll(dataset_.allRecords().without(finder.matches()));
      return Status();
    });
  }

  /// Among those that stay, since a repeat of a record that is dropped is the only one left; and within each split.
  Status planRepeats(PlannedStep& planned) const {
    RecordBitmap all;
    std::vector<std::string> splits = splitsOf(dataset_, dataset_.allRecords());
    splits.emplace_back();
    for (const std::string& split : splits) {
      const RecordSet records = recordsOfSplit(dataset_, split).without(gone_);
      const auto repeats = findRepeats(dataset_, records, options_.scan);
      if (!repeats) return fail(repeats);
      all.add(records.without(repeats->records.removedFrom(records)));
    }
    planned.start = dropping(std::move(all));
    return {};
  }

  Status planFix(PlannedStep& planned) {
    const auto wanted = Silence::parse(planned.step.text);
    if (!wanted) return fail(wanted);
    if (wanted->rule == Rule::Duplicate) {
      if (wanted->feature) return fail("repeats are of whole records, so it takes no key");
      return planRepeats(planned);
    }
    if (!analysis_) {
      auto made = evidence_.analysis();
      if (!made) return fail(made);
      analysis_ = std::move(*made);
    }
    if (const Status known = wanted->feature ? requireKey(*wanted->feature) : Status(); !known) return known;
    const auto mends = std::make_shared<std::vector<std::pair<RecordSet, Mend>>>();
    planned.remark = fmt::format("No record has a warning or an error of {}.", quoteName(planned.step.text));
    for (const Finding& finding : analysis_->findings) {
      // A note is ordinary variety, unless the user names its feature.
      const bool isWanted = wanted->feature ? std::ranges::count(finding.features(), *wanted->feature) > 0
                                            : finding.severity != Severity::Note;
      if (finding.rule != wanted->rule || !isWanted) continue;
      if (!fixed_.insert(&finding).second) {
        planned.remark = "An earlier step has dealt with some or all of its records.";
        continue;
      }
      const auto records = allRecordsOf(finding, dataset_, dataset_.allRecords(), options_);
      if (!records) return fail(records);
      planned.remark = finding.file ? "Damaged records are always left out." : "";
      mends->emplace_back(*records, mendFor(finding, *analysis_->profile, options_.readings, samples()));
    }
    if (wanted->rule == Rule::SortedByLabel) planned.remark = "Only shuffling mends the order.";
    planned.start = always([mends](Draft& draft) {
      draft.dropped = std::ranges::any_of(
          *mends, [&](const auto& each) { return each.first.contains(draft.record().number) && !each.second(draft); });
      return true;
    });
    return {};
  }

  Status planKeepObjects(PlannedStep& planned) {
    const auto test = checked(Filter::parse(planned.step.text), planned.step.text);
    if (!test) return fail(test);
    std::vector<ParallelList> lists;
    for (const std::string& key : test->keys()) {
      std::vector<ParallelList> beside = objectListsBeside(key, samples());
      const auto isList = [&](const Example& sample) {
        return sample.find(key) != nullptr && sample.find(key)->count > 1;
      };
      if (beside.size() > lists.size() && (beside.size() > 1 || std::ranges::any_of(samples(), isList)))
        lists = std::move(beside);
    }
    if (lists.empty()) return fail("it names no list of objects");
    planned.remark = fmt::format("It applies to {}.", quoteNames(lists, &ParallelList::key));
    planned.start = interpreting(*test, [lists](Draft& draft, Interpreter& interpreter) -> Result<bool> {
      std::size_t objects = 0;
      for (const ParallelList& list : lists) {
        if (const Feature* feature = draft.example().find(list.key))
          objects = std::max(objects, feature->count / list.stride);
      }
      const Values truths = interpreter.eachValueOf(0);
      if (objects == 0) return true;
      if (!std::ranges::all_of(truths, hasValue)) return false;
      std::vector<bool> kept(truths.size() == 1 ? objects : truths.size());
      for (std::size_t place = 0; place < kept.size(); ++place)
        kept[place] = truths[place % truths.size()] == Scalar(true);
      if (std::ranges::count(kept, false) == 0 || draft.keepObjects(lists, kept)) return true;
      return fail("its lists of objects differ in length; drop it first, by fixing uneven-lists");
    });
    return {};
  }

  Status planSet(PlannedStep& planned) {
    std::string key;
    std::string source;
    std::tie(key, source) = splitAssignment(planned.step.text);
    if (key.empty()) return fail("it takes KEY=EXPR, such as 'label=label - 1'");
    const auto expression = checked(Expression::parse(source), source);
    if (!expression) return fail(expression);
    setKeys_.insert(key);
    FeatureType usual = FeatureType::None;
    for (const Example& sample : samples()) {
      if (const Feature* feature = sample.find(key); feature != nullptr && usual == FeatureType::None)
        usual = feature->type;
    }
    // A new key gets one type, also where only some of its values are fractions.
    if (usual == FeatureType::None) usual = typeOfSamples(*expression);
    planned.start = interpreting(*expression, [key, usual](Draft& draft, Interpreter& interpreter) -> Result<bool> {
      if (draft.example().findList(key) != nullptr)
        return fail("{} is a feature list, which cannot be set", quoteName(key));
      if (draft.example().kind() == PayloadKind::Other && !draft.record().payload.empty()) return false;
      const Values values = interpreter.valuesOf();
      if (!std::ranges::all_of(values, hasValue)) return false;
      const Feature* feature = draft.example().find(key);
      FeatureType type = feature != nullptr && feature->type != FeatureType::None ? feature->type : usual;
      if (type == FeatureType::None) type = typeForNew(values);
      const auto cast = castValues(values, type, true);
      if (cast) draft.set(key, *cast);
      if (cast) return true;
      const Scalar odd =
          *std::ranges::find_if(values, [&](const Scalar& value) { return !castValues({value}, type, true); });
      return fail("{} is {}, which cannot hold {}", quoteName(key), typeName(type), printable(literalText(odd), 60));
    });
    return {};
  }

  FeatureType typeOfSamples(const Expression& expression) {
    Interpreter interpreter({&expression, 1}, dataset_, options_.readings, options_.columns);
    FeatureType type = FeatureType::None;
    for (const Example& sample : samples()) {
      interpreter.moveTo({.payload = sample.payload()});
      const Values values = interpreter.valuesOf();
      if (type != FeatureType::Float && !values.empty() && std::ranges::all_of(values, hasValue))
        type = typeForNew(values);
    }
    return type;
  }

  Status planDrop(PlannedStep& planned) const {
    planned.start = always([key = planned.step.text](Draft& draft) {
      if (hasKey(draft.example(), key)) draft.replace(withoutKey(draft.record().payload, key));
      return true;
    });
    return requireKey(planned.step.text);
  }

  Status planRename(PlannedStep& planned) {
    const std::string& text = planned.step.text;
    const std::size_t equals = text.rfind('=');
    if (equals == std::string::npos || equals + 1 == text.size()) return fail("it takes OLD=NEW");
    const std::string from(absl::StripAsciiWhitespace(text.substr(0, equals)));
    const std::string to(absl::StripAsciiWhitespace(text.substr(equals + 1)));
    planned.start = always([from, to](Draft& draft) -> Result<bool> {
      if (from == to || !hasKey(draft.example(), from)) return true;
      if (hasKey(draft.example(), to))
        return fail("it has both {} and {}; drop one of them", quoteName(from), quoteName(to));
      draft.replace(withKeyRenamed(draft.record().payload, from, to));
      return true;
    });
    return requireKey(from).map([&] { setKeys_.insert(to); });
  }

  const Dataset& dataset_;
  const RepairEvidence& evidence_;
  const QueryOptions& options_;
  std::optional<Analysis> analysis_;
  std::vector<std::string> payloads_;
  std::vector<Example> samples_;
  std::set<std::string> setKeys_;
  /// Those of `analysis_` that a step has.
  std::set<const Finding*> fixed_;
  /// Those that are dropped whatever else is done.
  RecordSet gone_;
};

}  // namespace

Result<RepairPlanPtr> planRepair(const DatasetPtr& dataset, std::vector<RepairStep> steps,
                                 const RepairEvidence& evidence, const QueryOptions& options) {
  const auto plan = std::make_shared<RepairPlan>(RepairPlan{dataset, {{}, options.readings, options.columns}});
  const TranslatorPtr translator = translatorOf(*dataset);
  const auto edits = [](const RepairStep& step) {
    return step.kind >= RepairStep::Kind::Fix && step.kind <= RepairStep::Kind::Rename &&
           step.text != ruleName(Rule::Duplicate);
  };
  if (translator && translator->traits().isSavedDataset)
    return fail("a folder from Dataset.save cannot be repaired; load it, change it and save it with tf.data");
  if (translator && std::ranges::any_of(steps, edits))
    return fail("these records are read as {}, so they can be dropped, shuffled and resharded, and not changed",
                translator->traits().title);
  RepairPlanner planner(*dataset, evidence, options);
  planner.leaveOut(evidence.unchosen);
  sortSteps(steps);
  for (const RepairStep& step : steps) {
    const Status made = planner.fill(plan->steps.emplace_back(PlannedStep{step}), *plan);
    if (!made) return fail("{}: {}", step.title(), made.error().message);
  }
  if (options.scan.stop.stop_requested()) return fail("stopped; nothing was written");
  return plan;
}

void StepEffect::merge(const StepEffect& later) {
  constexpr std::size_t kMaxRanges = 100'000;
  changed += later.changed;
  dropped += later.dropped;
  skipped += later.skipped;
  if (records.ranges().size() < kMaxRanges) records.add(later.records);
}

Mender::Mender(const RepairPlan& plan) : plan_(plan), effects_(plan.steps.size()) {
  for (const PlannedStep& step : plan.steps) {
    if (step.start) actions_.push_back(step.start(plan));
  }
}

Result<const Draft*> Mender::apply(const Record& record) {
  draft_.moveTo(record);
  for (std::size_t place = 0; place < actions_.size() && !draft_.dropped; ++place) {
    const std::size_t edits = draft_.edits();
    const auto done = actions_[place](draft_);
    if (!done)
      return fail("{}: in record {}, {}", plan_.steps[place].step.title(), record.number, done.error().message);
    StepEffect& effect = effects_[place];
    effect.skipped += *done ? 0 : 1;
    if (!draft_.dropped && draft_.edits() == edits) continue;
    ++(draft_.dropped ? effect.dropped : effect.changed);
    effect.records.add(record.number);
  }
  return &draft_;
}

}  // namespace rs
