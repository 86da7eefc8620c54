#include "core/repair/steps.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include "core/base/text.h"
#include "core/checks/silence.h"
#include "core/query/likeness.h"

namespace rs {
namespace {

std::string shellWord(const std::string& word) {
  const auto isPlain = [](char letter) {
    return absl::ascii_isalnum(letter) || std::string_view("-_/.:=@,").find(letter) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, isPlain)) return word;
  if (printable(word) == word) return '\'' + absl::StrReplaceAll(word, {{"'", R"('\'')"}}) + '\'';
  std::string escaped;
  for (const char letter : word)
    escaped += isPlain(letter) ? std::string(1, letter) : fmt::format("\\x{:02x}", static_cast<std::uint8_t>(letter));
  return "$'" + escaped + '\'';
}

}  // namespace

std::string RepairStep::title() const {
  constexpr std::array kTitles{"Keep the records where {}",
                               "Drop what is also in {}",
                               "Mend or drop what has {}",
                               "Keep the objects where {}",
                               "Set {}",
                               "Drop the key {}",
                               "Rename {}",
                               "Shuffle, with the seed {}",
                               "Write {} shards of each split"};
  if (kind == Kind::Fix && text == ruleName(Rule::Duplicate)) return "Drop repeats";
  constexpr std::string_view kUntagged = "not tagged(";
  if (kind == Kind::Keep && text.starts_with(kUntagged) && text.find(')') == text.size() - 1)
    return "Drop those tagged " + printable(text.substr(kUntagged.size(), text.size() - kUntagged.size() - 1), 300);
  return fmt::format(fmt::runtime(kTitles.at(static_cast<std::size_t>(kind))), printable(text, 300));
}

void sortSteps(std::vector<RepairStep>& steps) {
  // Other mends rely on keys and types.
  std::ranges::stable_sort(steps, {}, [](const RepairStep& step) {
    const auto fixes = [&](Rule rule) {
      return step.kind == RepairStep::Kind::Fix && step.text.starts_with(ruleName(rule));
    };
    return std::tuple(step.kind, !fixes(Rule::MissingFeature), !fixes(Rule::MixedType));
  });
}

bool hasMend(const Finding& finding) {
  using enum Rule;
  return finding.misspelling ||
         std::ranges::count(std::array{BadBox, SizeMismatch, WrongFormat, MixedType, OddShape}, finding.rule) > 0;
}

std::optional<RepairStep> stepFor(const Finding& finding) {
  if (finding.rule == Rule::SortedByLabel) return RepairStep{RepairStep::Kind::Shuffle, "1"};
  const bool isOfTrial =
      finding.rule == Rule::SpecMismatch || finding.rule == Rule::SchemaViolation || finding.rule == Rule::NotJudged;
  if (finding.rule == Rule::Leak) return std::nullopt;
  if (isOfTrial || finding.file || (finding.records.empty() && !finding.filter)) return std::nullopt;
  return RepairStep{RepairStep::Kind::Fix, Silence{finding.rule, finding.feature}.text()};
}

std::string repairCommand(std::vector<std::string> words, std::span<const RepairStep> steps) {
  std::string where;
  for (const RepairStep& step : steps) {
    if (step.kind == RepairStep::Kind::Keep)
      where = where.empty() ? step.text : bothFilters(where, '(' + step.text + ')');
  }
  if (!where.empty()) words.insert(words.end(), {"--where", where});
  for (const RepairStep& step : steps) {
    if (step.kind != RepairStep::Kind::Keep)
      words.insert(words.end(), {kRepairOptions.at(static_cast<std::size_t>(step.kind)).name, step.text});
  }
  std::ranges::transform(words, words.begin(), shellWord);
  return fmt::format("recordscope repair {}", fmt::join(words, " "));
}

}  // namespace rs
