#include "ui/inspector/outline.h"

#include <algorithm>
#include <functional>

#include <absl/container/flat_hash_map.h>

#include "core/example/doubles.h"
#include "core/media/codecs/decode.h"
#include "core/media/codecs/field_tree.h"
#include "ui/document/strings.h"

namespace rs {
namespace {

/// More absent keys than this would bury those that a sparse record has.
constexpr std::size_t kMaxAbsentInPlace = 40;

Cell plainCell(std::string_view text, bool description = false) {
  return {.text = qt(text), .emptiness = Emptiness::NotEmpty, .description = description};
}

void addNames(Cell& cell, const QString& names) {
  if (!names.isEmpty()) cell.text += "  (" + names + ")";
}

Bytes spanning(Bytes first, Bytes last) {
  return {first.data(), last.data() + last.size()};
}

/// Calls `use(index, span)` for the values from `begin` to `end`.
template <class Use>
void forEachSpan(const Feature& feature, std::size_t begin, std::size_t end, Use use) {
  std::size_t index = 0;
  const auto visit = [&](Bytes span) {
    if (index >= begin && index < end) use(index, span);
    ++index;
  };
  feature.forEachInt([&](std::int64_t, Bytes span) { visit(span); });
  feature.forEachFloat([&](float, Bytes span) { visit(span); });
  feature.forEachString(visit);
}

std::string numberAt(FeatureType type, Bytes span) {
  if (type == FeatureType::Float) return shortest(load<float>(span.data()));
  const char* at = span.data();
  std::uint64_t value = 0;
  readVarint(at, span.data() + span.size(), value);
  return std::to_string(static_cast<std::int64_t>(value));
}

/// Values, steps or fields.
struct Items {
  /// Gives the span of each run of `stride` items from `begin` to `end`.
  std::function<std::vector<Bytes>(std::size_t begin, std::size_t end, std::size_t stride)> spans;
  /// Finishes a line that has its path and span.
  std::function<void(Line& line, std::size_t index)> fill;
  std::string_view noun;
};

template <class SpanOf>
auto spansByIndex(SpanOf spanOf) {
  return [spanOf](std::size_t begin, std::size_t end, std::size_t stride) {
    std::vector<Bytes> spans;
    for (; begin < end; begin += stride)
      spans.push_back(spanning(spanOf(begin), spanOf(std::min(begin + stride, end) - 1)));
    return spans;
  };
}

class Outliner {
 public:
  Outliner(const LoadedRecord& record, const OutlineRequest& request) : record_(record), request_(request) {}

  Outline make() {
    const Example& example = record_.example;
    Line root;
    if (example.kind() == PayloadKind::Other) {
      addMessage(root, record_.payload, nullptr);
      return {std::move(root.children), revealed_};
    }
    absl::flat_hash_map<std::string_view, std::size_t> ranks;
    for (const std::string& key : request_.keys) ranks.emplace(key, ranks.size());
    std::vector<Line> features;
    std::vector<Line> lists;
    const bool isWide = example.features().size() > kMaxFeaturesInPlace;
    for (const Feature& feature : isWide ? std::span<const Feature>() : example.features())
      features.push_back(featureLine(feature));
    for (const FeatureList& list : example.featureLists())
      fillList(lists.emplace_back(keyLine('l', list.key)), list, cellOf(example, list, record_.readings));
    auto absent = ranks;
    for (const Feature& feature : example.features()) absent.erase(feature.key);
    for (const FeatureList& list : example.featureLists()) absent.erase(list.key);
    // Nothing says whether a key that a SequenceExample lacks belongs in its context, so those come last.
    const bool sequence = example.kind() == PayloadKind::SequenceExample;
    const bool sparse = isWide || absent.size() > kMaxAbsentInPlace;
    std::vector<Line> lacking;
    for (const auto& [key, rank] : absent) {
      (sequence || sparse ? lacking : features).emplace_back(keyLine('f', key)).cell = absentCell();
    }
    const auto order = [&](const Line& line) {
      const auto known = ranks.find(*line.target.key);
      return std::pair(known == ranks.end() ? SIZE_MAX : known->second, std::string_view(*line.target.key));
    };
    for (std::vector<Line>* lines : {&features, &lists, &lacking}) std::ranges::sort(*lines, {}, order);
    if (isWide) features = rangesOfFeatures(ranks);
    if (sequence) {
      root.children.push_back(heading("Context", "feature", std::move(features), true));
      root.children.push_back(heading("Feature lists", "list", std::move(lists), true));
    } else {
      root.children = std::move(features);
    }
    if (!lacking.empty()) root.children.push_back(heading("Absent", "key", std::move(lacking), !sparse));
    return {std::move(root.children), revealed_};
  }

 private:
  Line featureLine(const Feature& feature) {
    Line line = keyLine('f', feature.key);
    fillFeature(line, feature, cellOf(record_.example, feature, record_.readings));
    return line;
  }

  /// Only those that are open, or hold what is wanted, get their lines.
  std::vector<Line> rangesOfFeatures(const absl::flat_hash_map<std::string_view, std::size_t>& ranks) {
    std::vector<std::pair<std::size_t, const Feature*>> all;
    for (const Feature& feature : record_.example.features()) {
      const auto known = ranks.find(feature.key);
      all.emplace_back(known == ranks.end() ? SIZE_MAX : known->second, &feature);
    }
    std::ranges::sort(all);
    std::vector<Line> ranges;
    for (std::size_t begin = 0; begin < all.size(); begin += kMaxLinesInRange) {
      const auto part = std::span(all).subspan(begin, std::min(kMaxLinesInRange, all.size() - begin));
      Line& range = ranges.emplace_back(
          Line{.path = fmt::format("r{};", begin),
               .name = shown(part.front().second->key, 40) + " … " + shown(part.back().second->key, 40),
               .cell = plainCell(counted(part.size(), "feature"), true)});
      const bool isWanted = std::ranges::any_of(part, [&](const auto& each) {
        return each.second->key == request_.chosenKey ||
               (!request_.reveal.empty() && liesWithin(request_.reveal, each.second->span));
      });
      range.open = opens(range, true) || isWanted;
      for (const auto& [rank, feature] : range.open ? part : part.first(0))
        range.children.push_back(featureLine(*feature));
    }
    return ranges;
  }

  static Line keyLine(char sort, std::string_view key) {
    return {.path = fmt::format("{}{}:{}", sort, key.size(), key),
            .name = key.empty() ? "\"\"" : shown(key, 300),
            .target = {.key = std::string(key)}};
  }

  Line heading(const char* title, std::string_view noun, std::vector<Line> lines, bool open) {
    Line line{.path = title, .name = title, .cell = plainCell(counted(lines.size(), noun), true)};
    opens(line, !lines.empty(), open);
    line.children = std::move(lines);
    return line;
  }

  /// Call it for a line before its children, so that the deepest line is the last to be revealed.
  bool opens(Line& line, bool expandable, bool usually = false) {
    const Bytes wanted = request_.reveal;
    const bool holds = !wanted.empty() && liesWithin(wanted, line.span);
    if (holds) revealed_ = line.path;
    const auto said = request_.opened.find(line.path);
    line.expandable = expandable;
    line.open = expandable && (said != request_.opened.end() ? said->second : usually);
    line.open = line.open || (expandable && holds && wanted.size() < line.span.size());
    return line.open;
  }

  void addItems(Line& parent, const Items& items, std::size_t begin, std::size_t end) {
    std::size_t stride = 1;
    while (end - begin > stride * kMaxLinesInRange) stride *= kMaxLinesInRange;
    for (const Bytes span : items.spans(begin, end, stride)) {
      const std::size_t stop = std::min(begin + stride, end);
      Line& line = parent.children.emplace_back(Line{.path = fmt::format("{}/{}x{};", parent.path, begin, stride),
                                                     .name = qt(fmt::format("[{}]", grouped(begin))),
                                                     .span = span,
                                                     .content = span,
                                                     .size = span.size(),
                                                     .target = parent.target});
      if (stride == 1) {
        items.fill(line, begin);
      } else {
        line.name = qt(fmt::format("[{} … {}]", grouped(begin), grouped(stop - 1)));
        line.cell = plainCell(counted(stop - begin, items.noun), true);
        if (opens(line, true)) addItems(line, items, begin, stop);
      }
      begin = stop;
    }
  }

  void fillFeature(Line& line, const Feature& feature, Cell cell) {
    line.target.feature = &feature;
    line.cell = std::move(cell);
    // The count has a column of its own here.
    if (const QString count = qt(countPrefix(feature)); feature.count > 1 && line.cell.text.startsWith(count)) {
      line.cell.text.remove(0, count.size());
    }
    addNames(line.cell, request_.naming.namesIn(feature));
    line.span = feature.span;
    line.content = feature.run;
    line.type = qt(typeName(feature.type));
    if (feature.type != FeatureType::None) line.type += qt(fmt::format("[{}]", feature.count));
    line.size = feature.run.size();
    if (const std::size_t doubles = doublesIn(feature).size(); doubles > 0) {
      line.type = qt(fmt::format("double[{}]", doubles));
      line.size = doubles * sizeof(double);
    }
    if (feature.run.data() == nullptr) {
      forEachSpan(feature, 0, feature.count, [&](std::size_t, Bytes span) { *line.size += span.size(); });
    }
    if (feature.type == FeatureType::Binary && feature.count == 1) return addNested(line, feature);
    if (!opens(line, feature.count > 1)) return;
    const auto spans = [&](std::size_t begin, std::size_t end, std::size_t stride) {
      std::vector<Bytes> runs;
      std::size_t next = begin;
      forEachSpan(feature, begin, end, [&](std::size_t index, Bytes span) {
        if (index != next) return void(runs.back() = spanning(runs.back(), span));
        runs.push_back(span);
        next += stride;
      });
      return runs;
    };
    const auto fill = [&](Line& value, std::size_t index) { fillValue(value, feature, index); };
    addItems(line, {spans, fill, "value"}, 0, feature.count);
  }

  void fillValue(Line& line, const Feature& feature, std::size_t index) {
    line.target.index = index;
    line.type = qt(typeName(feature.type));
    if (feature.type != FeatureType::Binary) {
      line.cell = plainCell(numberAt(feature.type, line.span));
      if (feature.type == FeatureType::Int64)
        addNames(line.cell, request_.naming.nameOf(feature.key, line.cell.text.toLongLong()));
      opens(line, false);
      return;
    }
    const Feature single = onlyString(feature, line.span);
    line.cell = cellOf(record_.example, single, record_.readings);
    addNested(line, single);
  }

  void addNested(Line& line, const Feature& single) {
    const Reading reading = record_.readings.read(record_.example, single);
    if (!opens(line, reading.display == Display::Fields)) return;
    const auto buffer = std::make_shared<std::string>();
    const auto message = unwrap(single.stringAt(0), reading.wrapping, *buffer);
    if (message) addMessage(line, *message, reading.wrapping == Wrapping::None ? nullptr : buffer);
  }

  void fillList(Line& line, const FeatureList& list, const Cell& cell) {
    line.target.list = &list;
    line.cell = cell;
    line.span = list.span;
    line.size = list.span.size();
    line.type = qt(counted(list.steps.size(), "step"));
    if (line.cell.text.startsWith(line.type + ": ")) line.cell.text.remove(0, line.type.size() + 2);
    if (!opens(line, !list.steps.empty())) return;
    const auto fill = [&](Line& step, std::size_t index) {
      fillFeature(step, list.steps[index], cellOf(record_.example, list.steps[index], record_.readings));
    };
    addItems(line, {spansByIndex([&](std::size_t at) { return list.steps[at].span; }), fill, "step"}, 0,
             list.steps.size());
  }

  void addMessage(Line& parent, Bytes message, const std::shared_ptr<const std::string>& unwrapped) {
    const FieldTree tree = fieldTreeOf(message);
    addFields(parent, tree.fields, unwrapped);
    if (tree.problem.empty()) return;
    Line& rest = parent.children.emplace_back(Line{.path = parent.path + "/rest",
                                                   .name = "the rest",
                                                   .cell = plainCell(tree.problem),
                                                   .span = tree.rest,
                                                   .content = tree.rest,
                                                   .target = parent.target});
    rest.cell.problem = sentence(tree.problem);
    if (!tree.rest.empty()) rest.target.field = tree.rest;
    rest.target.unwrapped = unwrapped;
    opens(rest, false);
  }

  void addFields(Line& parent, const std::vector<FieldNode>& nodes,
                 const std::shared_ptr<const std::string>& unwrapped) {
    // Small messages are shown open, for as long as they fit a pane or two.
    const auto fill = [&](Line& line, std::size_t index) {
      const FieldNode& node = nodes[index];
      line.name = QString("field %1").arg(node.field.number);
      line.type = qt(node.typeName());
      line.cell = plainCell(node.valueText(), node.content >= FieldNode::Content::Binary);
      line.content = node.field.bytes;
      line.size = node.field.bytes.size();
      line.target.field = node.field.bytes;
      if (node.field.type != WireType::Sized) line.target.number = node.valueText();
      line.target.unwrapped = unwrapped;
      const bool small =
          nodes.size() <= 8 && node.children.size() <= 8 && fieldsShown_ < 24 && std::ranges::count(line.path, ';') < 7;
      ++fieldsShown_;
      if (opens(line, !node.children.empty(), small)) addFields(line, node.children, unwrapped);
    };
    addItems(parent, {spansByIndex([&](std::size_t at) { return nodes[at].field.whole(); }), fill, "field"}, 0,
             nodes.size());
  }

  const LoadedRecord& record_;
  const OutlineRequest& request_;
  std::optional<std::string> revealed_;
  std::size_t fieldsShown_ = 0;
};

QString stringAsText(Bytes value) {
  return isText(value) ? qt(value) : hexText(value);
}

/// Those of the feature's values that lie in `span`.
QString valuesAsText(const Feature& feature, Bytes span) {
  QString text;
  std::size_t count = 0;
  forEachSpan(feature, 0, feature.count, [&](std::size_t, Bytes value) {
    if (!liesWithin(value, span)) return;
    const bool binary = feature.type == FeatureType::Binary;
    if (count++ > 0) text += QLatin1String(binary ? "\n" : ", ");
    text += binary ? stringAsText(value) : qt(numberAt(feature.type, value));
  });
  return text;
}

}  // namespace

Outline outlineOf(const LoadedRecord& record, const OutlineRequest& request) {
  return Outliner(record, request).make();
}

Bytes bytesAt(const LoadedRecord& record, std::string_view key, const ValuePlace& place) {
  const Feature* feature = record.example.find(key);
  if (place.step) {
    const FeatureList* list = record.example.findList(key);
    feature = list != nullptr && *place.step < list->steps.size() ? &list->steps[*place.step] : nullptr;
  }
  if (feature == nullptr) return {};
  Bytes bytes = place.step ? feature->span : Bytes();
  if (place.value)
    forEachSpan(*feature, *place.value, *place.value + 1, [&](std::size_t, Bytes span) { bytes = span; });
  return bytes;
}

bool liesWithin(Bytes inner, Bytes outer) {
  const std::less_equal<> inOrder;
  return outer.data() != nullptr && inOrder(outer.data(), inner.data()) &&
         inOrder(inner.data() + inner.size(), outer.data() + outer.size());
}

QString hexText(Bytes bytes) {
  return QString::fromLatin1(QByteArray::fromRawData(bytes.data(), std::ssize(bytes)).toHex());
}

QString valueAsText(const Line& line) {
  const Target& target = line.target;
  if (target.number) return line.cell.text;
  if (target.field) return stringAsText(line.content);
  if (const auto doubles = target.feature != nullptr ? doublesIn(*target.feature) : std::vector<double>();
      !doubles.empty())
    return qt(fmt::format("{}", fmt::join(doubles, ", ")));
  if (target.feature != nullptr) return valuesAsText(*target.feature, line.span);
  if (target.list == nullptr) return hexText(line.span);
  QStringList steps;
  for (const Feature& step : target.list->steps) {
    if (liesWithin(step.span, line.span)) steps << valuesAsText(step, step.span);
  }
  return steps.join('\n');
}

}  // namespace rs
