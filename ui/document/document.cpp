#include "ui/document/document.h"

#include <algorithm>
#include <cstring>

#include "core/checks/key_interest.h"
#include "core/dataset/open.h"
#include "core/dataset/peek.h"
#include "core/dataset/places.h"
#include "core/media/infer/sampling.h"
#include "core/media/infer/vocabulary_file.h"
#include "core/messages/proto_schema.h"
#include "core/storage/address.h"
#include "core/tasks/open.h"
#include "ui/document/strings.h"

namespace rs {
namespace {

constexpr std::size_t kSampledRecords = 64;

Readings withViews(Readings readings, const Readings::Views& views) {
  for (const auto& [key, view] : views) readings = readings.with(key, view);
  return readings;
}

}  // namespace

Document::Document() {
  // Polling also works on network file systems, and needs no watch for each of 10,000 shards.
  followTimer_.setInterval(500);
  connect(&followTimer_, &QTimer::timeout, this, &Document::follow);
  connect(&looking_, &Job::busyChanged, this, &Document::fetchingChanged);
  connect(&indexing_, &Job::threw, this,
          [this] { setState(dataset_ ? State::Changed : State::Failed, "the files could not be indexed"); });
}

void Document::open(DatasetNames names, const Extent& extent) {
  const Extent kept{extent.head, extent.whole};
  const std::optional<Path> file = extent.project;
  close();
  std::ranges::transform(names, names.begin(), wholeName);
  names_ = std::move(names);
  extent_ = kept;
  project_.open(names_, file);
  readings_ = withViews({}, project_.shared()->views);
  setState(State::Indexing);
  indexing_.start([this, project = project_.shared(),
                   asked = OpenRequest{names_, readings_.views(), extent.head, extent.whole, closed_.get_token()}](
                      const Job::Context& job) {
    OpenRequest request = asked;
    request.translator = readDescriptions(*project, job);
    const auto onIndexed = [&](const DatasetPtr& partial) { job.post([this, partial] { setDataset(partial); }); };
    auto opened = runOpen(request, {.stop = job.stop, .onIndexed = onIndexed});
    const auto analysis =
        opened && opened->analysis ? std::make_shared<const Analysis>(std::move(*opened->analysis)) : nullptr;
    job.post([this, analysis, views = request.views, scan = opened ? opened->scan : nullptr,
              dataset = opened.map([](const OpenOutcome& made) { return made.dataset; })] {
      if (views == readings_.views() && !readings_.vocabulary()) firstAnalysis_ = analysis;
      scan_ = scan;
      finishOpening(dataset);
    });
  });
}

/// On the job's thread. One that cannot be read is told of, and the data opens without it.
TranslatorPtr Document::readDescriptions(const Project& project, const Job::Context& job) {
  const auto tell = [&](const Error& error) {
    job.post([this, why = sentence(error.message)] { emit project_.failed(why); });
  };
  if (const auto file = project.localFile("vocab")) {
    readVocabulary(*file, job.stop)
        .map([&](const VocabularyPtr& words) { job.post([this, words] { readings_ = readings_.with(words); }); })
        .or_else(tell);
  }
  const auto file = project.localFile("proto");
  if (!file) return nullptr;
  return ProtoSchema::read(*file)
      .and_then([&](const ProtoSchema& schema) { return schema.translatorFor(project.message); })
      .or_else(tell)
      .value_or(nullptr);
}

void Document::setVocabulary(const std::optional<std::string>& file) {
  project_.edit([file](ProjectEditor& editor) { editor.setFile("vocab", file); });
  reload();
}

void Document::setMessage(const std::optional<std::string>& proto, const std::string& message) {
  project_.edit([proto, message](ProjectEditor& editor) {
    editor.setFile("proto", proto);
    editor.setMessage(message);
  });
  reload();
}

int Document::dullnessOf(const std::string& key) const {
  const auto found = dullness_.find(key);
  return found != dullness_.end() ? found->second : INT_MAX;
}

void Document::stopIndexing() {
  if (extent_.whole && dataset_ && dataset_->fileList().remoteBytes() > kSmallDownload) return open(names_);
  indexing_.interrupt();
}

DatasetNames Document::dataNames() const {
  if (!scan_) return names_;
  DatasetNames paths;
  for (const ListedFile& file : dataset_->fileList().files) paths.push_back(file.path);
  // One listing of a bucket spares a request for each file.
  constexpr std::size_t kMostNamedOneByOne = 16;
  const std::string& first = paths.front();
  const std::string shared(first.begin(), std::ranges::mismatch(first, paths.back()).in1);
  const bool isOneFamily =
      shared.size() > first.rfind('/') && ShardName::of(first) && dataset_->fileList().missing.empty();
  const bool lists = isAddress(first) && !first.starts_with("http");
  return lists && isOneFamily && paths.size() > kMostNamedOneByOne ? DatasetNames{shared + '*'} : paths;
}

void Document::allowFetching() {
  if (!looking_.busy()) lookFailed_ = false;
  if (!std::exchange(fetchingAllowed_, true) && scan_ && !sampled()) adoptScan();
  emit fetchingAllowed();
}

/// In place of a sample, which would read the files.
void Document::adoptScan() {
  readings_ = withViews(scan_->readings, readings_.views()).with(readings_.vocabulary());
  std::vector<std::string> keys;
  pictureKeys_.clear();
  for (const FeatureProfile& feature : scan_->analysis.profile->features) {
    keys.push_back(feature.key);
    if (readings_.holdsPictures(feature.key)) pictureKeys_.push_back(feature.key);
  }
  if (fetchingAllowed_ || !dataset_->fileList().remote) sampledRecords_ = dataset_->recordCount();
  addKeys(std::move(keys));
  emit readingsChanged();
}

void Document::lookPast(std::uint64_t record) {
  if (!isOnlyLooking() || looking_.busy() || lookFailed_ || record >= dataset_->recordCount()) return;
  std::size_t file = dataset_->shardOf(record);
  if (record + 1 < dataset_->recordsOf(file).end) return;
  while (file < dataset_->shards().size() && dataset_->shard(file).index.complete &&
         dataset_->recordsOf(file).end == record + 1)
    ++file;
  if (file == dataset_->shards().size() || dataset_->recordsOf(file).end > record + 1) return;
  look([file](const DatasetPtr& dataset, const std::stop_token& stop) { return peekFurther(dataset, file, stop); });
}

void Document::lookInto(std::size_t file) {
  if (!isOnlyLooking() || dataset_->shard(file).index.complete || dataset_->recordsOf(file).size() > 0) return;
  look([file](const DatasetPtr& dataset, const std::stop_token& stop) { return peekFurther(dataset, file, stop); });
}

void Document::lookUpTo(std::uint64_t record) {
  look([record](const DatasetPtr& dataset, const std::stop_token& stop) { return peekTo(dataset, record, stop); });
}

void Document::look(std::function<Result<DatasetPtr>(const DatasetPtr&, const std::stop_token&)> further) {
  lookFailed_ = false;
  looking_.start([this, further = std::move(further), dataset = dataset_](const Job::Context& job) {
    job.post([this, longer = further(dataset, job.stop)] {
      lookFailed_ = !longer;
      longer ? setDataset(*longer) : emit fetchFailed(sentence(longer.error().message));
    });
  });
}

void Document::stopFetching() {
  lookFailed_ = true;
  looking_.cancel();
}

void Document::close() {
  if (!names_.empty()) emit closing();
  std::exchange(closed_, {}).request_stop();
  project_.close();
  indexing_.cancel();
  sampling_.cancel();
  looking_.cancel();
  lookFailed_ = false;
  fetchingAllowed_ = false;
  firstAnalysis_.reset();
  scan_.reset();
  names_.clear();
  dataset_.reset();
  sampledRecords_ = 0;
  sampledComplete_ = false;
  readings_ = {};
  pictureKeys_.clear();
  dullness_.clear();
  keys_.clear();
  knownKeys_.clear();
  emit reset();
  setState(State::Empty);
}

void Document::finishOpening(const Result<DatasetPtr>& opened) {
  const Status usable =
      opened.and_then([this](const DatasetPtr& dataset) { return scan_ ? Status() : requireRecordFiles(*dataset); });
  if (!usable) {
    setState(dataset_ ? State::Changed : State::Failed, usable.error().message);
  } else if (dataset_ && (*opened)->recordCount() < dataset_->recordCount()) {
    setState(State::Changed, "a file shrank while it was being indexed");
  } else {
    setDataset(*opened);
    if (scan_) adoptScan();
    if (std::ranges::none_of(names_, [](const std::string& name) { return hasSecret(name) || name == "-"; }))
      Settings().addRecentDataset(names_);
    setState(State::Open);
  }
}

void Document::setState(State state, std::string problem) {
  state_ = state;
  problem_ = std::move(problem);
  state == State::Open && !scan_ ? followTimer_.start() : followTimer_.stop();
  emit stateChanged();
}

void Document::setDataset(DatasetPtr dataset) {
  const DatasetPtr before = std::exchange(dataset_, std::move(dataset));
  if (needsSampling() && !sampling_.busy()) sample(true);
  emit datasetChanged(before);
}

/// The first sample may have had too few records, or only those at the start.
bool Document::needsSampling() const {
  if (scan_) return false;
  const std::uint64_t count = dataset_->recordCount();
  return sampledRecords_ < std::min<std::uint64_t>(kSampledRecords, count) ||
         (count > 0 && dataset_->complete() && !sampledComplete_);
}

void Document::sample(bool infer) {
  sampling_.start([this, infer, dataset = dataset_, known = readings_](const Job::Context& job) {
    const MissedSamples& missed = *dataset->fileList().missedSamples;
    const std::size_t missedBefore = missed.count();
    const Readings readings =
        infer ? withViews(inferReadings(*dataset, {}, job.stop), known.views()).with(known.vocabulary()) : known;
    const SampledKeys keys = sampleKeys(*dataset, readings, kSampledRecords);
    if (const Status read = missed.since(missedBefore); !read)
      return job.post([this, why = read.error().message] { setState(State::Changed, why); });
    job.post([this, infer, readings, keys, dullness = dullnessOfKeys(*dataset, readings),
              count = dataset->recordCount(), complete = dataset->complete()] {
      readings_ = readings;
      pictureKeys_ = keys.pictures;
      dullness_.insert(dullness.begin(), dullness.end());
      if (infer) sampledRecords_ = count;
      if (infer) sampledComplete_ = complete;
      addKeys({keys.all.begin(), keys.all.end()});
      emit readingsChanged();
      if (needsSampling()) sample(true);
    });
  });
}

std::vector<Path> Document::otherInputs() const {
  std::vector<Path> all;
  for (const auto& [role, paths] : inputs_) all.insert(all.end(), paths.begin(), paths.end());
  return all;
}

void Document::setView(const std::string& key, const std::optional<View>& view) {
  firstAnalysis_.reset();
  readings_ = readings_.with(key, view);
  project_.edit([key, view](ProjectEditor& editor) { editor.setView(key, view); });
  if (scan_) return emit readingsChanged();
  if (dataset_) sample(!sampled());
}

void Document::addKeys(std::vector<std::string> keys) {
  std::erase_if(
      keys, [&](const std::string& key) { return knownKeys_.size() >= kMaxKeys || !knownKeys_.insert(key).second; });
  if (keys.empty()) return;
  std::ranges::sort(keys,
                    [](const auto& left, const auto& right) { return strverscmp(left.c_str(), right.c_str()) < 0; });
  keys_.insert(keys_.end(), keys.begin(), keys.end());
  emit keysChanged();
}

void Document::follow() {
  if (indexing_.busy() || isOnlyLooking()) return;
  indexing_.start([this, dataset = dataset_](const Job::Context& job) {
    job.post([this, followed = followFiles(dataset, job.stop)] {
      if (!followed) {
        setState(State::Changed, followed.error().message);
      } else if (*followed != dataset_) {
        setDataset(*followed);
      }
    });
  });
}

QString datasetTitle(const DatasetNames& names) {
  const Path path = names.front();
  const Path whole = path.has_filename() ? path : path.parent_path();
  const QString first =
      shown((whole.filename() == "data" ? whole.parent_path().filename() / "data" : whole.filename()).string(), 80);
  return names.size() == 1 ? first : first + qt(fmt::format(" and {} more", grouped(names.size() - 1)));
}

}  // namespace rs

#include "moc_document.cpp"
