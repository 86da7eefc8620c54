#include "core/base/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "core/base/text.h"

namespace rs {
namespace {

std::shared_ptr<spdlog::logger> verboseLogger;

}  // namespace

void enableVerboseLog() {
  verboseLogger = spdlog::stderr_logger_mt("recordscope");
  verboseLogger->set_pattern("%n: %T.%e %v");
}

bool isVerbose() {
  return verboseLogger != nullptr;
}

void logLine(std::string_view line) {
  verboseLogger->log(spdlog::level::info, printable(line));
}

}  // namespace rs
