#include "core/dataset/translation.h"

#include "core/dataset/places.h"
#include "core/dataset/record_reader.h"
#include "core/messages/fields.h"
#include "core/messages/structure.h"

namespace rs {

TranslatorPtr translatorOf(const Dataset& dataset, const std::stop_token& stop) {
  constexpr std::size_t kSamples = 8;
  constexpr std::size_t kEnoughBytes = 4 << 20;
  const FileList& list = dataset.fileList();
  if (list.translator || list.guess->made || dataset.recordCount() == 0) return list.knownTranslator();
  std::vector<std::string> samples;
  std::size_t bytes = 0;
  const Status read =
      RecordReader(dataset, stop, RecordReader::AsStored{}).forEach(dataset.allRecords(), [&](const Record& record) {
        if (record.damage != nullptr) return true;
        if (!record.payload.empty() && Example(record.payload).kind() != PayloadKind::Other) {
          samples.clear();
          return false;
        }
        bytes += samples.emplace_back(record.payload).size();
        return samples.size() < kSamples && bytes < kEnoughBytes;
      });
  if (!read) return nullptr;
  std::call_once(list.guess->once, [&] {
    list.guess->translator = translatorFitting(samples);
    list.guess->made = true;
  });
  return list.knownTranslator();
}

void noteSavedDataset(FileList& list, const std::stop_token& stop) {
  constexpr std::uint64_t kMaxSize = 16 << 20;
  const auto folderOf = [](const ListedFile& file) {
    return Path(wholeName(file.path)).parent_path().parent_path().parent_path();
  };
  const auto isSnapshot = [](const ListedFile& file) { return file.path.extension() == ".snapshot"; };
  if (list.files.empty() || !std::ranges::all_of(list.files, isSnapshot) || !list.files[0].hasNeighbours()) return;
  const Path folder = folderOf(list.files[0]);
  const FileSystem& fileSystem = *list.files[0].fileSystem;
  const auto metadata = readBytesAt(fileSystem, folder / "snapshot.metadata", kMaxSize, stop);
  if (!metadata) return;
  // It has the run's id in field 2, and a byte for each component's dtype in field 5.
  const auto isOfOtherRun = [&](const ListedFile& file) {
    return folderOf(file) == folder &&
           Path(wholeName(file.path)).parent_path().parent_path().filename() != sizedField(*metadata, {2});
  };
  if (!std::ranges::all_of(list.files, isOfOtherRun)) std::erase_if(list.files, isOfOtherRun);
  const std::size_t count = sizedField(*metadata, {5}).size();
  const auto components =
      componentsOf(readBytesAt(fileSystem, folder / "dataset_spec.pb", kMaxSize, stop).value_or(""));
  std::vector<std::string> keys(count);
  for (std::size_t place = 0; place < count; ++place)
    keys[place] = components.size() == count ? components[place].key : std::to_string(place);
  list.framesPerRecord = std::max<std::size_t>(count, 1);
  if (count > 0) list.translator = elementTranslator(std::move(keys));
}

Shard withElements(Shard shard, std::size_t frames) {
  RecordLayout& layout = shard.index.layout;
  if (frames == 1 || !shard.index.complete || !layout.damage.empty() || layout.end.record % frames != 0) return shard;
  shard.frames = std::make_shared<const RecordLayout>(layout);
  layout.end.record /= frames;
  for (Mark& mark : layout.marks) mark.record /= frames;
  const auto repeats = std::ranges::unique(layout.marks, {}, &Mark::record);
  layout.marks.erase(repeats.begin(), repeats.end());
  return shard;
}

}  // namespace rs
