#include "core/checks/dry_run/spec_tally.h"

#include "core/base/text.h"
#include "core/profile/describe.h"

namespace rs {
namespace {

std::string_view parsedTypeName(FeatureType type) {
  return dtypeName(dtypeOf(type));
}

/// A misspelling, or else the one key that is the other with a prefix: `id` for `video_id`.
std::optional<std::string> likeliestKey(const std::string& wanted, std::span<const std::string> keys) {
  if (auto near = nearestName(wanted, keys)) return near;
  const auto endsIn = [](const std::string& key, const std::string& end) {
    return key.ends_with("_" + end) || key.ends_with("/" + end);
  };
  const auto isRelated = [&](const std::string& key) { return endsIn(key, wanted) || endsIn(wanted, key); };
  return std::ranges::count_if(keys, isRelated) == 1 ? std::optional(*std::ranges::find_if(keys, isRelated))
                                                     : std::nullopt;
}

/// An entry that mends one fault must not fail on the lengths or the absences that were seen beside it.
void fitToTally(FeatureSpec& entry, const SpecTally& tally) {
  if (tally.absent + tally.ofType[0] > 0) entry.required = false;
  if (entry.isList || entry.form != FeatureSpec::Form::Fixed || tally.least > tally.most) return;
  if (tally.least != tally.most || tally.most == 0) {
    entry.form = FeatureSpec::Form::Ragged;
  } else if (elementCount(entry.shape) != tally.most) {
    entry.shape = tally.most == 1 ? Shape() : Shape{tally.most};
  }
}

struct MismatchText {
  std::string found;
  std::string error;
  std::string fix;
};

MismatchText absenceText(const SpecMismatch& mismatch, const SpecTally::Violation& first, FeatureSpec& mended) {
  const FeatureSpec& wanted = mismatch.wanted;
  MismatchText words{first.seen.present ? "it has no kind, or is absent," : "it is absent",
                     "is required but could not be found"};
  const auto near = likeliestKey(wanted.key, *first.unaskedKeys);
  if (first.inOtherPart) {
    words.found = wanted.isList ? "it is a context feature" : "it is a feature list of a SequenceExample";
    words.fix = fmt::format("Use tf.io.parse_single_sequence_example, with this key in {}.",
                            wanted.isList ? "context_features" : "sequence_features");
    mended = first.entries->at(wanted.key);
  } else if (first.count == mismatch.records && near) {
    words.fix = fmt::format("Ask for {}.", quoteName(*near));
    mended = first.entries->at(*near);
  } else if (first.count == mismatch.records) {
    words.fix = "Ask for a key that the records have, or check that these are the right files.";
    mended.type = FeatureType::None;
  } else {
    words.fix = wanted.isList ? "Allow it to be missing, or write it in every record."
                              : "Give it a default, or write it in every record.";
    mended.required = false;
    if (mismatch.tally.least != mismatch.tally.most && wanted.form == FeatureSpec::Form::Fixed) {
      words.fix =
          "Write it in every record, or parse a list of any length: a default would not do, as its length varies too.";
      mended.form = FeatureSpec::Form::Ragged;
    }
  }
  return words;
}

MismatchText countMismatchText(const SpecMismatch& mismatch, const SpecTally::Violation& first, FeatureSpec& mended) {
  const SpecTally& tally = mismatch.tally;
  const FeatureSpec& wanted = mismatch.wanted;
  const bool rows = wanted.form == FeatureSpec::Form::Rows && !wanted.isList;
  MismatchText words{first.count == 1 || tally.least == tally.most
                         ? "it has " + counted(first.seen.count, "value")
                         : fmt::format("it has another number of values, such as {},", grouped(first.seen.count)),
                     rows ? "Number of values is not a multiple of stride length" : "Number of values != expected"};
  if (wanted.isList) words.found = "a step of " + words.found;
  if (tally.least == tally.most && tally.most > 0 && !wanted.isList) {
    mended.form = FeatureSpec::Form::Fixed;
    mended.shape = tally.most == 1 ? Shape() : Shape{tally.most};
    words.fix = wanted.type == FeatureType::Binary && tally.most == 1
                    ? "The shape counts strings, not what is inside them: parse one string, then decode it."
                    : "Give it the shape that the data has.";
    mended.required = tally.absent == 0;
  } else {
    mended.form = FeatureSpec::Form::Ragged;
    words.fix = fmt::format("Write the same number of values everywhere, or parse a list of any length.{}",
                            tally.least == 0 ? " A default does not stand in for a list with no values." : "");
  }
  return words;
}

MismatchText textFor(const SpecMismatch& mismatch, Fault fault, const SpecTally::Violation& first,
                     FeatureSpec& mended) {
  if (fault == Fault::Absent) return absenceText(mismatch, first, mended);
  if (fault == Fault::WrongCount) return countMismatchText(mismatch, first, mended);
  if (fault == Fault::WrongType) {
    const bool always = mismatch.tally.ofType[static_cast<std::size_t>(mismatch.wanted.type)] == 0;
    mended.type = always ? first.seen.type : FeatureType::None;
    return {fmt::format("it is {}", parsedTypeName(first.seen.type)), "Data types don't match",
            always ? "Parse it as the type that it has, and cast or decode it afterwards."
                   : fmt::format("No spec reads both types: always write it as {}, or leave those records out.",
                                 parsedTypeName(mismatch.wanted.type))};
  }
  mended.type = FeatureType::None;
  if (fault == Fault::Malformed)
    return {"its bytes are malformed", "Can't parse serialized Example", "Write the records with tf.train.Example."};
  if (fault == Fault::BadPartition || fault == Fault::UncheckedPartition) {
    const bool sparse = mismatch.wanted.form == FeatureSpec::Form::Sparse;
    const std::string_view what = sparse ? "its indices do not fit" : "its rows do not fit";
    return {fmt::format("{}{}", what, fault == Fault::BadPartition ? "" : ", which TensorFlow does not notice,"), "",
            sparse ? "Write one index within the size for each value." : "Write rows that cover the values exactly."};
  }
  const char* failure = mismatch.wanted.type == FeatureType::Binary ? "decoding fails" : "its length does not fit";
  return {fault == Fault::Spilled ? "it makes another number of rows than one" : failure, "",
          "Write it with the dtype, size and encoding that are expected, or change the decoding."};
}

}  // namespace

bool SpecTally::blame(RecordId record, const ParsedEntry& seen, const std::string& cause) {
  Violation& violation = violations[seen.fault];
  if (violation.count++ > 0) return false;
  violation = {1, record, seen, seen.fault >= Fault::Undecodable ? cause : ""};
  return true;
}

void SpecTally::merge(const SpecTally& other) {
  absent += other.absent;
  for (std::size_t type = 0; type < ofType.size(); ++type) ofType[type] += other.ofType[type];
  least = std::min(least, other.least);
  most = std::max(most, other.most);
  for (const auto& [fault, violation] : other.violations) {
    Violation& own = violations[fault];
    const std::uint64_t count = own.count + violation.count;
    if (own.count == 0 || violation.record < own.record) own = violation;
    own.count = count;
  }
}

std::string SpecTally::foundText(bool isList) const {
  std::vector<std::pair<std::string, std::uint64_t>> parts;
  std::string size = lengthsText(least, most);
  for (const FeatureType type : {FeatureType::Binary, FeatureType::Float, FeatureType::Int64})
    parts.emplace_back(fmt::format("{}{}{}", isList ? "steps of " : "", parsedTypeName(type), isList ? "" : size),
                       ofType[static_cast<std::size_t>(type)]);
  parts.emplace_back(isList ? "empty" : "no kind", ofType[0]);
  parts.emplace_back("absent", absent);
  std::erase_if(parts, [](const auto& part) { return part.second == 0; });
  std::ranges::stable_sort(parts, std::greater(), [](const auto& part) { return part.second; });
  std::string text;
  for (const auto& [words, count] : parts)
    text += text.empty() ? words : fmt::format("; {} in {}", words, grouped(count));
  return text;
}

Finding SpecMismatch::finding() const {
  Finding finding{.rule = Rule::SpecMismatch, .severity = Severity::Warning, .feature = wanted.key};
  FeatureSpec mended = wanted;
  std::vector<std::string> found;
  std::vector<std::string> errors;
  std::vector<std::string> fixes;
  std::string details;
  for (const auto& [fault, first] : tally.violations) {
    const MismatchText words = textFor(*this, fault, first, mended);
    found.push_back(fmt::format("{} in {}", words.found,
                                first.count == records && records > 1
                                    ? "all " + counted(records, "record")
                                    : fmt::format("{} of {}", grouped(first.count), counted(records, "record"))));
    if (!words.error.empty()) errors.push_back('"' + words.error + '"');
    const bool said = std::ranges::find(fixes, words.fix) != fixes.end();
    if (!said && (fault != Fault::Absent || !tally.violations.contains(Fault::WrongCount))) fixes.push_back(words.fix);
    if (!first.cause.empty()) details += fmt::format(" Record {}: {}.", dataset.numberOf(first.record), first.cause);
    if (isRejection(fault)) finding.severity = Severity::Error;
  }
  const auto absence = tally.violations.find(Fault::Absent);
  const auto unaskedKeys =
      absence != tally.violations.end() ? std::span(*absence->second.unaskedKeys) : std::span<const std::string>();
  if (const auto near = likeliestKey(wanted.key, unaskedKeys)) {
    details += fmt::format(" The nearest key there is {}.", quoteName(*near));
  } else if (!unaskedKeys.empty() && !absence->second.inOtherPart && tally.absent == records) {
    constexpr std::size_t kNamed = 8;
    std::vector<std::string> named;
    for (const std::string& key : unaskedKeys.first(std::min(kNamed, unaskedKeys.size())))
      named.push_back(quoteName(key));
    if (unaskedKeys.size() > kNamed) named.push_back(grouped(unaskedKeys.size() - kNamed) + " more");
    details += fmt::format(" The first record has {}.", listText(named));
  }
  std::string asked = wanted.text();
  const bool partitioned = !wanted.partitions.empty();
  if (partitioned && tally.violations.begin()->first >= Fault::BadPartition) {
    asked = fmt::format("a {} {} tensor", wanted.form == FeatureSpec::Form::Sparse ? "sparse" : "ragged",
                        parsedTypeName(wanted.type));
  } else if (wanted.type == FeatureType::Binary && !wanted.decoding && !wanted.ops.empty() &&
             tally.violations.begin()->first >= Fault::Undecodable) {
    asked = "strings that it decodes or reshapes";
  } else if (wanted.decoding && tally.violations.begin()->first >= Fault::Undecodable) {
    const auto& shape = wanted.decoding->shape;
    asked = fmt::format("bytes that decode to {}{}", dtypeName(wanted.decoding->dtype),
                        shape ? " " + shapeText(*shape) : "");
  }
  if (!knownOfWanted.empty()) asked = knownOfWanted;
  finding.message =
      fmt::format("{} wants {} as {}, but {}.{}", asker, quoteName(wanted.key), asked, listText(found), details);
  finding.effect = errors.empty() ? "They parse, and then decoding or reshaping fails."
                                  : fmt::format("Parsing fails on each: {}.", fmt::join(errors, " or "));
  if (errors.empty() && tally.violations.contains(Fault::BadPartition))
    finding.effect = "Parsing fails on each, as it builds the tensor.";
  if (finding.severity == Severity::Warning) {
    finding.effect = partitioned ? "Parsing gives a malformed tensor. Ops that use it fail, or read the wrong values."
                                 : "Nothing fails, but the rows of the batch no longer match its records.";
  }
  finding.fix = fmt::format("{}", fmt::join(fixes, " "));
  if (mended.type == FeatureType::None || partitioned) return finding;
  if (mended.key != wanted.key || mended.isList != wanted.isList) {
    finding.keyToParse = mended.key;
  } else {
    fitToTally(mended, tally);
  }
  finding.code = mended.entryCode();
  return finding;
}

}  // namespace rs
