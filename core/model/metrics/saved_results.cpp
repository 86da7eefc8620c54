#include "core/model/metrics/saved_results.h"

#include <fmt/ranges.h>

#include "core/base/hash.h"
#include "core/base/output.h"
#include "core/model/run/protocol.h"

namespace rs {
namespace {

Path savedResultsPath(const Dataset& dataset) {
  return cacheFolder() / "predictions-1" / fmt::format("{:016x}", hashOf(fmt::format("{}", dataset.fileList().names)));
}

void addVersion(std::string& text, const Path& path, const FileVersion& version) {
  text += fmt::format("{} {} {} {}\n", path.native(), version.size, version.modifiedNs, version.changedNs);
}

void dropOldResults(const Path& folder) {
  constexpr std::size_t kKeptDatasets = 10;
  std::error_code ignored;
  std::multimap<std::filesystem::file_time_type, Path> byTime;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored))
    byTime.emplace(entry.last_write_time(ignored), entry.path());
  for (; byTime.size() > kKeptDatasets; byTime.erase(byTime.begin())) remove(byTime.begin()->second, ignored);
}

}  // namespace

std::uint64_t stampOf(const Dataset& dataset, const Model& model, const RunChoices& choices, const RunPlan& plan,
                      const ScoringChoice& scoring) {
  std::string text = fmt::format("{} {} {}\n", choices.text(), scoring.label.value_or(""), dataset.fileList().head);
  for (const auto& [key, view] : plan.readings.views()) text += key + '=' + view.text();
  for (const auto& shard : dataset.shards()) addVersion(text, shard->file.path, shard->index.version);
  std::error_code ignored;
  std::set<Path> files;
  for (const Path& part : model.files()) {
    files.insert(part);
    for (const auto& entry : std::filesystem::recursive_directory_iterator(part, ignored)) files.insert(entry.path());
  }
  for (const Path& file : files) addVersion(text, file, localFileSystem()->versionOf(file).value_or(FileVersion()));
  return hashOf(text);
}

Status saveResults(const Dataset& dataset, std::uint64_t stamp, const ModelResults& results) {
  std::string content;
  const auto append = [&](Bytes bytes) { content += bytes; };
  for (const std::uint64_t record : results.records().first(SIZE_MAX)) {
    const Prediction& prediction = *results.find(record)->prediction;
    protocol::put(append, record);
    protocol::put(append, prediction.outputs);
    protocol::put(append, prediction.error ? std::vector{*prediction.error} : std::vector<std::string>());
    protocol::put(append, prediction.label ? std::vector{*prediction.label} : std::vector<Array>());
  }
  appendRaw(content, combineHashes(stamp, hashOf(content)));
  const Path path = savedResultsPath(dataset);
  std::error_code ignored;
  create_directories(path.parent_path(), ignored);
  permissions(path.parent_path(), std::filesystem::perms::owner_all, ignored);
  return writeFile(path, content, Durability::Cache).map([&] { dropOldResults(path.parent_path()); });
}

ModelResultsPtr loadResults(const Dataset& dataset, std::uint64_t stamp, const ScoringChoice& scoring) {
  const std::string content = readFile(savedResultsPath(dataset), 2 * ModelResults::kMaxOutputBytes).value_or("");
  Bytes rest = Bytes(content).substr(0, content.size() - sizeof stamp);
  if (content.size() <= sizeof stamp || load<std::uint64_t>(rest.end()) != combineHashes(stamp, hashOf(rest)))
    return nullptr;
  std::vector<Prediction> all;
  while (!rest.empty()) {
    Prediction& prediction = all.emplace_back();
    std::vector<std::string> error;
    std::vector<Array> label;
    if (!protocol::take(rest, prediction.record) || !protocol::take(rest, prediction.outputs) ||
        !protocol::take(rest, error) || !protocol::take(rest, label))
      return nullptr;
    if (!error.empty()) prediction.error = std::move(error[0]);
    if (!label.empty()) prediction.label = std::move(label[0]);
  }
  const auto results = std::make_shared<ModelResults>(scoring);
  results->add(std::move(all));
  return results;
}

}  // namespace rs
