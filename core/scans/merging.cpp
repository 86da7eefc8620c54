#include "core/scans/merging.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/dataset/places.h"
#include "core/scans/fields.h"
#include "core/storage/address.h"

namespace rs {
namespace {

using Content = ScanHead::Content;
using Parts = std::vector<const ScanReader*>;

struct Inputs {
  std::vector<ScanReader> readers;
  FileSystemPtr remote;

  FileSystemPtr fileSystemFor(const std::string& name) {
    if (isAddress(name) && !remote) remote = fileSystemOf(name);
    return isAddress(name) ? remote : localFileSystem();
  }

  Status add(const std::string& name, const std::stop_token& stop) {
    const FileSystemPtr fileSystem = fileSystemFor(name);
    const auto addFile = [&](const std::string& file) {
      return ScanReader::open(file, fileSystem, stop).map([&](ScanReader reader) {
        readers.push_back(std::move(reader));
      });
    };
    const auto status = fileSystem->stat(name, stop);
    if (!status) return fail(status);
    if (!status->isFolder) return addFile(name);
    auto entries = fileSystem->list(name, stop);
    if (!entries) return fail(entries);
    // Those are found later, and passed over if they do not fit.
    std::set<Path> besideScans;
    for (const Path& entry : *entries) {
      if (isNamedAsScan(entry.native())) besideScans.insert(fingerprintsBeside(entry));
    }
    std::erase_if(*entries, [&](const Path& entry) {
      return besideScans.contains(entry) ||
             (!isNamedAsScan(entry.native()) && !entry.extension().native().starts_with(".rprints"));
    });
    if (entries->empty()) return fail("the folder {} holds no saved scans", name);
    for (const Path& entry : *entries) {
      if (Status added = addFile(entry); !added) return added;
    }
    return {};
  }

  [[nodiscard]] Parts of(Content content) const {
    Parts parts;
    for (const ScanReader& reader : readers) {
      if (reader.head().content == content) parts.push_back(&reader);
    }
    return parts;
  }
};

Status requireSameOptions(const ScanReader& one, const ScanReader& other) {
  std::vector<std::pair<std::string, std::string>> differences;
  std::ranges::set_symmetric_difference(one.head().options, other.head().options, std::back_inserter(differences));
  if (differences.empty() && (one.head().content != Content::Scan || other.head().content != Content::Scan ||
                              one.head().spec.has_value() == other.head().spec.has_value()))
    return {};
  return fail("{} and {} were made with different options: {}. Scan their files again, alike", one.name(), other.name(),
              differences.empty() ? "--spec" : differences[0].first);
}

/// Another scan may have read it.
bool isUnread(const ScannedFile& file) {
  return !file.problem.empty() && file.index.records() == 0;
}

Status requireSameVersion(const ScanReader& one, const ScannedFile& its, const ScanReader& other,
                          const ScannedFile& theirs) {
  if (its.isSameVersion(theirs) && its.index.records() == theirs.index.records()) return {};
  return fail("{} and {} are of different versions of {}; leave out the older", one.name(), other.name(), its.path);
}

/// Without those whose files are all in another, and in the order of their files.
Result<Parts> distinctParts(Parts parts) {
  std::ranges::stable_sort(parts, std::greater(), [](const ScanReader* part) {
    const std::vector<ScannedFile>& files = part->head().files;
    return std::pair(std::ssize(files) - std::ranges::count_if(files, isUnread), files.size());
  });
  std::map<std::string_view, std::pair<const ScanReader*, const ScannedFile*>> owners;
  std::set<std::string_view> known;
  Parts kept;
  for (const ScanReader* part : parts) {
    const std::vector<ScannedFile>& files = part->head().files;
    std::map<const ScanReader*, std::string_view> shared;
    bool addsFiles = false;
    for (const ScannedFile& file : files) {
      const auto owner = isUnread(file) ? owners.end() : owners.find(file.path);
      addsFiles = addsFiles || (isUnread(file) ? !known.contains(file.path) : owner == owners.end());
      if (owner == owners.end()) continue;
      const auto [other, theirs] = owner->second;
      if (const Status same = requireSameVersion(*other, *theirs, *part, file); !same) return fail(same);
      shared.try_emplace(other, file.path);
    }
    if (shared.size() > (addsFiles ? 0 : 1)) {
      return fail(
          "{} and {} overlap: both have {}, and each has files that the other lacks. Merge scans of separate files",
          shared.begin()->first->name(), part->name(), shared.begin()->second);
    }
    if (!addsFiles) continue;
    kept.push_back(part);
    for (const ScannedFile& file : files) {
      known.insert(file.path);
      if (!isUnread(file)) owners.try_emplace(file.path, part, &file);
    }
  }
  std::ranges::sort(kept, comesBefore, [](const ScanReader* part) -> const auto& { return part->head().files[0]; });
  return kept;
}

ScanHead headOfAll(const Parts& parts) {
  ScanHead head = parts[0]->head();
  if (parts.size() == 1) return head;
  for (const ScanReader* part : std::span(parts).subspan(1))
    head.files.insert(head.files.end(), part->head().files.begin(), part->head().files.end());
  std::ranges::stable_sort(head.files, {}, isUnread);
  std::ranges::stable_sort(head.files, comesBefore);
  head.files.erase(std::ranges::unique(head.files, {}, &ScannedFile::path).begin(), head.files.end());
  ShardFamilies named;
  for (const ScannedFile& file : head.files) named.add(file.path);
  head.missing = named.missing();
  return head;
}

class Merger {
 public:
  Merger(ScanHead head, const MergeOptions& options) : options_(options), merged_{std::move(head)} {
    const std::vector<ScannedFile>& files = merged_.head.files;
    for (std::size_t number = 0; number < files.size(); ++number) numbers_.emplace(files[number].path, number);
    whole_ = {
        .fileCount = files.size(), .minRecords = merged_.head.records(), .keepsFilesApart = options.keepsFilesApart};
  }

  Status addScans(const Parts& parts) {
    Status status;
    std::stop_source halt;
    const std::stop_callback relay(options_.stop, [&] { halt.request_stop(); });
    const auto load = [&](std::size_t place, std::size_t) -> Delivery {
      const auto state = std::make_shared<Result<ScanState>>(stateOf(*parts[place]));
      return [&, place, state] {
        if (status) status = state->and_then([&](ScanState& more) { return add(more, place == 0); });
        if (!status) halt.request_stop();
        if (options_.onProgress)
          options_.onProgress(static_cast<double>(place + 1) / static_cast<double>(parts.size()));
      };
    };
    runInOrder(parts.size(), load, halt.get_token());
    if (std::ranges::count_if(parts, [](const ScanReader* part) { return part->head().records() > 0; }) > 1)
      merged_.state.repeatsAreWhole = false;
    return options_.stop.stop_requested() ? fail("merging was stopped") : status;
  }

  /// Those of one partition.
  Status addFingerprints(const Parts& parts) {
    auto all = std::make_unique<FingerprintSorter>();
    Status status = requireEveryFile(parts);
    for (const ScanReader* part : parts) {
      if (status)
        status = renumberingOf(*part).and_then(
            [&](const Renumbering& renumbering) { return part->addFingerprintsTo(*all, renumbering, options_.stop); });
    }
    const auto repeats = status.and_then([&] { return RepeatTally::among(*all, options_.stop); });
    if (!repeats) return fail(repeats);
    merged_.state.partitions[parts[0]->head().partition] = *repeats;
    if (!options_.wantsFingerprints) return {};
    if (merged_.fingerprints) all->merge(*merged_.fingerprints);
    merged_.fingerprints = std::move(all);
    return {};
  }

  Status addRepeats(const ScanReader& part) {
    return requireEveryFile({&part}).and_then([&] { return stateOf(part); }).map([&](ScanState more) {
      merged_.state.partitions.merge(more.partitions);
    });
  }

  /// `partitions` is 0 if there were no fingerprints.
  Result<MergedScan> finish(std::uint64_t partitions) && {
    ScanState& state = merged_.state;
    merged_.head.partition = 0;
    if (merged_.head.content != Content::Scan) {
      merged_.head.content = Content::Repeats;
    } else if (state.partitions.size() < partitions) {
      return fail("the fingerprints are in {} partitions, of which only {} were given", partitions,
                  state.partitions.size());
    } else if (partitions > 0) {
      state.repeats = {};
      for (const auto& [number, repeats] : std::exchange(state.partitions, {})) state.repeats.merge(repeats);
      state.repeatsAreWhole = true;
    }
    return std::move(merged_);
  }

 private:
  Status add(ScanState& more, bool isFirst) {
    const bool whole = merged_.state.repeatsAreWhole && more.repeatsAreWhole;
    if (isFirst) merged_.state = std::move(more);
    Status merged = isFirst ? Status() : merged_.state.merge(more);
    merged_.state.repeatsAreWhole = whole;
    return merged;
  }

  [[nodiscard]] Result<Renumbering> renumberingOf(const ScanReader& part) const {
    Renumbering renumbering{.whole = whole_};
    for (const ScannedFile& file : part.head().files) {
      const auto known = numbers_.find(file.path);
      if (known == numbers_.end()) return fail("{} is of {}, which none of the scans has", part.name(), file.path);
      const ScannedFile& ours = merged_.head.files[known->second];
      if (file.problem.empty() && (!file.isSameVersion(ours) || file.index.records() != ours.index.records()))
        return fail("{} is of another version of {} than its scan", part.name(), file.path);
      renumbering.files.push_back({known->second, std::min(file.index.records(), ours.index.records())});
    }
    return renumbering;
  }

  [[nodiscard]] Result<ScanState> stateOf(const ScanReader& part) const {
    return renumberingOf(part).and_then([&](const Renumbering& to) { return part.state(to, options_.stop); });
  }

  [[nodiscard]] Status requireEveryFile(const Parts& parts) const {
    std::set<std::string_view> paths;
    for (const ScanReader* part : parts) {
      for (const ScannedFile& file : part->head().files) {
        if (file.problem.empty()) paths.insert(file.path);
      }
    }
    for (const ScannedFile& file : merged_.head.files) {
      if (file.index.records() > 0 && !paths.contains(file.path))
        return fail("the fingerprints of {} were not given along with {}", file.path, parts[0]->name());
    }
    return {};
  }

  const MergeOptions& options_;
  MergedScan merged_;
  std::map<std::string, std::size_t> numbers_;
  PieceInfo whole_;
};

/// Those of every scan, or none. What was left by an earlier scan of the same name is passed over.
std::vector<ScanReader> fingerprintsBesideAll(const Parts& scans, Inputs& inputs, const std::stop_token& stop) {
  std::vector<ScanReader> found;
  for (const ScanReader* scan : scans) {
    auto beside = ScanReader::open(fingerprintsBeside(scan->name()), inputs.fileSystemFor(scan->name()), stop);
    const auto isSame = [](const ScannedFile& one, const ScannedFile& other) {
      return one.path == other.path && one.isSameVersion(other);
    };
    if (beside && beside->head().content == Content::Fingerprints && beside->head().partitions == 1 &&
        beside->head().options == scan->head().options &&
        std::ranges::equal(beside->head().files, scan->head().files, isSame)) {
      found.push_back(std::move(*beside));
    } else if (scan->head().records() > 0) {
      return {};
    }
  }
  return found;
}

}  // namespace

Result<MergedScan> mergeScans(std::span<const std::string> names, const MergeOptions& options) {
  Inputs inputs;
  for (const std::string& name : names) {
    if (const Status added = inputs.add(publicName(name), options.stop); !added) return fail(added);
  }
  for (const ScanReader& reader : inputs.readers) {
    if (const Status same = requireSameOptions(inputs.readers[0], reader); !same) return fail(same);
  }
  const auto scans = distinctParts(inputs.of(Content::Scan));
  if (!scans) return fail(scans);
  if (scans->size() > 1 && scans->front()->head().options.contains("--records"))
    return fail("{} was made with --records, whose numbers hold only among its own files", scans->front()->name());

  Parts fingerprints = inputs.of(Content::Fingerprints);
  const Parts repeats = inputs.of(Content::Repeats);
  const bool looksBeside = fingerprints.empty() && repeats.empty() && (scans->size() > 1 || options.wantsFingerprints);
  const std::vector<ScanReader> beside = fingerprintsBesideAll(looksBeside ? *scans : Parts(), inputs, options.stop);
  for (const ScanReader& reader : beside) fingerprints.push_back(&reader);

  Parts partitioned = fingerprints;
  partitioned.insert(partitioned.end(), repeats.begin(), repeats.end());
  const std::uint64_t partitions = partitioned.empty() ? 0 : partitioned[0]->head().partitions;
  for (const ScanReader* part : partitioned) {
    if (part->head().partitions != partitions)
      return fail("{} and {} were made with different --partitions", partitioned[0]->name(), part->name());
  }
  const auto ofFiles = scans->empty() ? distinctParts(partitioned) : scans;
  if (!ofFiles) return fail(ofFiles);

  Merger merger(headOfAll(*ofFiles), options);
  Status status = merger.addScans(*scans);
  std::map<std::uint64_t, Parts> byPartition;
  for (const ScanReader* part : fingerprints) byPartition[part->head().partition].push_back(part);
  for (const auto& [number, parts] : byPartition) {
    if (status) status = distinctParts(parts).and_then([&](const Parts& each) { return merger.addFingerprints(each); });
  }
  for (const ScanReader* part : repeats) {
    if (status) status = merger.addRepeats(*part);
  }
  auto merged = status.and_then([&] { return std::move(merger).finish(partitions); });
  if (merged && byPartition.size() < partitions) merged->fingerprints.reset();
  return merged;
}

}  // namespace rs
