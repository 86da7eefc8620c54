#include "core/base/text.h"
#include "core/diagnose/rules/rules.h"

namespace rs {
namespace {

/// Top, left, bottom, right.
using BoxEdges = std::array<float, 4>;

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

  constexpr std::array<std::string_view, 4> kEdges{"ymin", "xmin", "ymax", "xmax"};
  const Bytes prefix = first.key.substr(0, first.key.size() - 4);
  for (std::size_t edge = 0; edge < 4; ++edge) {
    const auto list = std::ranges::find_if(example.features(), [&](const Feature& each) {
      return each.key.size() == first.key.size() && each.key.ends_with(kEdges[edge]) && each.key.starts_with(prefix);
    });
    fill(list != example.features().end() ? *list : Feature(), edge);
  }
}

class BadBox final : public Rule {
  static constexpr std::string_view kBadBox = "bad box";
  static constexpr std::string_view kFairBox = "box in fractions";

  [[nodiscard]] bool watches(Bytes key) const override { return isBoxKey(key, "xmin") || isBoxKey(key, "bbox"); }

  void inspect(const ScannedRecord& scanned, Flags& flags) const override {
    thread_local std::vector<BoxEdges> boxes;
    for (const Feature& feature : scanned.example.features()) {
      if (!watches(feature.key)) continue;
      readBoxes(scanned.example, feature, boxes);
      for (const BoxEdges& box : boxes) {
        const bool inside = std::ranges::all_of(box, [](float edge) { return edge >= 0 && edge <= 1; });
        if (inside && box[0] < box[2] && box[1] < box[3]) {
          if (!isConventional(feature.key)) flags.raise(kFairBox, feature.key, scanned.record.number);
          continue;
        }
        flags.raise(kBadBox, feature.key, scanned.record.number, [&] {
          const char* fault = std::ranges::max(box) > 2 ? "which look like pixels" : "which is outside 0…1";
          if (inside) fault = box[0] > box[2] || box[1] > box[3] ? "which is inside out" : "which has no area";
          return fmt::format("x runs from {} to {} and y from {} to {}, {}", shortest(box[1]), shortest(box[3]),
                             shortest(box[0]), shortest(box[2]), fault);
        });
      }
    }
  }

  /// Where the Object Detection API or TFDS reads fractions.
  static bool isConventional(Bytes key) { return key.ends_with("object/bbox/xmin") || key.ends_with("objects/bbox"); }

  void report(const Evidence& evidence, Findings& findings) const override {
    for (const auto& [key, bad] : evidence.flags.of(kBadBox)) {
      // Under keys of their own, people may well mean pixels, or a corner and a size.
      const bool fractions = isConventional(key) || evidence.flags.of(kFairBox, key).tally.count > 4 * bad.tally.count;
      findings.push_back(about(
          key, bad,
          {.rule = "bad-box",
           .severity = fractions ? Severity::Warning : Severity::Note,
           .message = fmt::format("A box of {} is not a proper part of the picture in {}. {}", ticked(key),
                                  evidence.share(bad.tally), firstOffence(bad)),
           .effect =
               "They parse. Code that expects fractions then fails an assertion, drops the box, or gets a NaN loss.",
           .fix = "Divide x by the width and y by the height, put each minimum below its maximum, and drop boxes with "
                  "no area."}));
    }
  }
};

}  // namespace

RulePtr badBoxRule() {
  return std::make_shared<BadBox>();
}

}  // namespace rs
