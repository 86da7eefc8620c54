#include "ui/document/document.h"

#include <algorithm>
#include <cstring>

#include "core/dataset/open.h"
#include "core/media/infer/sampling.h"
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
  connect(&indexing_, &Job::threw, this,
          [this] { setState(dataset_ ? State::Changed : State::Failed, "the files could not be indexed"); });
}

void Document::open(DatasetNames names) {
  close();
  for (std::string& name : names) {
    std::error_code ignored;
    const Path path = std::filesystem::absolute(name, ignored);
    name = (path.has_filename() ? path : path.parent_path()).lexically_normal();
  }
  names_ = std::move(names);
  readings_ = withViews({}, Settings(names_).views());
  setState(State::Indexing);
  indexing_.start([this, wanted = names_](const Job::Context& job) {
    const auto onProgress = [&](const DatasetPtr& partial) { job.post([this, partial] { setDataset(partial); }); };
    job.post([this, opened = openDataset(wanted, {job.stop, onProgress})] { finishOpening(opened); });
  });
}

void Document::close() {
  indexing_.cancel();
  sampling_.cancel();
  names_.clear();
  dataset_.reset();
  sampledRecords_ = 0;
  sampledComplete_ = false;
  readings_ = {};
  pictureKeys_.clear();
  keys_.clear();
  knownKeys_.clear();
  emit reset();
  setState(State::Empty);
}

void Document::finishOpening(const Result<DatasetPtr>& opened) {
  const Status usable = opened.and_then([](const DatasetPtr& dataset) { return requireRecordFiles(*dataset); });
  if (!usable) {
    setState(dataset_ ? State::Changed : State::Failed, usable.error().message);
  } else if (dataset_ && (*opened)->recordCount() < dataset_->recordCount()) {
    setState(State::Changed, "a file shrank while it was being indexed");
  } else {
    setDataset(*opened);
    Settings().addRecentDataset(names_);
    setState(State::Open);
  }
}

void Document::setState(State state, std::string problem) {
  state_ = state;
  problem_ = std::move(problem);
  state == State::Open ? followTimer_.start() : followTimer_.stop();
  emit stateChanged();
}

void Document::setDataset(DatasetPtr dataset) {
  const DatasetPtr before = std::exchange(dataset_, std::move(dataset));
  if (needsSampling() && !sampling_.busy()) sample(true);
  emit datasetChanged(before);
}

/// The first sample may have had too few records, or only those at the start.
bool Document::needsSampling() const {
  const std::uint64_t count = dataset_->recordCount();
  return sampledRecords_ < std::min<std::uint64_t>(kSampledRecords, count) ||
         (count > 0 && dataset_->complete() && !sampledComplete_);
}

void Document::sample(bool infer) {
  sampling_.start([this, infer, dataset = dataset_, known = readings_](const Job::Context& job) {
    const Readings readings = infer ? withViews(inferReadings(*dataset, {}, job.stop), known.views()) : known;
    job.post([this, infer, readings, count = dataset->recordCount(), complete = dataset->complete(),
              keys = sampleKeys(*dataset, readings, kSampledRecords)] {
      readings_ = readings;
      pictureKeys_ = keys.pictures;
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
  readings_ = readings_.with(key, view);
  Settings(names_).setViews(readings_.views());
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
  if (indexing_.busy()) return;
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
  const QString first = shown(Path(names.front()).filename().string(), 80);
  return names.size() == 1 ? first : first + qt(fmt::format(" and {} more", grouped(names.size() - 1)));
}

}  // namespace rs

#include "moc_document.cpp"
