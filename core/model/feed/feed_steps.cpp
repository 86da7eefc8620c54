#include "core/model/feed/feed_steps.h"

#include <algorithm>
#include <iterator>

#include "core/dataset/record_reader.h"

namespace rs {

std::vector<std::string> firstSteps(const RunPlan& plan, const DatasetPtr& dataset) {
  std::vector<std::string> steps;
  const auto payloads = dataset ? firstPayloads(*dataset, kPayloadSample) : std::vector<std::string>();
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
