#include "ui/document/thumbnail.h"

#include "core/example/fingerprint.h"
#include "core/media/codecs/decode.h"
#include "ui/document/strings.h"

namespace rs {
namespace {

const Feature* featureOrFirstStep(const Example& example, const std::optional<std::string>& key) {
  if (!key) return nullptr;
  const FeatureList* list = example.findList(*key);
  return list != nullptr && !list->steps.empty() ? &list->steps.front() : example.find(*key);
}

Cell captionOf(const Example& example, const std::string& key, const Readings& readings, const ClassNaming& naming) {
  if (const FeatureList* list = example.findList(key)) return cellOf(example, *list, readings);
  const Feature* feature = example.find(key);
  if (feature == nullptr) return absentCell();
  if (const QString names = naming.namesIn(*feature); !names.isEmpty())
    return {.text = names, .emptiness = Emptiness::NotEmpty};
  Cell cell = cellOf(example, *feature, readings);
  // A caption has little space, so the values come first.
  const Feature* ids = key.ends_with("class/text") ? example.find(key.substr(0, key.size() - 4) + "label") : nullptr;
  if (ids != nullptr && ids->type == FeatureType::Int64 && ids->count == feature->count &&
      feature->type == FeatureType::Binary && feature->count > 0) {
    const std::vector<std::int64_t> numbers = ids->ints();
    QStringList parts;
    for (std::size_t place = 0; place < std::min<std::size_t>(numbers.size(), 8); ++place)
      parts << qt(fmt::format("{} ({})", printable(feature->stringAt(place), 40), numbers[place]));
    return {.text = parts.join(", "), .emptiness = Emptiness::NotEmpty};
  }
  if (feature->count > 1 && !cell.description && cell.text.startsWith(qt(countPrefix(*feature))))
    cell.text = cell.text.section(' ', 1).remove('"');
  return cell;
}

}  // namespace

QImage imageOf(const Bitmap& bitmap) {
  const QImage borrowed(bitmap.rgba.data(), static_cast<int>(bitmap.width), static_cast<int>(bitmap.height),
                        QImage::Format_RGBA8888);
  return borrowed.convertToFormat(QImage::Format_ARGB32_Premultiplied);
}

Thumbnail thumbnailOf(const Record& record, const Readings& readings, const ThumbnailOptions& options) {
  if (record.damage != nullptr) return {.problem = qt(damageText(*record.damage))};
  const Example example(record.payload);
  if (example.kind() == PayloadKind::Other) return {.problem = "is not an Example"};
  Thumbnail thumbnail{.instead = absentCell(), .fingerprint = fingerprintOf(example)};
  if (options.captionKey) thumbnail.caption = captionOf(example, *options.captionKey, readings, options.naming);
  const Feature* main = readings.mainPicture(example);
  const Feature* feature = options.pictureKey ? featureOrFirstStep(example, options.pictureKey) : main;
  if (feature == nullptr && !options.pictureKey) feature = featureOrFirstStep(example, options.usualKey);
  if (feature == nullptr) return thumbnail;

  thumbnail.instead = cellOf(example, *feature, readings);
  const Reading reading = readings.read(example, *feature);
  if (!reading.geometry()) return thumbnail;
  const auto decoded = decode(*feature, 0, reading, {.targetSize = static_cast<std::size_t>(options.side)});
  const auto bitmap = decoded.and_then([](const Decoded& values) { return render(values); });
  thumbnail.problem = shown(bitmap ? decoded->complaint : bitmap.error().message);
  if (!bitmap) return thumbnail;
  thumbnail.image = imageOf(*bitmap);
  if (std::max(thumbnail.image.width(), thumbnail.image.height()) > options.side) {
    const QSize size =
        thumbnail.image.size().scaled(options.side, options.side, Qt::KeepAspectRatio).expandedTo({1, 1});
    thumbnail.image = thumbnail.image.scaled(size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
  }
  if (feature == main) thumbnail.boxes = boxesOf(example, readings, options.naming.names());
  return thumbnail;
}

}  // namespace rs
