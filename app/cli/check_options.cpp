#include "app/cli/check_options.h"

#include <algorithm>

#include "app/cli/terminal.h"
#include "core/base/text.h"

namespace rs {

void CheckOptions::addLabelsTo(Command& command) {
  command.option("--labels", "FILE", labels_, "A label-map pbtxt, or one name a line");
}

void CheckOptions::addSilencesTo(Command& command) {
  command.option("--ignore", "RULE[:KEY]", ignored_, "Silence a rule, for one feature or for all; may be repeated");
}

void CheckOptions::addFailingTo(Command& command) {
  command.option("--fail-on", "SEVERITY", failOn_,
                 "The least that makes the exit status 1: error, warning (the default), note or never");
}

Result<CheckRequest> CheckOptions::request() {
  CheckRequest check;
  if (labels_) {
    auto labels = LabelMap::read(*labels_);
    if (!labels) return fail(labels);
    check.labels = std::move(*labels);
  }
  for (const std::string& text : ignored_) {
    const auto silence = Silence::parse(text);
    if (!silence) return fail("--ignore: {}", silence.error().message);
    check.silences.push_back(*silence);
  }
  for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Note}) {
    if (failOn_ == severityName(severity)) leastFailing_ = severity;
  }
  if (!leastFailing_ && failOn_ != "never")
    return fail("--fail-on takes error, warning, note or never, not {}", quoteName(failOn_));
  return check;
}

Exit CheckOptions::exitFor(const Findings& findings) const {
  const auto fails = [this](const Finding& each) { return leastFailing_ && each.severity >= *leastFailing_; };
  return std::ranges::any_of(findings, fails) ? Exit::Faults : Exit::Fine;
}

Exit CheckOptions::tell(const Findings& findings, std::size_t silenced, std::uint64_t records, const Inputs& inputs,
                        std::size_t accepted) const {
  if (inputs.json) {
    JsonWriter writer;
    writeFindings(inputs.begin(writer)
                      .field("records", records)
                      .field("silenced", silenced)
                      .field("accepted", accepted)
                      .key("findings"),
                  findings);
    printJson(writer.endObject());
  } else {
    printFindings(findings);
    std::string tally;
    for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Note})
      tally += ", " + counted(std::ranges::count(findings, severity, &Finding::severity), severityName(severity));
    if (accepted > 0) tally += fmt::format(", {} accepted", grouped(accepted));
    print(fmt::format("{}{}{}{}\n", counted(records, "record"), inputs.isPartial() ? " (partial)" : "", tally,
                      silenced > 0 ? fmt::format(", {} silenced", grouped(silenced)) : ""));
  }
  return exitFor(findings);
}

}  // namespace rs
