// DataLossError: damage, and the wrong compression type.
#include "core/base/text.h"
#include "core/checks/explain/explainer.h"
#include "core/checks/files/container_rules.h"
#include "core/records/framing.h"

namespace rs {
namespace {

/// Adds the files' findings for which `causes` holds.
template <class Causes>
void blameFiles(Explainer& explainer, Causes causes) {
  for (const Finding& finding : containerFindings(explainer.dataset())) {
    if (causes(finding)) explainer.blame(finding);
  }
}

/// Blames the reader for the first file with records that `misread` holds for.
template <class Misread>
void blameCompression(Explainer& explainer, Misread misread, std::string_view mistake) {
  blameFiles(explainer, [](const Finding& finding) { return finding.rule == Rule::ForeignCompression; });
  const auto& shards = explainer.dataset().shards();
  const auto shard = std::ranges::find_if(shards, [&](const auto& each) {
    return each->index.records() > 0 && tensorFlowReads(each->index.compression) && misread(each->index.compression);
  });
  if (shard == shards.end()) return;
  blameFiles(explainer, [](const Finding& finding) { return finding.rule == Rule::MixedCompression; });
  const Compression compression = (*shard)->index.compression;
  const std::string type = compressionType(compression);
  const std::string path = (*shard)->file.path;
  explainer.blame(
      {.rule = Rule::WrongReader,
       .severity = Severity::Error,
       .message = fmt::format(
           "{} is {}, whatever its name, and the code reads it {}.", path,
           type.empty() ? "not compressed" : fmt::format("compressed with {}", compressionName(compression)), mistake),
       .effect = "TensorFlow never detects compression; it must be told.",
       .fix = type.empty() ? "Leave compression_type out." : fmt::format("Pass compression_type=\"{}\".", type),
       .code = fmt::format("dataset = tf.data.TFRecordDataset(paths{})",
                           type.empty() ? "" : ", compression_type=\"" + type + "\""),
       .file = path});
}

/// For when no damage is found at the offset.
std::string soundFileAdvice(const Dataset& dataset) {
  const auto isError = [](const Finding& finding) { return finding.severity == Severity::Error; };
  if (std::ranges::any_of(containerFindings(dataset), isError))
    return "No damage lies at the offset that the error names, though these files have other faults; `check` lists "
           "them.";
  return fmt::format(
      "Every checksum of these {} holds now. So TensorFlow read other bytes than these: a writer was still at work on "
      "the file, a network file "
      "system or a bucket gave a bad read, or the disk or the memory of that machine is failing. If the offset differs "
      "from run to run, it is one of "
      "the last three. Also check that its file pattern matches only these files.",
      counted(dataset.recordCount(), "record"));
}

}  // namespace

void explainFileErrors(Explainer& explainer) {
  if (const auto place = explainer.match(R"((corrupted|truncated) record at (\d+))", "a damaged file")) {
    const std::uint64_t offset = numberIn((*place)[1]);
    explainer.concludeWith(soundFileAdvice(explainer.dataset()));
    // TensorFlow names a record's start, or that of its payload.
    blameFiles(explainer, [&](const Finding& finding) {
      return (finding.offset == offset || finding.offset == offset - kHeaderSize) &&

             (finding.rule == Rule::Truncated || (*place)[0] == "corrupted" ||
              finding.error == TensorFlowError::TruncatedRecord || offset == 0);
    });
    if (offset == 0)
      blameCompression(explainer, [](Compression each) { return each != Compression::None; }, "as plain");
  }
  if (const auto inflated = explainer.match(
          R"(inflate\(\) failed with error -?\d+(: incorrect header check|: unknown compression method)?)",
          "compression")) {
    const bool atHeader = !(*inflated)[0].empty();
    blameFiles(explainer, [atHeader](const Finding& finding) {
      if (atHeader) return finding.error == TensorFlowError::BadStreamHeader || finding.rule == Rule::NotTfRecord;
      return finding.error == TensorFlowError::BadStream;
    });
    if (atHeader) {
      blameCompression(
          explainer, [](Compression each) { return each != Compression::Gzip; },
          "as GZIP, or as another type than its own");
      if (!explainer.hasFindings())
        blameCompression(explainer, [](Compression) { return true; }, "as ZLIB, which is another format");
    }
  }
  if (explainer.match(
          R"(Output buffer ?\(size: \d+ bytes\) too small|Input buffer ?\(size: \d+ bytes\) too small|Possible data corruption)",
          "Snappy blocks")) {
    blameFiles(explainer, [](const Finding& finding) { return finding.error == TensorFlowError::BadSnappyBlock; });
    blameCompression(explainer, [](Compression each) { return each != Compression::Snappy; }, "as SNAPPY");
  }
}

}  // namespace rs
