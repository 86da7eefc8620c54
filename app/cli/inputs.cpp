#include "app/cli/inputs.h"

#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "core/dataset/places.h"
#include "core/media/infer/vocabulary_file.h"
#include "core/messages/proto_schema.h"
#include "core/project/tags.h"
#include "core/scans/scan_file.h"

namespace rs {

void Inputs::addPathsTo(Command& command, Need need) {
  command.positionals("PATH", paths,
                      "Files, folders, quoted globs, name@N, addresses or -; together they are one dataset", need);
  command.flag("--json", json, "Print JSON");
  addHeadTo(command);
}

void Inputs::addHeadTo(Command& command) {
  command.option("--head", "N", head, "Only the first N records of each file");
  command.option("--project", "FILE.json", project, "The file of tags, accepted findings, views and columns");
  command.option("--vocab", "FILE", vocabulary,
                 "A vocab.txt or a SentencePiece model, by which token ids read as text");
  command.option("--proto", "FILE", proto, "A .proto file or a descriptor set, for records that are not Examples");
  command.option("--message", "[KEY=]NAME", message, "The message in it that the records are, or that a feature holds");
}

JsonWriter& Inputs::begin(JsonWriter& result) const {
  return isPartial() ? result.beginObject().field("partial", true) : result.beginObject();
}

void Inputs::addViewsTo(Command& command) {
  command.option("--as", "KEY=VIEW", views, "Read a feature so, such as 'image=uint8[28,28]'; may be repeated");
}

void Inputs::addAllTo(Command& command, Need need) {
  addPathsTo(command, need);
  command.option("--records", "LIST", records, "Only these records, such as 0,5-9");
  command.option("--where", "EXPR", where, "Only records that match, such as 'label == 7 and len(tokens) > 128'");
  addViewsTo(command);
}

void Inputs::adopt(const Selection& data) {
  if (!data.scan) return;
  if (!data.scan->losses.empty()) printWarning("this is of the data as it was scanned: " + data.scan->losses[0]);
  if (!data.scan->choice.empty()) printNote("the scan was made with " + data.scan->choice);
  if (const FileList& list = data.dataset->fileList(); list.head > 0) {
    head = list.head;
    printNote("this is partial: the scan covers only " + list.headText());
  }
}

Result<DataRequest> Inputs::request() const {
  DataRequest data{paths};
  if (project) {
    const auto read = Project::read(*project);
    if (!read) return fail(read);
    data.project = *read;
    for (const ComputedColumns& more : {tagColumnsOf(*read), definedColumnsOf(**read)})
      data.columns.insert(data.columns.end(), more.begin(), more.end());
    if (std::error_code ignored; !writesProject && !std::filesystem::exists(*project, ignored))
      printNote(fmt::format("there is no project {} yet", *project));
    for (const auto& [role, name] : (*read)->files) {
      if (!(*read)->localFile(role))
        printWarning(fmt::format("the project's {} is at an address, and is fetched only if you give --{} {}", role,
                                 role, name));
    }
  }
  const auto fileFor = [&](const std::optional<std::string>& given, const char* role) {
    return given || !data.project ? given : data.project->localFile(role);
  };
  if (const auto file = fileFor(vocabulary, "vocab")) {
    const auto read = readVocabulary(*file);
    if (!read) return fail(read);
    data.vocabulary = *read;
  }
  if (const auto file = fileFor(proto, "proto")) {
    const auto translator = ProtoSchema::read(*file).and_then([&](const ProtoSchema& schema) {
      return schema.translatorFor(message.value_or(data.project ? data.project->message : ""));
    });
    if (!translator) return fail(translator);
    data.translator = *translator;
  } else if (message) {
    return fail("--message needs --proto, to say where it is defined");
  }
  if (head == 0) return fail("--head takes a number from 1 up");
  if (isPartial()) {
    data.head = head;
    printNote(fmt::format("this is partial: it covers only {}", FileList{.head = head}.headText()));
  }
  for (const std::string& text : views) {
    const std::size_t equals = text.rfind('=');
    if (equals == std::string::npos)
      return fail("--as takes KEY=VIEW, such as 'image=uint8[28,28]', not {}", quoteName(text));
    const auto view = View::parse(text.substr(equals + 1));
    if (!view) return fail(view, Remedy::MendViews);
    data.views.insert_or_assign(text.substr(0, equals), *view);
  }
  if (records) {
    const auto listed = RecordSet::parse(*records);
    if (!listed) return fail("--records: {}", listed.error().message);
    data.records = *listed;
  }
  if (where) {
    const auto filter = Filter::parse(*where);
    if (!filter) return fail("--where: {}", filter.error().pointingInto(*where).message);
    data.where = *filter;
  }
  return data;
}

Status Inputs::addTo(CheckRequest& check) const {
  const auto data = request();
  if (!data) return fail(data);
  check.data = *data;
  if (!data->project) return {};
  check.silences.insert(check.silences.end(), data->project->silences.begin(), data->project->silences.end());
  const auto labels = data->project->localFile("labels");
  if (!labels || check.labels || std::ranges::any_of(paths, isScan)) return {};
  return LabelMap::read(*labels).map([&](LabelMap map) { check.labels = std::move(map); });
}

}  // namespace rs
