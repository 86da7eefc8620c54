#include "app/cli/trial_options.h"

namespace rs {

void TrialOptions::addTo(Command& command) {
  command.option("--spec", "FILE", spec, "Try a parse spec: a Python feature dict, a schema.pbtxt or a features.json");
  model.addTo(command, Need::Optional);
  command.option("--run", "FILE.py:FUNCTION", function, "Import this file, and map its function over the records");
  command.option("--python", "PATH", python, "The Python with TensorFlow to run it in; by default python3");
  command.option("--batch", "N", batch, "Also check that its results stack into batches");
  command.option("--timeout", "SECONDS", timeout, "Stop it if it finishes no record for this long; by default 60");
}

Status TrialOptions::addTo(CheckRequest& request) const {
  const auto opened = model.openIfNamed();
  if (!opened) return fail(opened);
  request.model = *opened;
  request.batch = batch;
  if (!function && (python || batch > 0 || timeout > 0)) return fail("--python, --batch and --timeout go with --run");
  if (!function) return {};
  auto choice = FunctionChoice::parse(*function);
  if (!choice) return fail("--run: {}", choice.error().message);
  if (python) choice->python = *python;
  if (timeout > 0) choice->timeout = std::chrono::seconds(std::min<std::uint64_t>(timeout, INT32_MAX));
  request.function = std::make_shared<UserFunction>(*choice);
  return {};
}

}  // namespace rs
