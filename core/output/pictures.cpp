
#include <absl/strings/ascii.h>

#include "core/base/output.h"
#include "core/base/text.h"
#include "core/media/render/render.h"
#include "core/output/export.h"

namespace rs {
namespace {

/// Letters, digits and underscores only, so that no key leads out of the folder or means anything to a shell.
std::string fileNamePart(Bytes key) {
  constexpr std::size_t kMaxLength = 60;
  std::string name;
  for (const char letter : key.substr(0, kMaxLength)) name += absl::ascii_isalnum(letter) ? letter : '_';
  return name;
}

class PictureWriter {
 public:
  PictureWriter(const OutputFolder& folder, const Readings& readings, const std::optional<std::string>& key, int digits)
      : folder_(folder), readings_(readings), key_(key), digits_(digits) {}

  void add(const Record& record) {
    counts.skipped += record.damage != nullptr ? 1 : 0;
    if (record.damage != nullptr || !status) return;
    example_.parse(record.payload);
    number_ = record.number;
    uses_.clear();
    for (const Feature& feature : example_.features()) addFeature(feature);
    for (const FeatureList& list : example_.featureLists())
      std::ranges::for_each(list.steps, [this](const Feature& step) { addFeature(step); });
    counts.records += uses_.empty() ? 0 : 1;
  }

  Exported counts;
  Status status;

 private:
  void addFeature(const Feature& feature) {
    if (key_ && feature.key != *key_) return;
    feature.forEachString([&](Bytes value) { addValue(onlyString(feature, value)); });
    if (feature.type != FeatureType::Binary) addValue(feature);
  }

  void addValue(const Feature& single) {
    const Reading reading = readings_.read(example_, single);
    if (std::string buffer; isEncodedPicture(reading.kind)) {
      const auto content = unwrap(single.stringAt(0), reading.wrapping, buffer);
      counts.undecodable += content ? 0 : 1;
      if (content) write(single.key, mediaFormat(reading.kind).extension, *content);
      return;
    }
    if (reading.display != Display::Picture && !(key_ && reading.geometry())) return;
    const auto decoded = decode(single, 0, reading);
    const auto geometry = decoded ? decoded->geometry() : std::nullopt;
    counts.undecodable += geometry ? 0 : 1;
    for (std::size_t frame = 0; geometry && frame < geometry->frames && status; ++frame) {
      const auto png = render(*decoded, {.frame = frame}).and_then(encodePng);
      png ? write(single.key, "png", *png) : void(status = fail("record {}: {}", number_, png.error().message));
    }
  }

  void write(Bytes key, std::string_view ending, Bytes content) {
    const std::string name = fileNamePart(key);
    const std::size_t place = uses_[absl::AsciiStrToLower(name)]++;
    const std::string again = place == 0 ? "" : fmt::format("-{}", place);
    if (status) status = folder_.add(fmt::format("{:0{}}-{}{}.{}", number_, digits_, name, again, ending), content);
    ++counts.pictures;
  }

  const OutputFolder& folder_;
  const Readings& readings_;
  const std::optional<std::string>& key_;
  int digits_;
  Example example_;
  std::uint64_t number_ = 0;
  std::map<std::string, std::size_t> uses_;
};

}  // namespace

Result<Exported> exportPictures(const Dataset& dataset, const RecordSet& records, const Path& folder,
                                const Readings& readings, const std::optional<std::string>& key,
                                const ScanOptions& options) {
  const auto output = OutputFolder::create(folder);
  if (!output) return fail(output);

  const std::stop_source halt;
  const std::stop_callback relay(options.stop, [&halt] { halt.request_stop(); });
  const int digits = static_cast<int>(std::to_string(dataset.recordCount()).size());
  Result<Exported> exported = Exported();
  const auto work = [&](Piece& piece) -> Delivery {
    const auto writer = std::make_shared<PictureWriter>(**output, readings, key, digits);
    piece.forEach([&](const Record& record) { writer->add(record); });
    return [&, writer] {
      if (exported && !writer->status) exported = fail(writer->status);
      if (!exported) return void(halt.request_stop());
      *exported = {exported->records + writer->counts.records, exported->skipped + writer->counts.skipped,
                   exported->pictures + writer->counts.pictures, exported->undecodable + writer->counts.undecodable};
    };
  };
  ScanOptions halting = options;
  halting.stop = halt.get_token();
  if (const Status read = scan(dataset, records, work, halting); !read) return fail(read);
  if (options.stop.stop_requested()) return fail("stopped; nothing was written");
  if (exported && exported->pictures == 0)
    return fail("these records have no pictures{}", key ? " under " + quoteName(*key) : "");
  return exported.and_then([&](const Exported& counts) { return (*output)->commit().map([&] { return counts; }); });
}

}  // namespace rs
