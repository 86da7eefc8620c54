#include "ui/document/labelling.h"

#include <algorithm>

#include "core/checks/label_guessing.h"
#include "core/checks/label_map.h"
#include "core/dataset/places.h"
#include "core/storage/address.h"
#include "ui/document/document.h"
#include "ui/document/settings.h"
#include "ui/document/strings.h"

namespace rs {
namespace {

void keepLabelFile(const Document& document, const std::optional<std::string>& name) {
  const auto& files = document.project().shared()->files;
  if ((files.contains("labels") ? std::optional(files.at("labels")) : std::nullopt) != name)
    document.project().edit([name](ProjectEditor& editor) { editor.setFile("labels", name); });
}

}  // namespace

Labelling::Labelling(Document& document) : document_(document) {
  connect(&document, &Document::stateChanged, this, &Labelling::followState);
  connect(&document, &Document::readingsChanged, this, &Labelling::findLabelMap);
}

void Labelling::followState() {
  if (document_.state() == Document::State::Empty) {
    looking_.cancel();
    looked_ = false;
    offer_.reset();
    forget();
  } else if (document_.state() == Document::State::Indexing) {
    const ProjectSession& project = document_.project();
    // Only an address that the user gave for this very data is fetched.
    if (const auto kept = project.shared()->files.find("labels");
        !forNextDataset_ && kept != project.shared()->files.end() && (!isAddress(kept->second) || !project.isSaved()))
      forNextDataset_ = kept->second;
    if (const auto path = std::exchange(forNextDataset_, std::nullopt)) open(*path);
  }
}

void Labelling::open(const Path& path) {
  const Path whole = wholeName(path);
  if (document_.names().empty()) {
    forNextDataset_ = whole;
    return;
  }
  reading_.start([this, whole](const Job::Context& job) {
    auto read = LabelMap::read(whole, job.stop);
    if (!read) {
      return job.post([this, passing = read.error().remedy == Remedy::TryAgain,
                       why = "The label map was not opened: " + shown(read.error().message)] {
        // Forget a missing file, so that it is not reported at every opening.
        if (!map_ && !passing && !document_.project().isSaved()) keepLabelFile(document_, std::nullopt);
        emit failed(why);
      });
    }
    const auto map = std::make_shared<const LabelMap>(std::move(*read));
    job.post([this, map, ofRecords = ClassNaming(*map, false), ofObjects = ClassNaming(*map, true)] {
      map_ = map;
      document_.setInput("labels", {map->path});
      ofRecords_ = ofRecords;
      ofObjects_ = ofObjects;
      // Opening local files must not use the network, nor a setting hold a secret.
      const std::string& name = map->path.native();
      if (!isAddress(name) || (!hasSecret(name) && isAddress(document_.names().front())))
        keepLabelFile(document_, name);
      emit changed();
    });
  });
}

void Labelling::close() {
  keepLabelFile(document_, std::nullopt);
  forget();
}

void Labelling::forget() {
  reading_.cancel();
  map_.reset();
  document_.setInput("labels", {});
  ofRecords_ = ofObjects_ = {};
  emit changed();
}

ClassNaming Labelling::naming() const {
  const auto namesObjects = [](const std::string& key) { return isDetectionKey(key) && namesLabel(key); };
  return map_ && std::ranges::any_of(document_.keys(), namesObjects) ? ofObjects_ : ofRecords_;
}

void Labelling::findLabelMap() {
  if (std::exchange(looked_, true)) return;
  looking_.start([this, keys = document_.keys(), first = document_.dataset()->shard(0).file](const Job::Context& job) {
    if (std::ranges::none_of(keys, namesLabel)) return;
    job.post([this, found = labelMapBeside(first, job.stop)] {
      offer_ = found;
      emit offerChanged();
    });
  });
}

}  // namespace rs

#include "moc_labelling.cpp"
