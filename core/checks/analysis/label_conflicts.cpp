#include "core/checks/analysis/label_conflicts.h"

#include <set>

#include "core/checks/analysis/repeats.h"
#include "core/checks/label_guessing.h"
#include "core/example/fingerprint.h"
#include "core/media/infer/key_words.h"
#include "core/media/infer/tokens.h"

namespace rs {
namespace {

bool namesRecord(Bytes key) {
  const Words words = wordsOf(key);
  return !words.empty() && hasAnyWord({words.back()}, {"id", "idx", "index", "uid", "guid", "uuid", "key", "filename",
                                                       "name", "path", "url"});
}

/// Such a key stands for an input that is not in the record.
bool pointsElsewhere(Bytes key) {
  return hasAnyWord(wordsOf(key),
                    {"path", "url", "filename", "image", "video", "audio", "user", "item", "doc", "document", "table"});
}

bool isRichInput(const Feature& feature) {
  constexpr std::size_t kMinBytes = 24;
  constexpr std::size_t kMinNumbers = 16;
  const bool isLong = feature.type == FeatureType::Binary  ? feature.stringAt(0).size() >= kMinBytes
                      : feature.type == FeatureType::Float ? feature.count >= kMinNumbers
                                                           : feature.count > 4 && holdsTokens(feature);
  return isLong && !namesLabel(feature.key) && !namesRecord(feature.key);
}

}  // namespace

LabelConflicts::Keys LabelConflicts::keysIn(const RuleContext& context) {
  std::set<Bytes> all;
  std::size_t rich = 0;
  bool storesMedia = false;
  for (const Example& sample : context.samples) {
    for (const Feature& feature : sample.features()) all.insert(feature.key);
    rich += std::ranges::any_of(sample.features(), isRichInput) ? 1 : 0;
    storesMedia = storesMedia || std::ranges::any_of(sample.features(), [](const Feature& each) {
                    return isRichInput(each) && !isText(each.stringAt(0));
                  });
  }
  Keys keys{rich * 2 > context.samples.size() ? likelyLabel({all.begin(), all.end()}).value_or("") : ""};
  for (const Bytes key : all) {
    if (!keys.label.empty() && key != keys.label &&
        (namesLabel(key) || (namesRecord(key) && (storesMedia || !pointsElsewhere(key)))))
      keys.others.emplace_back(key);
  }
  return keys;
}

void LabelConflicts::add(const ScannedRecord& record) {
  const Feature* label = keys_.label.empty() ? nullptr : record.example->find(keys_.label);
  // An input that is absent or empty has a rule of its own.
  const auto isFilled = [](const Feature& each) { return each.count > 4 || each.run.size() > 16; };
  if (label == nullptr || label->count == 0 || std::ranges::none_of(record.example->features(), isFilled)) return;
  // A fingerprint is made of a sum, so the other keys can be taken out of it without hashing the rest again.
  const auto termOf = [](const Feature& feature) { return weightOf(feature.key, false) * fingerprintOf(feature); };
  std::uint64_t sum = unmixBits(record.fingerprint);
  for (const std::string& key : keys_.others) {
    if (const Feature* other = record.example->find(key)) sum -= termOf(*other);
  }
  labelled_.add({mixBits(sum), record.id.bits});
  inputs_.add({mixBits(sum - termOf(*label)), record.id.bits});
}

void LabelConflicts::merge(LabelConflicts& other) {
  inputs_.merge(other.inputs_);
  labelled_.merge(other.labelled_);
}

Result<Findings> LabelConflicts::findings(const Dataset& dataset, const std::stop_token& stop) {
  const auto sameInputs = repeatsAmong(inputs_, dataset, stop);
  if (!sameInputs || sameInputs->records.size() == 0) return sameInputs.map([](const Repeats&) { return Findings(); });
  const auto sameLabels = repeatsAmong(labelled_, dataset, stop);
  if (!sameLabels) return fail(sameLabels);
  RecordBitmap all;
  std::uint64_t inputs = 0;
  std::uint64_t repeated = 0;
  std::uint64_t disputed = 0;
  std::pair<std::uint64_t, std::uint64_t> earliest{UINT64_MAX, 0};
  std::uint64_t hash = 0;
  std::vector<std::uint64_t> group;
  const auto endGroup = [&] {
    if (group.empty()) return;
    ++inputs;
    repeated += group.size() > 1 ? 1 : 0;
    const auto rival = std::find_if(group.begin() + 1, group.end(),
                                    [&](std::uint64_t each) { return !sameLabels->records.contains(each); });
    if (rival != group.end()) {
      ++disputed;
      earliest = std::min(earliest, {group[0], *rival});
      for (const std::uint64_t record : group) all.add(record);
    }
    group.clear();
  };
  const auto see = [&](const Fingerprint& each) {
    if (std::exchange(hash, each.hash) != each.hash) endGroup();
    group.push_back(dataset.numberOf({each.owner}));
  };
  if (const Status read = inputs_.forEach(see, stop).map(endGroup); !read) return fail(read);
  if (disputed == 0 || stop.stop_requested()) return Findings();
  // Where inputs often repeat, and agree about as often as not, the label is an outcome of chance.
  const bool isMeant = disputed * 5 > inputs || (disputed >= 10 && 4 * (repeated - disputed) >= disputed);
  return Findings{{.rule = Rule::ConflictingLabels,
                   .severity = isMeant ? Severity::Note : Severity::Warning,
                   .message = fmt::format(
                       "{} have the same inputs as a record with another {}. Records {} and {} are such a pair.{}",
                       counted(all.size(), "record"), quoteName(keys_.label), grouped(earliest.first),
                       grouped(earliest.second), isMeant ? " That is so common that it is most likely meant." : ""),
                   .effect = "They parse. No model can get them all right.",
                   .fix = "Look for inputs that were lost or written twice, and keep one label for each.",
                   .feature = keys_.label,
                   .count = all.size(),
                   .records = all.listed()}};
}

}  // namespace rs
