#include "core/base/text.h"
#include "core/diagnose/rules/rules.h"

namespace rs {
namespace {

/// Top, left, bottom, right.
using BoxEdges = std::array<float, 4>;
constexpr std::array<std::string_view, 4> kEdges{"ymin", "xmin", "ymax", "xmax"};

bool isBoxKey(Bytes key, std::string_view name) {
  return key.ends_with(name) && (key.size() == name.size() || key[key.size() - name.size() - 1] == '/');
}

/// `first` is the `xmin` list, or the one list that has all four edges.
void readBoxes(const Example& example, const Feature& first, std::vector<BoxEdges>& boxes) {
  const bool oneList = isBoxKey(first.key, "bbox");
  boxes.assign(oneList ? first.count / 4 : first.count, {});
  const auto fill = [&](const Feature& list, std::size_t edge) {
    std::size_t place = 0;
    const auto add = [&](auto value, Bytes) {
      const std::size_t box = oneList ? place / 4 : place;
      if (box < boxes.size()) boxes[box][oneList ? place % 4 : edge] = static_cast<float>(value);
      ++place;
    };
    list.forEachFloat(add);
    list.forEachInt(add);
    boxes.resize(std::min(boxes.size(), place));
  };
  if (oneList) return fill(first, 0);

  const Bytes prefix = first.key.substr(0, first.key.size() - 4);
  for (std::size_t edge = 0; edge < 4; ++edge) {
    const auto list = std::ranges::find_if(example.features(), [&](const Feature& each) {
      return each.key.size() == first.key.size() && each.key.ends_with(kEdges[edge]) && each.key.starts_with(prefix);
    });
    fill(list != example.features().end() ? *list : Feature(), edge);
  }
}

bool isFraction(float edge) {
  return edge >= 0 && edge <= 1;
}

/// The first that is out of range, or else the maximum that is not above its minimum.
std::size_t edgeAtFault(const BoxEdges& box) {
  const auto* outside = std::ranges::find_if_not(box, isFraction);
  if (outside != box.end()) return outside - box.begin();
  return box[1] < box[3] ? 2 : 3;
}

std::string boxFaultText(const BoxEdges& box) {
  const std::string runs = fmt::format("x runs from {} to {} and y from {} to {}", shortest(box[1]), shortest(box[3]),
                                       shortest(box[0]), shortest(box[2]));
  const auto outside = std::ranges::count_if(box, std::not_fn(isFraction));
  if (outside == 0)
    return runs + (box[0] > box[2] || box[1] > box[3] ? ", which is inside out" : ", which has no area");
  if (outside == 1) return fmt::format("{}; only {} is outside 0…1", runs, kEdges[edgeAtFault(box)]);
  return runs + (std::ranges::max(box) > 2 ? ", which look like pixels" : ", which is outside 0…1");
}

class BadBox final : public Rule {
  /// Under the key of the `xmin` list, by which edge is at fault.
  static constexpr auto& kEdgeFaults = kEdges;
  static constexpr std::string_view kBadBox = "bad box";
  static constexpr std::string_view kFairBox = "box in fractions";

  [[nodiscard]] bool watches(Bytes key) const override { return isBoxKey(key, "xmin") || isBoxKey(key, "bbox"); }

  void inspect(const ScannedRecord& scanned, Flags& flags) const override {
    thread_local std::vector<BoxEdges> boxes;
    for (const Feature& feature : scanned.example->features()) {
      if (!watches(feature.key)) continue;
      readBoxes(*scanned.example, feature, boxes);
      for (const BoxEdges& box : boxes) {
        if (std::ranges::all_of(box, isFraction) && box[0] < box[2] && box[1] < box[3]) {
          if (!isConventional(feature.key)) flags.raise(kFairBox, feature.key, scanned.record.number);
          continue;
        }
        flags.raise(kBadBox, feature.key, scanned.record.number, [&] { return boxFaultText(box); });
        flags.raise(kEdgeFaults[edgeAtFault(box)], feature.key, scanned.record.number);
      }
    }
  }

  /// Where the Object Detection API or TFDS reads fractions.
  static bool isConventional(Bytes key) { return key.ends_with("object/bbox/xmin") || key.ends_with("objects/bbox"); }

  void report(const Evidence& evidence, Findings& findings) const override {
    for (const auto& [key, bad] : evidence.flags.of(kBadBox)) {
      // Under keys of their own, people may well mean pixels, or a corner and a size.
      const bool fractions = isConventional(key) || evidence.flags.of(kFairBox, key).tally.count > 4 * bad.tally.count;
      Finding finding = {
          .rule = "bad-box",
          .severity = fractions ? Severity::Warning : Severity::Note,
          .effect =
              "They parse. Code that expects fractions then fails an assertion, drops the box, or gets a NaN loss.",
          .fix =
              "Store every edge as a fraction: divide those that are in pixels by the width or the height. Put "
              "each minimum below its maximum, and drop boxes with no area."};
      finding = about(key, bad, std::move(finding));
      if (isBoxKey(key, "xmin")) blameEdges(evidence, key, finding);
      std::vector<std::string> names;
      for (const std::string_view edge : finding.features()) names.push_back(ticked(edge));
      finding.message = fmt::format("{} makes a box that is out of range, inside out or flat in {}. {}",
                                    fmt::join(names, " or "), evidence.share(bad.tally), firstOffence(bad));
      findings.push_back(std::move(finding));
    }
  }

  /// Moves the blame from the `xmin` list at `key` to the lists of the edges that are at fault.
  static void blameEdges(const Evidence& evidence, const std::string& key, Finding& finding) {
    std::uint64_t most = 0;
    for (const std::string_view edge : kEdgeFaults) {
      const Offenders& faults = evidence.flags.of(edge, key);
      const std::string edgeKey = key.substr(0, key.size() - 4) += edge;
      if (faults.tally.count == 0 || evidence.profile.find(edgeKey) == nullptr) continue;
      finding.recordsByFeature[edgeKey] = faults.records;
      if (faults.tally.count > most) finding.feature = edgeKey;
      most = std::max(most, faults.tally.count);
    }
  }
};

}  // namespace

RulePtr badBoxRule() {
  return std::make_shared<BadBox>();
}

}  // namespace rs
