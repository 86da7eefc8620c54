#include "core/model/feed/run_plan.h"

#include <algorithm>
#include <iterator>
#include <random>

#include <fmt/ranges.h>

#include "core/base/text.h"
#include "core/dataset/record_reader.h"
#include "core/dataset/samples.h"
#include "core/example/example_edit.h"
#include "core/model/checkpoint.h"
#include "core/model/graph/graph.h"
#include "core/model/graph/pixel_scaling.h"

namespace rs {
namespace {

constexpr std::size_t kBindingSamples = 48;
/// Trying a feature may decode it, so one that fails this many times in a row is skipped.
constexpr std::size_t kBindingTries = 4;
constexpr std::size_t kMaxBindingPairs = 5000;

/// The name of an input without what TensorFlow adds to it.
std::string plainName(const Port& input) {
  if (input.part != Port::Part::Whole) return input.name.substr(0, input.name.rfind('/'));
  return withoutOutputZero(input.name);
}

bool holdsRecords(const Port& input) {
  const auto fitsOne = [](std::int64_t size) { return size == 1 || size == kUnknownSize; };
  return input.dtype == DType::String && std::ranges::all_of(input.shape.value_or(Shape{}), fitsOne);
}

bool feedsFloats(const Binding& binding) {
  return binding.source == Binding::Source::Feature && isFloating(binding.input.dtype.value_or(DType::String));
}

/// An absent or blank value says nothing about which inputs its feature fits.
bool hasValues(const Example& example, const std::string& key) {
  const Feature* feature = example.find(key);
  if (feature == nullptr) return example.findList(key) != nullptr && !example.findList(key)->steps.empty();
  return feature->count > 1 ||
         (feature->count == 1 && (feature->type != FeatureType::Binary || !feature->stringAt(0).empty()));
}

/// For a list of integers that is read as a picture.
bool holdsPixelList(const Example& example, const std::string& key, const Readings& readings) {
  const Feature* feature = example.find(key);
  if (feature == nullptr || feature->type != FeatureType::Int64 ||
      readings.read(example, *feature).display != Display::Picture)
    return false;
  const Array values = feature->toArray();
  double highest = 0;
  for (std::size_t i = 0; i < values.size(); ++i)
    highest = std::max(highest, values.number(i) < 0 ? 256 : values.number(i));
  // Lower maxima are those of masks and codes.
  return highest > 127 && highest <= 255;
}

BatchSafety safetyOf(const Graph& graph, const RunPlan& plan) {
  std::vector<BatchInput> inputs;
  for (const Binding& binding : plan.bindings) {
    if (binding.source == Binding::Source::Default) continue;
    BatchInput& input = inputs.emplace_back(BatchInput{binding.input});
    if (binding.source == Binding::Source::Record) input.kind = BatchInput::Kind::Records;
    if (binding.source != Binding::Source::Constant || binding.hasRows) continue;
    input.kind = BatchInput::Kind::Constant;
    input.value = feedOf(binding, Example(), plan.readings).value_or(Fed()).value;
  }
  return batchSafetyOf(graph, inputs, plan.signature.outputs);
}

class Binder {
 public:
  Binder(RunPlan& plan, std::span<const std::string> samples) : plan_(plan), samples_(samples.begin(), samples.end()) {
    std::set<std::string_view> keys;
    for (const Example& sample : samples_) {
      for (const Feature& feature : sample.features()) keys.insert(feature.key);
      for (const FeatureList& list : sample.featureLists()) keys.insert(list.key);
    }
    keys_.assign(keys.begin(), keys.end());
  }

  Status bind(const RunChoices& choices, const Graph& graph) {
    for (const Port& input : plan_.signature.inputs) {
      if (Status bound = bindAsNamed(plan_.bindings.emplace_back(Binding{input}), choices); !bound) return bound;
    }
    const bool searches = plan_.bindings.size() * keys_.size() <= kMaxBindingPairs;
    for (Binding& binding : plan_.bindings) {
      if (searches && binding.source != Binding::Source::Record && binding.input.part == Port::Part::Whole)
        findCandidates(binding);
    }
    for (Binding& binding : plan_.bindings) {
      if (binding.source == Binding::Source::Unbound) bindByFit(binding);
      if (binding.source == Binding::Source::Unbound && !searches) binding.reason = "no feature has its name";
    }
    requireSomeData();
    if (choices.pixelRange) return applyRange(*choices.pixelRange);
    for (Binding& binding : plan_.bindings)
      binding.needsPixelRange = takesBytePixels(binding) && !scalesPixels(graph, binding.input);
    return {};
  }

 private:
  /// What the first sample that fits is fed as.
  [[nodiscard]] Result<Fed> trial(const Binding& binding) const {
    Result<Fed> fed = fail("it is absent");
    std::size_t tries = 0;
    const bool anyValues =
        std::ranges::any_of(samples_, [&](const Example& each) { return hasValues(each, binding.from); });
    for (const Example& sample : samples_) {
      if (sample.find(binding.from) == nullptr && sample.findList(binding.from) == nullptr) continue;
      if (anyValues && !hasValues(sample, binding.from)) continue;
      fed = feedOf(binding, sample, plan_.readings);
      if (fed || ++tries == kBindingTries) break;
    }
    return fed;
  }

  [[nodiscard]] Binding boundTo(Binding binding, const std::string& key, std::string reason) const {
    binding.source = Binding::Source::Feature;
    binding.from = key;
    binding.reason = std::move(reason);
    const auto& shape = binding.input.shape;
    binding.hasRows = binding.input.part == Port::Part::Whole && (!shape || (!shape->empty() && shape->front() <= 1));
    std::vector<std::size_t> sizes;
    for (const Example& sample : samples_) {
      if (const Feature* feature = sample.find(key); feature != nullptr && hasValues(sample, key))
        sizes.push_back(feature->stringAt(0).size());
    }
    std::ranges::sort(sizes);
    binding.usualSize = sizes.empty() ? 0 : sizes[sizes.size() / 2];
    // A first size above 1 is a fixed batch size if the value fits only the rest.
    if (!binding.hasRows && binding.input.part == Port::Part::Whole && shape && shape->size() > 1 && !trial(binding)) {
      binding.hasRows = true;
      const auto row = trial(binding);
      binding.hasRows = row && row->value.size() > 1;
    }
    return binding;
  }

  /// An input such as [None] or [None, None, 3] may be one sound or one picture, with no batch.
  void considerNoBatch(Binding& binding) const {
    const auto& shape = binding.input.shape;
    if (!binding.hasRows || !shape || shape->front() != kUnknownSize) return;
    Binding whole = binding;
    whole.hasRows = false;
    const auto fed = trial(whole);
    const bool onePicture = fed && fed->picture && shape->size() == 3 && shape->back() > 0 && shape->back() <= 4;
    if (onePicture || (fed && shape->size() == 1 && fed->value.size() > 1 && !trial(binding))) binding = whole;
  }

  Status bindAsNamed(Binding& binding, const RunChoices& choices) const {
    const Port& input = binding.input;
    auto chosen = choices.features.find(input.name);
    if (chosen == choices.features.end()) chosen = choices.features.find(plainName(input));
    const bool isChosen = chosen != choices.features.end();
    if (const auto constant = choices.constants.find(input.name); constant != choices.constants.end()) {
      if (isChosen) return fail("input {} is given both a feature and a constant", quoteName(input.name));
      binding = {input, Binding::Source::Constant, constant->second};
      const auto fed = feedOf(binding, Example(), plan_.readings);
      if (!fed) return fail("input {}: {}", quoteName(input.name), fed.error().message);
      binding.hasRows = input.shape && !input.shape->empty() && input.shape->front() == kUnknownSize;
    } else if (isChosen ? chosen->second == RunChoices::kWholeRecord : input.name == plan_.signature.parsing.input) {
      if (!holdsRecords(input))
        return fail("input {} is {}, which records do not fit", quoteName(input.name), portTypeText(input));
      binding = {.input = input, .source = Binding::Source::Record, .reason = isChosen ? "" : "the model parses it"};
    } else if (isChosen || std::ranges::binary_search(keys_, plainName(input))) {
      binding = isChosen ? boundTo(binding, chosen->second, "") : boundTo(binding, plainName(input), "same name");
      considerNoBatch(binding);
      if (const auto near =
              std::ranges::binary_search(keys_, binding.from) ? std::nullopt : nearestName(binding.from, keys_))
        binding.reason = fmt::format("the sampled records lack it; the nearest key is {}", quoteName(*near));
    } else if (input.hasDefault) {
      binding.source = Binding::Source::Default;
    }
    return {};
  }

  /// Features that fit as they are; or if none does, pictures that can be resized.
  void findCandidates(Binding& binding) const {
    std::vector<std::string> resized;
    for (const std::string& key : keys_) {
      const auto fed = trial(boundTo({binding.input}, key, ""));
      if (fed) (fed->resized ? resized : binding.candidates).push_back(key);
    }
    if (binding.candidates.empty()) binding.candidates = std::move(resized);
  }

  void bindByFit(Binding& binding) const {
    const bool alone = plan_.bindings.size() == 1;
    const bool namedForRecords = mentions(binding.input.name, {"example", "serialized", "record", "proto"});
    if (alone && holdsRecords(binding.input) && (namedForRecords || keys_.empty())) {
      binding = {.input = binding.input, .source = Binding::Source::Record, .reason = "a guess from its name and type"};
      return;
    }
    // A scalar beside other inputs is a setting, such as a dropout rate, that any label would fit.
    if (!alone && binding.input.shape == Shape()) {
      binding.reason = "it needs a value";
      return;
    }
    std::vector<std::string> free = binding.candidates;
    std::erase_if(free, [&](const std::string& key) {
      return std::ranges::any_of(plan_.bindings, [&](const Binding& other) {
        return other.source == Binding::Source::Feature && other.from == key;
      });
    });
    const bool contested = free.size() == 1 && std::ranges::any_of(plan_.bindings, [&](const Binding& other) {
                             return &other != &binding && other.source == Binding::Source::Unbound &&
                                    other.input.shape != Shape() &&
                                    std::ranges::count(other.candidates, free.front()) > 0;
                           });
    if (free.size() == 1 && !contested) {
      binding = boundTo(binding, free.front(), "the only feature that fits");
      considerNoBatch(binding);
    } else if (free.empty()) {
      binding.reason = "no feature has its name or fits it";
    } else {
      binding.reason = quoteNames(free) + (contested ? " fits another input too" : " all fit it");
    }
  }

  /// With every input at its default, each record would get the same answer.
  void requireSomeData() {
    using enum Binding::Source;
    const auto isSettled = [](const Binding& each) { return each.source == Default || each.source == Constant; };
    if (!std::ranges::all_of(plan_.bindings, isSettled)) return;
    for (Binding& binding : plan_.bindings) {
      if (binding.source != Default || (binding.input.shape == Shape() && plan_.bindings.size() > 1)) continue;
      binding.source = Unbound;
      bindByFit(binding);
    }
  }

  [[nodiscard]] bool takesBytePixels(const Binding& binding) const {
    if (!feedsFloats(binding)) return false;
    const auto fed = trial(binding);
    return fed && (fed->bytePixels || std::ranges::any_of(samples_, [&](const Example& sample) {
                     return holdsPixelList(sample, binding.from, plan_.readings);
                   }));
  }

  Status applyRange(const PixelRange& range) {
    std::vector<Binding*> pictures;
    std::vector<Binding*> lists;
    for (Binding& binding : plan_.bindings) {
      if (!feedsFloats(binding)) continue;
      const auto fed = trial(binding);
      if (!fed || fed->value.size() > 1)
        ((fed && fed->picture) || takesBytePixels(binding) ? pictures : lists).push_back(&binding);
    }
    for (Binding* binding : pictures.empty() ? lists : pictures) binding->pixelRange = range;
    if (!pictures.empty() || !lists.empty() || !plan_.ready()) return {};
    return fail("a pixel range needs a float input that is fed pixels, and this model has none");
  }

  RunPlan& plan_;
  std::vector<Example> samples_;
  std::vector<std::string> keys_;
};

Result<Signature> chosenSignature(const Model& model, const RunChoices& choices) {
  const std::vector<std::string> named = choices.inputs();
  auto signature = model.narrowed(choices.signature, choices.fetches, named);
  if (!signature) return signature;
  for (const std::string& name : named) {
    const auto isNamed = [&](const Port& input) { return input.name == name || plainName(input) == name; };
    if (std::ranges::none_of(signature->inputs, isNamed))
      return fail("the model has no input {}; it has {}", quoteName(name), portNames(signature->inputs));
  }
  return signature;
}

}  // namespace

std::string RunChoices::text() const {
  return fmt::format("{} {} {} {} {} {}", signature, fetches, features, constants,
                     pixelRange ? fmt::format("{},{}", pixelRange->low, pixelRange->high) : "", batch);
}

std::vector<std::string> RunChoices::inputs() const {
  std::vector<std::string> names;
  for (const auto& [name, key] : features) names.push_back(name);
  for (const auto& [name, value] : constants) names.push_back(name);
  return names;
}

Status RunPlan::ready() const {
  if (signature.outputs.empty()) return fail("{} has no outputs; name the tensors to fetch", quoteName(signature.name));
  std::vector<std::string> unbound;
  for (const Binding& binding : bindings) {
    if (binding.source != Binding::Source::Unbound) continue;
    unbound.push_back(
        fmt::format("{} ({}): {}", quoteName(binding.input.name), portTypeText(binding.input), binding.reason));
  }
  if (unbound.empty()) return {};
  return fail("nothing is fed to input {}", fmt::join(unbound, "; nor to "));
}

Status RunPlan::pixelsSettled() const {
  const auto open = std::ranges::find_if(bindings, &Binding::needsPixelRange);
  if (open == bindings.end()) return {};
  return fail("{} holds 8-bit pixels, and the model does not show what range its float input {} expects",
              quoteName(open->from), quoteName(open->input.name));
}

bool RunPlan::takesBatches() const {
  return signature.batches() && std::ranges::all_of(bindings, [](const Binding& each) {
           const auto& shape = each.input.shape;
           return each.source != Binding::Source::Feature ||
                  (each.hasRows && (!shape || shape->front() == kUnknownSize));
         });
}

std::string RunPlan::whyAlone() const {
  if (batch != 0 || !takesBatches()) return {};
  if (signature.effects.changesState) return "the model changes its own variables, which are restored for each";
  if (!signature.effects.writes.empty()) return "the model writes files";
  return safety.obstacle.empty()
             ? ""
             : fmt::format("its op {} may let one record's outputs depend on others", quoteName(safety.obstacle));
}

Result<RunPlan> planRun(const Model& model, const RunChoices& choices, std::span<const std::string> samples,
                        Readings readings) {
  auto signature = chosenSignature(model, choices);
  if (!signature) return fail(signature);
  RunPlan plan{.signature = std::move(*signature), .readings = std::move(readings)};
  if (const Status bound = Binder(plan, samples).bind(choices, *model.graph); !bound) return fail(bound);
  plan.safety = safetyOf(*model.graph, plan);
  plan.batch = choices.batch;
  plan.ops = opsUsedBy(model.graph->meta());
  plan.opLibraries = model.opLibraries;
  return plan;
}

Result<RunPlan> planRun(const Model& model, const RunChoices& choices, const Dataset& dataset, Readings readings) {
  std::vector<std::string> samples = sampledPayloads(dataset, kBindingSamples);
  // A feature is skipped after a few failures, so the samples must not all come from the start of sorted data.
  std::ranges::shuffle(samples, std::mt19937(kBindingSamples));
  return planRun(model, choices, samples, std::move(readings));
}

Result<TextRun> planTextRun(const Model& model, const RunChoices& choices, std::string_view text) {
  const auto signature = chosenSignature(model, choices);
  if (!signature) return fail(signature);
  std::set<std::string> keys;
  for (const auto& [input, key] : choices.features) keys.insert(key);
  for (const FeatureSpec& feature : signature->parsing.spec.features) {
    if (feature.type == FeatureType::Binary && !feature.decoding && !feature.isList) keys.insert(feature.key);
  }
  if (signature->recordInput() != nullptr && keys.size() != 1)
    return fail("the model parses records with {} for text, so typed text cannot stand for one",
                counted(keys.size(), "feature"));
  const std::string key = keys.size() == 1 ? *keys.begin() : "text";
  const std::string payload = withValues({}, key, {.dtype = DType::String, .strings = {std::string(text)}});
  return planRun(model, choices, {&payload, 1}, Readings().with(key, View{View::Mode::Text})).map([&](RunPlan plan) {
    return TextRun{payload, std::move(plan)};
  });
}

Result<Signature> exportChosen(const Model& checkpoint, const RunChoices& choices, const Path& folder,
                               const std::stop_token& stop) {
  auto plan = planRun(checkpoint, choices, std::span<const std::string>(), {});
  if (!plan) return fail(plan);
  std::map<std::string, Array> constants;
  for (const Binding& binding : plan->bindings) {
    if (binding.source != Binding::Source::Constant) continue;
    constants.emplace(binding.input.name, feedOf(binding, Example(), {}).value_or(Fed()).value);
  }
  Signature& signature = plan->signature;
  for (Port& input : signature.inputs)
    input.hasDefault &= !choices.features.contains(input.name) && input.shape == Shape();
  if (const Status written = exportCheckpoint(checkpoint, signature, constants, folder, stop); !written)
    return fail(written);
  std::erase_if(signature.inputs,
                [&](const Port& input) { return input.hasDefault || constants.contains(input.name); });
  return signature;
}

std::vector<std::string> firstSteps(const RunPlan& plan, const Dataset* dataset) {
  std::vector<std::string> steps;
  const auto payloads = dataset != nullptr ? firstPayloads(*dataset, kPayloadSample) : std::vector<std::string>();
  for (const Binding& binding : plan.bindings) {
    if (binding.source != Binding::Source::Feature || payloads.empty()) continue;
    steps.push_back(binding.from);
    const Readings::Views& views = plan.readings.views();
    if (const auto view = views.find(binding.from); view != views.end()) steps.push_back(view->second.text());
    for (const std::string& payload : payloads) {
      const auto fed = feedOf(binding, Example(payload), plan.readings);
      if (!fed) continue;
      std::ranges::copy(fed->steps, std::back_inserter(steps));
      break;
    }
  }
  return steps;
}

}  // namespace rs
