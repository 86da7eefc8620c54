#include "app/cli/commands.h"
#include "app/cli/inputs.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "core/checks/files/container_rules.h"
#include "core/dataset/record_reader.h"

namespace rs {
namespace {

void printInfoJson(const Dataset& dataset, PayloadKind payload, const Inputs& inputs) {
  JsonWriter json;
  inputs.begin(json).field("records", dataset.recordCount()).field("payload", payloadName(payload));
  json.key("files").beginList();
  for (const auto& shard : dataset.shards()) {
    if (shard->isStray()) continue;
    json.beginObject().field("path", shard->file.path.string());
    json.field("compression", compressionName(shard->index.compression)).field("records", shard->index.records());
    json.field("bytes", shard->index.version.size).endObject();
  }
  printJson(json.endList().endObject());
}

void printInfoText(const Dataset& dataset, PayloadKind payload) {
  std::string rows;
  std::size_t files = 0;
  for (const auto& shard : dataset.shards()) {
    if (shard->isStray()) continue;
    ++files;
    const FileIndex& index = shard->index;
    rows +=
        fmt::format("{:>13}  {:>9}  {:<11}  {:<10}  {}\n", grouped(index.records()), roughSize(index.version.size),
                    compressionName(index.compression), healthOf(*shard).text, printable(shard->file.path.string()));
  }
  print(fmt::format("{} in {}\n", counted(dataset.recordCount(), "record"), counted(files, "file")));
  if (dataset.recordCount() > 0) {
    print(fmt::format("Payload, judged by the first records: {}\n", payloadName(payload)));
  }
  print(fmt::format("\n{:>13}  {:>9}  {:<11}  {:<10}  file\n{}", "records", "size", "compression", "health", rows));
}

}  // namespace

void addInfo(Command& program) {
  Command command = program.subcommand("info", "Count the records and list the files");
  const auto inputs = std::make_shared<Inputs>();
  inputs->addPathsTo(command);
  command.onRun([inputs] {
    return inputs->request()
        .and_then([](const DataRequest& data) {
          return selectRecords(data, {.needsReadings = false, .scanFollows = false}, terminalContext());
        })
        .and_then([&](const Selection& data) {
          const PayloadKind payload = payloadKindOf(*data.dataset);
          return data.sampled().map([&] {
            inputs->json ? printInfoJson(*data.dataset, payload, *inputs) : printInfoText(*data.dataset, payload);
            return Exit::Fine;
          });
        });
  });
}

}  // namespace rs
