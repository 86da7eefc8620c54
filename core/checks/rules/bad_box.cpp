#include <cmath>

#include "core/checks/box_lists.h"
#include "core/checks/record_rule.h"
#include "core/media/render/overlays.h"

namespace rs {
namespace {

/// The first that is out of range, or else the maximum that is not above its minimum.
std::size_t edgeAtFault(const BoxEdges& box) {
  const auto* outside = std::ranges::find_if_not(box, isFraction);
  if (outside != box.end()) return outside - box.begin();
  return box[1] < box[3] ? 2 : 3;
}

std::string boxRunsText(const BoxEdges& box) {
  return fmt::format("x runs from {} to {} and y from {} to {}", shortest(box[1]), shortest(box[3]), shortest(box[0]),
                     shortest(box[2]));
}

std::string boxFaultText(const BoxEdges& box) {
  const std::string runs = boxRunsText(box);
  const auto outside = std::ranges::count_if(box, std::not_fn(isFraction));
  if (outside == 0)
    return runs + (box[0] > box[2] || box[1] > box[3] ? ", which is inside out" : ", which has no area");
  if (outside == 1) return fmt::format("{}; only {} is outside 0…1", runs, kEdges[edgeAtFault(box)]);
  return runs + (std::ranges::max(box) > 2 ? ", which look like pixels" : ", which is outside 0…1");
}

class BadBox final : public RecordRule {
 public:
  explicit BadBox(Readings readings) : readings_(std::move(readings)) {}

 private:
  /// Under the key of the `xmin` list, by which edge is at fault.
  static constexpr auto& kEdgeFaults = kEdges;
  static constexpr std::string_view kBadBox = "bad box";
  static constexpr std::string_view kFairBox = "box in fractions";
  static constexpr std::string_view kStrangeFormat = "strange box format";

  [[nodiscard]] bool watches(Bytes key) const override {
    if (isBoxKey(key, "xmin") || isBoxKey(key, "bbox")) return true;
    return formatOf(key).has_value();
  }

  /// As features.json names it.
  [[nodiscard]] std::optional<BoxFormat> formatOf(Bytes key) const {
    const FeatureHint* const hint = readings_.hintOf(key);
    return hint != nullptr ? hint->box : std::nullopt;
  }

  void inspectPixels(const ScannedRecord& scanned, Bytes key, std::span<const BoxEdges> boxes, const BoxFormat& format,
                     FlagCounter& flags) const {
    const auto size = boxScaleOf(format, *scanned.example, readings_);
    for (const BoxEdges& box : boxes) {
      if (isFairInPixels(box, size)) continue;
      flags.raise(kBadBox, key, scanned.id, [&] {
        return boxRunsText(box) +
               (size ? fmt::format(", in a picture {} wide and {} high", (*size)[1], (*size)[0]) : "");
      });
    }
  }

  void inspect(const ScannedRecord& scanned, FlagCounter& flags) const override {
    thread_local std::vector<BoxEdges> boxes;
    for (const Feature& feature : scanned.example->features()) {
      if (!watches(feature.key)) continue;
      const FeatureHint* const hint = readings_.hintOf(feature.key);
      if (hint != nullptr && !hint->strangeBoxFormat.empty()) {
        flags.raise(kStrangeFormat, feature.key, scanned.id, [&] { return hint->strangeBoxFormat; });
        continue;
      }
      readBoxes(*scanned.example, feature, boxes);
      const BoxFormat format = formatOf(feature.key).value_or(BoxFormat());
      for (BoxEdges& box : boxes) box = format.edgesOf(box);
      const auto scale = [&] {
        return format.inPixels ? std::array{1.0F, 1.0F} : boxScaleOf({.inPixels = true}, *scanned.example, readings_);
      };
      const auto needless = needlessBoxes(*scanned.example, feature, boxes, scale);
      if (!needless.empty()) {
        flags.raise(kBadBox, feature.key, scanned.id, [&] {
          return fmt::format("{}, {}", boxRunsText(boxes[needless.begin()->first]), needless.begin()->second);
        });
        flags.raise(kEdgeFaults[1], feature.key, scanned.id);
      }
      if (format.inPixels) {
        inspectPixels(scanned, feature.key, boxes, format, flags);
        continue;
      }
      for (const BoxEdges& box : boxes) {
        if (std::ranges::all_of(box, isFraction) && box[0] < box[2] && box[1] < box[3]) {
          if (!isConventional(feature.key)) flags.raise(kFairBox, feature.key, scanned.id);
          continue;
        }
        flags.raise(kBadBox, feature.key, scanned.id, [&] { return boxFaultText(box); });
        flags.raise(kEdgeFaults[edgeAtFault(box)], feature.key, scanned.id);
      }
    }
  }

  /// Where the Object Detection API or TFDS reads fractions.
  static bool isConventional(Bytes key) { return key.ends_with("object/bbox/xmin") || key.ends_with("objects/bbox"); }

  void report(const Evidence& evidence, Findings& findings) const override {
    for (const auto& [key, bad] : evidence.flags.of(kBadBox)) {
      // Under keys of their own, people may well mean pixels, or a corner and a size.
      const auto format = formatOf(key);
      const bool fractions =
          format || isConventional(key) || evidence.flags.of(kFairBox, key).tally.count > 4 * bad.tally.count;
      Finding finding = {
          .rule = Rule::BadBox,
          .severity = fractions ? Severity::Warning : Severity::Note,
          .effect =
              "They parse. Code that expects fractions then fails an assertion, drops the box, or gets a NaN loss.",
          .fix =
              "Store every edge as a fraction: divide those that are in pixels by the width or the height. Put "
              "each minimum below its maximum, and drop boxes with no area or given twice."};
      if (format && format->inPixels) {
        finding.effect = "They parse. Training then drops the box, learns one that is not there, or gets a NaN loss.";
        finding.fix =
            "Store each box in the format that features.json names, inside its picture, and drop those with no area.";
      }
      finding = about(key, bad, std::move(finding));
      if (isBoxKey(key, "xmin")) blameEdges(evidence, key, finding);
      std::vector<std::string> names;
      for (const std::string_view edge : finding.features()) names.push_back(quoteName(edge));
      finding.message = fmt::format("{} makes a box that is out of range, inside out, flat or doubled in {}. {}",
                                    fmt::join(names, " or "), evidence.share(bad.tally), firstFlaggedText(bad));
      findings.push_back(std::move(finding));
    }
    for (const auto& [key, strange] : evidence.flags.of(kStrangeFormat)) {
      findings.push_back(
          {.rule = Rule::NotJudged,
           .message = fmt::format(
               "The boxes of {} were not judged: features.json gives them the format {}, which is not known.",
               quoteName(key), quoteName(strange.detail)),
           .fix = "Check them with the code that reads them.",
           .feature = key});
    }
  }

  /// Moves the blame from the `xmin` list at `key` to the lists of the edges that are at fault.
  static void blameEdges(const Evidence& evidence, const std::string& key, Finding& finding) {
    std::uint64_t most = 0;
    for (const std::string_view edge : kEdgeFaults) {
      const FlaggedRecords& faults = evidence.flags.of(edge, key);
      const std::string edgeKey = key.substr(0, key.size() - 4) += edge;
      if (faults.tally.count == 0 || evidence.profile.find(edgeKey) == nullptr) continue;
      finding.recordsByFeature[edgeKey] = faults.records;
      if (faults.tally.count > most) finding.feature = edgeKey;
      most = std::max(most, faults.tally.count);
    }
  }

  Readings readings_;
};

}  // namespace

RecordRulePtr makeBadBox(const RuleContext& context) {
  return std::make_shared<BadBox>(context.readings);
}

}  // namespace rs
