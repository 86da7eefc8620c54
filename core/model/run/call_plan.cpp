#include <algorithm>

#include "core/model/run/batch_runner.h"

namespace rs {
namespace {

/// One input of a call.
struct Slot {
  Binding binding;
  /// A constant's value. For records, only its shape counts: all ones, but for a first size that may be unknown.
  Array fixed;
};

/// False if the rows differ in shape.
bool appendRows(Array& all, const Array& rows) {
  if (all.shape.empty() || rows.shape.size() != all.shape.size() || rows.shape.front() != 1 ||
      !std::equal(all.shape.begin() + 1, all.shape.end(), rows.shape.begin() + 1))
    return false;
  ++all.shape.front();
  all.data += rows.data;
  all.strings.insert(all.strings.end(), rows.strings.begin(), rows.strings.end());
  return true;
}

Array recordsTensor(std::size_t rank, const Batch& batch, std::span<const std::size_t> positions) {
  Array records{.dtype = DType::String, .shape = Shape(rank, 1)};
  if (rank > 0) records.shape.front() = std::ssize(positions);
  for (const std::size_t position : positions) records.strings.push_back(batch.payloads[position]);
  return records;
}

std::optional<std::vector<protocol::Feed>> feedsOf(const std::vector<Slot>& slots, const Batch& batch,
                                                   std::span<const std::size_t> positions) {
  std::vector<protocol::Feed> feeds;
  std::size_t feature = 0;
  for (const auto& [binding, fixed] : slots) {
    if (binding.source == Binding::Source::Record) {
      feeds.push_back({binding.input.tensor, recordsTensor(fixed.shape.size(), batch, positions)});
      continue;
    }
    const bool varies = binding.source == Binding::Source::Feature;
    const Array& constant = fixed;
    const auto valueAt = [&](std::size_t at) -> const Array& { return varies ? batch.values[at][feature] : constant; };
    Array& all = feeds.emplace_back(protocol::Feed{binding.input.tensor, valueAt(positions.front())}).value;
    for (const std::size_t position : positions.subspan(1)) {
      if (binding.hasRows && !appendRows(all, valueAt(position))) return std::nullopt;
    }
    if (const std::size_t copies = binding.copies(); copies > 1) {
      const Array row = all;
      for (std::size_t i = 1; i < copies; ++i) appendRows(all, row);
    }
    feature += varies ? 1 : 0;
  }
  return feeds;
}

CallPlan::Form formOf(const RunPlan& plan, const Shape& anyRankRecords) {
  std::vector<Slot> slots;
  CallPlan::Form form{.batches = !plan.signature.parsing.single};
  for (const Binding& binding : plan.bindings) {
    if (binding.source == Binding::Source::Default) continue;
    Slot& slot = slots.emplace_back(Slot{binding});
    if (binding.source == Binding::Source::Constant) {
      slot.fixed = feedOf(binding, Example(), plan.readings).value_or(Fed()).value;
      continue;
    }
    const bool records = binding.source == Binding::Source::Record;
    const Shape& shape = slot.fixed.shape =
        binding.input.shape.value_or(records ? anyRankRecords : Shape{kUnknownSize});
    const bool rows = records ? !shape.empty() : binding.hasRows;
    form.copies = std::max(form.copies, binding.copies());
    form.hasRows |= rows || binding.input.part != Port::Part::Whole;
    form.batches &= rows && !shape.empty() && shape.front() == kUnknownSize;
  }
  form.batches &= form.hasRows;
  form.feeds = std::bind_front(feedsOf, std::move(slots));
  return form;
}

}  // namespace

CallPlan planCalls(const RunPlan& plan) {
  CallPlan calls{.forms = {formOf(plan, {kUnknownSize})},
                 .outputs = plan.signature.outputs,
                 .safe = plan.safety.obstacle.empty() && plan.whyAlone().empty(),
                 .forcedBatch = plan.batch,
                 .changesState = plan.signature.effects.changesState};
  const auto isParsed = [&](const Binding& each) {
    return each.source == Binding::Source::Record && each.input.name == plan.signature.parsing.input;
  };
  if (std::ranges::any_of(plan.bindings, isParsed) && plan.batch == 0) calls.spec = plan.signature.parsing.spec;
  // An input of unknown rank may feed ParseExample, which needs a vector, or ParseSingleExample, which needs a scalar.
  const auto isOpen = [](const Binding& each) { return each.source == Binding::Source::Record && !each.input.shape; };
  if (std::ranges::any_of(plan.bindings, isOpen)) calls.forms.push_back(formOf(plan, {}));
  return calls;
}

}  // namespace rs
