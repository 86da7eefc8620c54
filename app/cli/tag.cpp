// `tag`: marks records in a project, or lists its tags.
#include "core/tasks/tag.h"

#include "app/cli/commands.h"
#include "app/cli/inputs.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"

namespace rs {
namespace {

struct TagCommand {
  Inputs inputs;
  std::optional<std::string> add;
  std::optional<std::string> remove;
  std::optional<std::string> note;
};

void printTags(std::span<const TagListing> tags, const Inputs& inputs) {
  JsonWriter json;
  inputs.begin(json).key("tags").beginList();
  std::vector<std::vector<std::string>> rows{{"tag", "record", "note"}};
  for (const TagListing& tag : tags) {
    json.beginObject().field("name", tag.name).field("note", tag.note).field("seen", tag.seen).key("record");
    (tag.record ? json.value(*tag.record) : json.null()).endObject();
    rows.push_back({printable(tag.name), tag.record ? std::to_string(*tag.record) : "gone; was " + printable(tag.seen),
                    printable(tag.note)});
  }
  inputs.json    ? printJson(json.endList().endObject())
  : tags.empty() ? print("No record is tagged.\n")
                 : printTable(rows, 3);
}

Result<Exit> tagAsAsked(const TagCommand& command) {
  const Inputs& inputs = command.inputs;
  if (!inputs.project) return fail("tag needs --project FILE.json, to keep the tags in");
  if (command.add && command.remove) return fail("give --add or --remove, not both");
  if (command.note && !command.add) return fail("--note goes with --add");
  const auto data = inputs.request();
  if (!data) return fail(data);
  if (!command.add && !command.remove) {
    return runListTags(*data, terminalContext()).map([&](const std::vector<TagListing>& tags) {
      printTags(tags, inputs);
      return Exit::Fine;
    });
  }
  const TagRequest request{*data, command.add.value_or(command.remove.value_or("")),
                           command.add ? TagRequest::Change::Add : TagRequest::Change::Remove, command.note};
  return runTag(request, terminalContext()).map([&](const TagOutcome& outcome) {
    JsonWriter json;
    inputs.json ? printJson(inputs.begin(json).field("records", outcome.records).endObject())
                : print(fmt::format("{} {} {}\n", counted(outcome.records, "record now has", "records now have"),
                                    outcome.added ? "the tag" : "no tag", quoteName(request.name)));
    return Exit::Fine;
  });
}

}  // namespace

void addTag(Command& program) {
  Command command = program.subcommand("tag", "Tag records in a project; with no --add or --remove, list the tags");
  const auto options = std::make_shared<TagCommand>();
  options->inputs.addAllTo(command);
  command.option("--add", "NAME", options->add, "Give the chosen records this tag");
  command.option("--note", "TEXT", options->note, "A note to go with it");
  command.option("--remove", "NAME", options->remove, "Take this tag off them");
  command.onRun([options] { return tagAsAsked(*options); });
}

}  // namespace rs
