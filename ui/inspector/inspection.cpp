#include "ui/inspector/inspection.h"

#include <algorithm>

#include "core/checks/box_lists.h"
#include "core/checks/evidence.h"
#include "core/media/codecs/field_tree.h"
#include "core/media/infer/episode.h"
#include "core/media/infer/tokens.h"
#include "ui/document/strings.h"

namespace rs {
namespace {

constexpr std::size_t kMinPlotted = 2;

/// All steps as the rows of one matrix, if each is a vector of the same type and length.
std::optional<Decoded> stackedSteps(const LoadedRecord& record, const FeatureList& list, const std::stop_token& stop) {
  const Feature& first = list.steps.front();
  const Reading reading = record.readings.read(record.example, first);
  const bool binary = first.type == FeatureType::Binary;
  if (list.steps.size() < 2 || first.count == 0 || !reading.dtype || reading.dtype == DType::String ||
      reading.shape.size() > 1 || (binary && first.count > 1) || list.span.size() * 8 > kMaxDecodedBytes) {
    return std::nullopt;
  }
  Decoded all{.array = {.dtype = *reading.dtype, .shape = {std::ssize(list.steps)}}};
  for (const Feature& step : list.steps) {
    if (step.type != first.type || step.count != first.count || stop.stop_requested()) return std::nullopt;
    if (binary && record.readings.read(record.example, step) != reading) return std::nullopt;
    const auto row = decode(step, 0, reading);
    if (!row || all.array.data.size() > kMaxDecodedBytes) return std::nullopt;
    all.array.data += row->array.data;
  }
  if (const auto width = elementCount(reading.shape).value_or(1); width > 1) all.array.shape.push_back(width);
  return all;
}

void addTraces(Inspection& found) {
  const std::shared_ptr<const Array> array(found.decoded, &found.decoded->array);
  if (array->dtype == DType::String || array->size() < kMinPlotted || array->shape.size() > 2) return;
  const bool matrix = array->shape.size() == 2 && array->shape[0] > 1;
  const std::size_t columns = matrix ? array->shape[1] : 1;
  const char* noun = found.reading.display == Display::Sound ? "channel" : "column";
  for (std::size_t column = 0; column < std::min(columns, kMaxCurves); ++column) {
    const QString name = columns > 1 ? qt(fmt::format("{} {}", noun, column)) : shown(found.value->key, 40);
    found.traces.push_back(std::make_shared<Trace>(name, array, column, columns));
  }
  if (columns > kMaxCurves) {
    found.tracesNote = qt(fmt::format("The first {} of {} are drawn.", kMaxCurves, counted(columns, noun)));
  }
}

/// Sensors are often stored as one feature for each channel, in an Example or as feature lists.
void addAlike(Inspection& found, const std::stop_token& stop) {
  const LoadedRecord& record = *found.record;
  const Feature& own = *found.value;
  if (found.traces.size() != 1 || found.target.field || found.reading.display == Display::Sound) return;
  std::map<std::string_view, std::function<std::optional<Decoded>()>> others;
  const auto isAlike = [&](const Feature& other) { return other.type == own.type && other.count == own.count; };
  for (const FeatureList& list : record.example.featureLists()) {
    if (!found.stacked || list.steps.size() != found.items || !isAlike(list.steps.front())) continue;
    others[list.key] = [&] { return stackedSteps(record, list, stop); };
  }
  for (const Feature& other : record.example.features()) {
    if (found.target.list != nullptr || !isAlike(other)) continue;
    Reading reading = record.readings.read(record.example, other);
    if (reading.dtype != found.reading.dtype || reading.shape != found.reading.shape) continue;
    others[other.key] = [&other, reading = std::move(reading)] {
      auto decoded = decode(other, 0, reading);
      return decoded ? std::optional(std::move(*decoded)) : std::nullopt;
    };
  }
  others.erase(own.key);
  Traces alike = found.traces;
  for (const auto& [key, read] : others) {
    if (alike.size() == kMaxCurves || stop.stop_requested()) break;
    if (auto other = read(); other && other->array.shape == found.decoded->array.shape) {
      alike.push_back(std::make_shared<Trace>(shown(key, 40), std::make_shared<Array>(std::move(other->array))));
    }
  }
  std::ranges::sort(alike, {}, [](const auto& trace) { return trace->name(); });
  found.alikeCount = alike.size() == kMaxCurves ? others.size() + 1 : alike.size();
  if (alike.size() > 1) found.alike = std::move(alike);
  if (found.alikeCount > kMaxCurves) {
    found.alikeNote = qt(fmt::format("{} of {} such features are drawn.", kMaxCurves, grouped(found.alikeCount)));
  }
}

void readField(Inspection& found) {
  const Bytes bytes = *found.target.field;
  if (found.target.number) {
    found.reading = {.kind = Kind::Protobuf, .display = Display::Text};
    found.text = *found.target.number;
    return;
  }
  found.value = onlyString({.type = FeatureType::Binary}, bytes);
  found.reading = Readings().read(Example(), *found.value);
  // With no schema and no siblings, only self-describing formats are reported.
  if (found.reading.certainty == Certainty::Stated) return;
  found.reading = {};
  if (isText(bytes)) found.reading = {.kind = Kind::Text, .display = Display::Text, .evidence = "it reads as UTF-8"};
}

void readFeature(Inspection& found, std::size_t item, const std::stop_token& stop) {
  const LoadedRecord& record = *found.record;
  const Target& target = found.target;
  const Feature* feature = target.feature;
  if (feature == nullptr) {
    found.items = target.list->steps.size();
    if (auto stacked = stackedSteps(record, *target.list, stop)) {
      found.decoded = std::make_shared<Decoded>(std::move(*stacked));
      found.stacked = true;
    }
    found.item = found.stacked ? 0 : std::min(item, found.items - 1);
    feature = &target.list->steps[found.item];
  } else if (feature->type == FeatureType::Binary && feature->count > 1 && !target.index) {
    found.items = feature->count;
    found.item = std::min(item, found.items - 1);
  }
  found.value = *feature;
  if (feature->type == FeatureType::Binary && feature->count > 1) {
    const std::size_t index = target.index.value_or(target.feature != nullptr ? found.item : 0);
    found.value = onlyString(*feature, feature->stringAt(index));
  }
  if (const Emptiness emptiness = found.value->emptiness(); emptiness != Emptiness::NotEmpty) {
    found.nothing = emptinessLabel(emptiness) + "\n\n" + emptinessMeaning(emptiness);
    return;
  }
  found.reading = record.readings.readClosely(record.example, *found.value);
  // A long strip of floats is a spectrogram or a table far more often than a picture.
  if (const Shape& shape = found.reading.shape; found.reading.display == Display::Picture && shape.size() == 2 &&
                                                isFloating(*found.reading.dtype) && isOblong(shape[0], shape[1])) {
    found.reading.display = Display::HeatMap;
  }
  if (!found.stacked) return;
  found.reading.shape = found.decoded->array.shape;
  found.reading.display = found.decoded->array.size() / found.items > kMaxCurves ? Display::HeatMap : Display::Curve;
  found.reading.evidence += found.reading.evidence.empty() ? "one row for each step" : "; one row for each step";
}

void decodeValue(Inspection& found) {
  const Reading& reading = found.reading;
  found.problem = reading.problem.empty() ? QString() : sentence(reading.problem);
  if (!found.value || found.decoded) return;
  const bool binary = found.value->type == FeatureType::Binary;
  if (binary && reading.display == Display::Text) {
    const Bytes stored = found.value->stringAt(0);
    found.text = unwrap(stored, reading.wrapping, found.unwrapped).value_or(stored);
  } else if (reading.dtype) {
    auto decoded = decode(*found.value, 0, reading);
    if (!decoded && found.problem.isEmpty()) found.problem = sentence(decoded.error().message);
    if (!decoded) return;
    if (!decoded->complaint.empty()) {
      found.problem = "This is the part that decoded. The decoder complains: " + shown(decoded->complaint) + ".";
    }
    found.decoded = std::make_shared<Decoded>(std::move(*decoded));
  } else if (!binary) {
    found.decoded = std::make_shared<Decoded>(Decoded{.array = found.value->toArray()});
  }
}

int interestOf(Display display) {
  switch (display) {
    case Display::Picture:
    case Display::Sound: return 4;
    case Display::HeatMap:
    case Display::Curve: return 3;
    case Display::Text:
    case Display::Fields: return 2;
    default: return 1;
  }
}

}  // namespace

bool Inspection::hasPicture() const {
  return decoded && decoded->geometry() && decoded->array.dtype != DType::String && reading.display != Display::Sound;
}

namespace {

std::shared_ptr<Inspection> inspectValue(LoadedRecordPtr record, Target target, std::size_t item,
                                         const ClassNaming& naming, const std::stop_token& stop) {
  const auto found = std::make_shared<Inspection>(Inspection{.record = std::move(record), .target = std::move(target)});
  const Target& at = found->target;
  if (at.field) {
    readField(*found);
  } else if (at.feature != nullptr || (at.list != nullptr && !at.list->steps.empty())) {
    readFeature(*found, item, stop);
  } else if (at.list != nullptr) {
    found->nothing = "This feature list has no steps.";
  } else if (at.key) {
    found->nothing = emptinessLabel(Emptiness::Absent) + "\n\n" + emptinessMeaning(Emptiness::Absent);
  }
  decodeValue(*found);
  if (!at.key && !found->value && found->record->example.kind() == PayloadKind::Other) {
    if (const FieldTree tree = fieldTreeOf(found->record->payload); !tree.problem.empty())
      found->problem = qt("The tree is incomplete: " + tree.problem + ".");
  }
  if (!found->decoded || stop.stop_requested()) return found;
  if (found->reading.display == Display::Picture && !at.field) {
    found->overlays = overlaysOf(found->record->example, *found->value, found->record->readings, naming.names());
  }
  if (found->reading.display != Display::Picture) addTraces(*found);
  addAlike(*found, stop);
  return found;
}

const Feature* tokensOf(const Example& example) {
  const Feature* best = nullptr;
  for (const Feature& feature : example.features()) {
    if (feature.count > 1 && holdsTokens(feature) &&
        (best == nullptr || std::pair(best->count, feature.key) < std::pair(feature.count, best->key)))
      best = &feature;
  }
  return best;
}

bool playsAsEpisode(const LoadedRecord& record) {
  const Example& example = record.example;
  if (stepCountOf(example) < 2) return false;
  const auto isCamera = [&](const FeatureList& list) {
    return !list.steps.empty() && !list.key.starts_with("examples/") &&
           record.readings.read(example, list.steps[0]).display == Display::Picture;
  };
  return example.featureLists().empty() || std::ranges::any_of(example.featureLists(), isCamera);
}

}  // namespace

InspectionPtr inspect(LoadedRecordPtr record, Target target, std::size_t item, const ClassNaming& naming,
                      const std::stop_token& stop) {
  constexpr std::size_t kShortText = 200;
  const auto found = inspectValue(std::move(record), std::move(target), item, naming, stop);
  const Example& example = found->record->example;
  const Feature* own = found->target.feature;
  found->tokens = own != nullptr && own->count > 1 && holdsTokens(*own) ? own : tokensOf(example);
  found->isEpisode = playsAsEpisode(*found->record);
  if (own == nullptr || found->target.field || found->hasPicture()) return found;
  const bool isOfBoxes = isObjectList(own->key) || isBoxKey(own->key, "bbox") ||
                         std::ranges::any_of(kEdges, [&](Bytes edge) { return isBoxKey(own->key, edge); });
  found->isMinor = isOfBoxes || (found->nothing.isEmpty() && (found->reading.display == Display::Numbers ||
                                                              (found->text && found->text->size() <= kShortText)));
  const Feature* picture = found->isMinor && !found->isEpisode ? found->record->readings.mainPicture(example) : nullptr;
  if (picture == nullptr) return found;
  const auto photo = inspectValue(found->record, {std::string(picture->key), picture}, 0, naming, stop);
  if (std::vector<Box>& boxes = photo->overlays.boxes; isOfBoxes && found->target.index && !boxes.empty())
    boxes[*found->target.index * boxes.size() / own->count].chosen = true;
  if (photo->hasPicture()) found->photo = photo;
  return found;
}

std::optional<std::string> mostTellingKey(const LoadedRecord& record, std::span<const std::string> pictureKeys) {
  const Example& example = record.example;
  if (example.kind() == PayloadKind::Other) return std::nullopt;
  if (const Feature* picture = record.readings.mainPicture(example)) return std::string(picture->key);
  if (const Feature* tokens = tokensOf(example); tokens != nullptr && pictureKeys.empty())
    return std::string(tokens->key);
  if (!pictureKeys.empty()) return pictureKeys.front();
  std::optional<std::string> best;
  std::tuple<int, bool, std::size_t> bestRank;
  const auto consider = [&](const Feature& feature, std::size_t steps) {
    Display display = record.readings.read(example, feature).display;
    if (steps > 1 && interestOf(display) < interestOf(Display::Curve)) display = Display::Curve;
    // Lengths of text vary, and the choice should not jump from record to record.
    const std::tuple rank(feature.emptiness() != Emptiness::NotEmpty ? 0 : interestOf(display),
                          feature.type != FeatureType::Int64,
                          display == Display::Text              ? std::min<std::size_t>(feature.lists.size() / 64, 1)
                          : feature.type == FeatureType::Binary ? feature.lists.size() * steps
                                                                : feature.count * steps);
    if (best && (rank < bestRank || (rank == bestRank && feature.key > *best))) return;
    best = feature.key;
    bestRank = rank;
  };
  for (const Feature& feature : example.features()) consider(feature, 1);
  for (const FeatureList& list : example.featureLists()) {
    if (!list.steps.empty()) consider(list.steps.front(), list.steps.size());
  }
  return best;
}

}  // namespace rs
