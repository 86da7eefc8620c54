#include "core/tasks/scan.h"

#include <re2/re2.h>

#include "core/base/hash.h"
#include "core/base/output.h"
#include "core/checks/analysis/rule_runner.h"
#include "core/dataset/places.h"
#include "core/scans/merging.h"
#include "core/spec/read/spec_reader.h"
#include "core/storage/address.h"
#include "core/tasks/checkers.h"

namespace rs {
namespace {

Status requireScanOutput(const ScanOutput& output) {
  if (Status local = requireLocalOutput(output.path.native()); !local) return local;
  // With a slip such as `-o train-*`, the name is that of a shard.
  if (!isNamedAsScan(output.path.native())) return fail("{} must end in .rscan", output.path.string());
  if (output.partitions > ScanOutput::kMaxPartitions)
    return fail("the fingerprints may have at most {} partitions", ScanOutput::kMaxPartitions);
  return OutputFile::create(output.path).map([](const auto&) {});
}

/// It may lie on a file system that only the caller can read, such as hdfs://.
std::string wholeOriginal(const std::string& name) {
  if (name.find("://") == std::string::npos) return wholeName(name);
  if (isAddress(name)) return publicName(name);
  std::string plain = name.substr(0, name.find('?'));
  RE2::Replace(&plain, "://[^/@]*:[^/@]*@", "://");
  return plain;
}

std::string digestOf(std::string_view content) {
  return fmt::format("{:016x}", hashOf(content));
}

/// All that must be equal in scans that are merged.
std::map<std::string, std::string> optionsOf(const ScanRequest& request, const Selection& data) {
  const CheckRequest& check = request.check;
  std::map<std::string, std::string> options;
  if (check.data.where) options["--where"] = check.data.where->text();
  if (check.data.records) options["--records"] = recordsText(*check.data.records, check.data.records->size());
  if (const std::uint64_t head = data.dataset->fileList().head; head > 0) options["--head"] = std::to_string(head);
  for (const auto& [key, view] : data.readings.views()) options["--as"] += fmt::format("{}={}\n", key, view.text());
  std::set<std::string> silences;
  for (const Silence& silence : check.silences) silences.insert(silence.text());
  for (const std::string& silence : silences) options["--ignore"] += silence + '\n';
  if (check.labels) {
    std::string content = fmt::format("{}\n{}\n", check.labels->hasIds, fmt::join(check.labels->names, "\n"));
    for (const auto& [id, name] : check.labels->classes) content += fmt::format("{} {}\n", id, name);
    options["--labels"] = digestOf(content);
  }
  if (check.data.translator) options["--message"] = check.data.translator->traits().title;
  if (const VocabularyPtr& words = data.readings.vocabulary()) options["--vocab"] = std::to_string(words->size());
  if (request.specText) options["--spec"] = digestOf(*request.specText);
  if (check.model) {
    options["--model"] = digestOf(readFile(check.model->model.files().at(0), Model::kMaxFileSize).value_or("")) +
                         digestOf(check.model->choices.text());
  }
  if (check.function) {
    const FunctionChoice& choice = check.function->choice();
    options["--run"] =
        fmt::format("{} {} {}", digestOf(readFile(choice.file, UINT32_MAX).value_or("")), choice.function, check.batch);
  }
  return options;
}

/// Settles the files before any is read, since their names decide which values are sampled.
Result<std::vector<std::uint64_t>> listForScan(ScanRequest& request, const TaskContext& context) {
  DataRequest& data = request.check.data;
  if (!data.dataset && std::ranges::any_of(data.names, isScan))
    return fail("a saved scan cannot be scanned; `recordscope merge` joins scans");
  if (request.problem) {
    if (data.names.size() != 1) return fail("only one file can be called unreadable");
    const auto list = std::make_shared<FileList>(FileList{.files = {{publicName(data.names[0])}}, .head = data.head});
    const Shard shard{list->files[0], {.complete = true}, *request.problem};
    data.dataset = std::make_shared<const Dataset>(list, std::vector{std::make_shared<const Shard>(shard)});
    data.readings = Readings();
  } else if (!data.dataset) {
    auto list = listFiles(data.names, context.stop);
    if (!list) return fail(list);
    if (list->framesPerRecord > 1) return fail("a folder from Dataset.save cannot be saved as a scan");
    list->head = data.head;
    list->closed = context.stop;
    // The order that the files will have wherever the scan is opened.
    std::ranges::stable_sort(list->files, comesBefore,
                             [](const ListedFile& file) { return ScannedFile{wholeName(file.path)}; });
    data.files = std::move(*list);
  }
  const std::vector<ListedFile>& files = data.dataset ? data.dataset->fileList().files : data.files->files;
  if (request.original && files.size() != 1)
    return fail("only one file can be given another name, not {}", files.size());
  // One shard of many need not have every key.
  if (files.size() == 1) data.checksKeys = false;
  std::vector<std::uint64_t> salts;
  for (const ListedFile& file : files) salts.push_back(hashOf(wholeOriginal(request.original.value_or(file.path))));
  return salts;
}

ScanHead headOf(const ScanRequest& request, const Selection& data) {
  const FileList& list = data.dataset->fileList();
  ScanHead head{.options = optionsOf(request, data),
                .head = list.head,
                .silences = request.check.silences,
                .spec = request.specText,
                .missing = list.missing};
  for (const Rule rule : rulesUnfitFor(list)) head.silences.push_back({rule});
  if (request.check.labels) head.labelsName = request.check.labels->path.filename();
  for (const auto& shard : data.dataset->shards()) head.files.push_back(ScannedFile::of(*shard));
  for (MissingShards& missing : head.missing) missing.first = wholeName(missing.first);
  if (request.original) {
    ScannedFile& file = head.files[0];
    file.path = wholeOriginal(*request.original);
    file.wasRelative = false;
    file.index.version.modifiedNs = 0;
    head.missing.clear();
  }
  return head;
}

void addVerdicts(ScanState& state, Findings findings, const Dataset& dataset, const ScanHead& head) {
  sortBySeverity(findings);
  for (Finding& finding : findings) {
    Verdict verdict{.origin = head.files[0].path};
    for (const std::uint64_t record : finding.records.first(kListedRecords + 1))
      verdict.records.add(dataset.idOf(record));
    verdict.finding = std::move(finding);
    state.verdicts.push_back(std::move(verdict));
  }
}

/// The fingerprints go first: a scan is of use without them, and those of no scan are passed over.
Result<ScanOutcome> save(const ScanOutput& output, const ScanHead& head, ScanState& state,
                         FingerprintSorter* fingerprints, const TaskContext& context) {
  context.progress("Saving", 0);
  if (output.partitions > 0) {
    ScanHead partitioned = head;
    partitioned.partitions = output.partitions;
    const Status written = writeFingerprints(output.path, partitioned, *fingerprints, context.stop);
    if (!written) return fail(written);
  }
  if (context.stop.stop_requested()) return fail("stopped; nothing was written");
  return writeScan(output.path, head, state).map([&] {
    return ScanOutcome{head.records(), head.files.size(), state.repeatsAreWhole};
  });
}

}  // namespace

Result<ScanOutcome> runScan(ScanRequest request, const TaskContext& context) {
  if (const Status usable = requireScanOutput(request.output); !usable) return fail(usable);
  CheckRequest& check = request.check;
  check.output = request.output.path;
  check.earlier = {};
  if (request.specText) {
    const auto spec = parseSpec(*request.specText);
    if (!spec) return fail("--spec: {}", spec.error().message);
    check.spec = *spec;
  }
  const auto salts = listForScan(request, context);
  if (!salts) return fail(salts);
  Checkers checkers;
  checkers.salts = *salts;
  const auto data = checkers.scan(check, context);
  if (!data) return fail(data);
  const Dataset& dataset = *data->dataset;
  const ScanHead head = headOf(request, *data);
  ScanState state{.readings = data->readings, .analyzer = checkers.analyzer, .dryRunner = checkers.spec};
  if (check.function) {
    auto run = runFunction(dataset, data->records, *check.function, check.batch, context.scanning("Running"));
    if (!run) return fail(run);
    addVerdicts(state, std::move(run->findings), dataset, head);
  }
  if (checkers.model && dataset.recordCount() > 0) {
    DryRun run = checkers.model->finish(dataset, data->records, context.stop);
    for (const FeatureSpec& feature : run.spec.features) state.modelKeys.push_back(feature.key);
    addVerdicts(state, std::move(run.findings), dataset, head);
  }
  const auto conflicts = checkers.analyzer->rules().conflicts().findings(dataset, context.stop);
  if (!conflicts) return fail(conflicts);
  addVerdicts(state, *conflicts, dataset, head);
  if (const Status sampled = data->sampled(); !sampled) return fail(sampled);
  FingerprintSorter& fingerprints = checkers.analyzer->rules().fingerprints();
  const auto repeats = RepeatTally::among(fingerprints, context.stop);
  if (!repeats) return fail(repeats);
  state.repeats = *repeats;
  return save(request.output, head, state, &fingerprints, context).map([&](ScanOutcome outcome) {
    outcome.records = data->records.size();
    return outcome;
  });
}

Result<ScanOutcome> runMerge(std::span<const std::string> names, const ScanOutput& output, const TaskContext& context) {
  if (const Status usable = requireScanOutput(output); !usable) return fail(usable);
  auto merged = mergeScans(names, {.wantsFingerprints = output.partitions > 0,
                                   .stop = context.stop,
                                   .onProgress = [&](double share) { context.progress("Merging", share); }});
  if (!merged) return fail(merged);
  if (output.partitions > 0 && !merged->fingerprints)
    return fail("not every scan has its fingerprints, so those of the whole cannot be written");
  return save(output, merged->head, merged->state, merged->fingerprints.get(), context);
}

}  // namespace rs
