// The route for any error, known or not: its strings, numbers, shapes and keys are looked up in the data.
#include <absl/strings/escaping.h>
#include <re2/re2.h>

#include "core/base/text.h"
#include "core/checks/explain/explainer.h"
#include "core/query/filter_subject.h"
#include "core/query/find.h"

namespace rs {
namespace {

/// Past these, an error is a dump of data, and the rest adds only chance matches.
constexpr std::size_t kMaxQuotes = 16;
constexpr std::size_t kMaxSearches = 400;
constexpr std::size_t kMaxQuotedFindings = 5;

std::vector<std::string> allMatches(const std::string& text, const char* pattern) {
  const RE2 compiled(pattern, RE2::Latin1);
  std::vector<std::string> found;
  re2::StringPiece rest(text);
  for (std::string each; found.size() < kMaxQuotes && RE2::FindAndConsume(&rest, compiled, &each);) {
    if (std::ranges::count(found, each) == 0) found.push_back(each);
  }
  return found;
}

struct Quotes {
  explicit Quotes(const std::string& gist) : shapes(allMatches(gist, R"(([\[(]\d+(?:(?:, ?| )\d+){1,3}[\])]))")) {
    for (const std::string& quoted :
         allMatches(gist, R"(((?:^|[^\w])b?(?:'[^']{1,200}'|"[^"]{1,200}"|`[^`]{1,200}`)))")) {
      const std::size_t open = quoted.find_first_of("'\"`");
      std::string text;
      const std::string inner = quoted.substr(open + 1, quoted.size() - open - 2);
      strings.push_back(absl::CUnescape(inner, &text) ? text : inner);
    }
    // With no quotes around it, only a word that is no plain English stands for a value: an id, or a path and its ends.
    for (const std::string& word :
         allMatches(gist, R"(([\w./@-]*(?:[A-Za-z][\w.-]*\d|\d[\w.-]*[A-Za-z]|\w[./@]\w)(?:[\w./@-]*\w)?))")) {
      const Path path(word);
      strings.insert(strings.end(), {word, path.filename(), path.stem()});
    }
    std::string plain = gist;
    RE2::GlobalReplace(
        &plain,
        RE2(R"([\[(][\d, ?]*,[\d, ?]*[\])]|(?:line|axis|rank|Errno|error|status|#|[Ii]ndex:|step|[Ee]poch|batch)\s*-?\d+)",
            RE2::Latin1),
        " ");
    numbers = allMatches(plain, R"((?:^|[^\w./-])(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)(?:$|[^\w./-]|\.(?:\s|$)))");
    // Such errors quote nothing but the value.
    aboutValue = RE2::PartialMatch(
        gist,
        R"(KeyError|IndexError|[Uu]n(?:known|expected|seen|recognized|supported) \w+|[Ii]nvalid \w+|not in |out of (?:range|bound)|\bgot\b)");
  }

  std::vector<std::string> strings;
  std::vector<std::string> numbers;
  std::vector<std::string> shapes;
  bool aboutValue = false;
};

struct Lead {
  const FeatureProfile* feature;
  /// "the value `x`".
  std::string what;
  Filter filter;
  /// Higher is likelier. Ties go to the fewer records.
  int weight = 0;
};

bool namesKey(const std::string& gist, const std::string& key) {
  return key.size() > 1 &&
         RE2::PartialMatch(gist, RE2("(?:^|[^\\w/])" + RE2::QuoteMeta(key) + "(?:$|[^\\w/])", RE2::Latin1));
}

/// Whether a number that fell anywhere in the feature's range would seldom be one of its values.
bool isSparseIn(const FeatureProfile& feature) {
  return static_cast<double>(feature.values.distinct) * 100 <
         feature.numbers.most.number() - feature.numbers.least.number();
}

void addNumberLeads(const Quotes& quotes, const FeatureProfile& feature, bool named, std::vector<Lead>& leads) {
  for (const std::string& text : quotes.numbers) {
    const double number = std::strtod(text.c_str(), nullptr);
    const bool whole = text.find_first_of(".e") == std::string::npos;
    const bool ints = feature.commonestType() == FeatureType::Int64;
    const double stored = ints ? number : static_cast<float>(number);
    if ((ints && !whole) || stored < feature.numbers.least.number() || stored > feature.numbers.most.number()) continue;
    const bool extreme = stored == feature.numbers.least.number() || stored == feature.numbers.most.number();
    // Small numbers are in every error, and in most features.
    const bool telling = text.size() >= (whole ? 5 : 4) && (!ints || isSparseIn(feature));
    const bool odd = quotes.aboutValue && feature.lengths.most == 1 && number != 0 && number != 1 &&
                     (extreme || isSparseIn(feature));
    if (!named && !telling && !odd) continue;
    const auto filter = ints ? FilterSubject(Measure::Value, feature.key).is(std::strtoll(text.c_str(), nullptr, 10))
                             : FilterSubject(Measure::Value, feature.key).is(static_cast<float>(number));
    leads.push_back({&feature, "the value " + text, filter, (named ? 4 : 0) + (telling ? 2 : 1)});
  }
}

void addShapeLeads(const Quotes& quotes, const FeatureProfile& feature, bool named, std::vector<Lead>& leads) {
  for (const std::string& text : quotes.shapes) {
    const Shape shape = shapeIn(text);
    const Tally having = feature.forms.where([&](const ValueForm& form) { return form.shape == shape; });
    if (having.count > 0 && having.count * 2 < feature.forms.total())
      leads.push_back({&feature, "the shape " + shapeText(shape),
                       FilterSubject(Measure::Dimensions, feature.key).is(shapeText(shape)), (named ? 4 : 0) + 2});
  }
}

std::vector<Lead> leadsOf(Explainer& explainer, const Quotes& quotes) {
  std::vector<Lead> leads;
  for (const FeatureProfile& feature : explainer.profile().features) {
    const bool named = namesKey(explainer.gist(), feature.key);
    if (holdsBinaryForms(feature)) {
      addShapeLeads(quotes, feature, named, leads);
    } else if (feature.commonestType() == FeatureType::Binary) {
      for (const std::string& text : std::set(quotes.strings.begin(), quotes.strings.end())) {
        if (!text.empty() && feature.sizes.classes.contains(feature.sizes.classOf(text.size())))
          leads.push_back({&feature, "the value " + quoteName(text),
                           FilterSubject(Measure::Value, feature.key).is(text), (named ? 4 : 0) + 3});
      }
    } else if (feature.numbers.finite > 0) {
      addNumberLeads(quotes, feature, named, leads);
    }
  }
  std::ranges::stable_sort(leads, std::greater(), &Lead::weight);
  leads.erase(leads.begin() + std::min<std::ptrdiff_t>(kMaxSearches, std::ssize(leads)), leads.end());
  return leads;
}

}  // namespace

void explainQuotedValues(Explainer& explainer) {
  // Their numbers are sizes, addresses and versions.
  constexpr const char* kNotOfData =
      "ResourceExhaustedError|OOM "
      "when|MemoryError|ImportError|ModuleNotFoundError|CUDA|cuDNN|cudnn|NCCL|SyntaxError|NameError|AttributeError";
  if (explainer.peek(kNotOfData) || explainer.recognised()) return;
  const std::vector<Lead> leads = leadsOf(explainer, Quotes(explainer.gist()));
  std::vector<Search> searches;
  for (const Lead& lead : leads) searches.push_back({lead.filter});
  explainer.search(searches);

  std::vector<std::size_t> fitting;
  for (std::size_t place = 0; place < leads.size(); ++place) {
    // What most records have does not single any out, unless the error names the key too.
    const std::uint64_t count = searches[place].count.value_or(0);
    const std::uint64_t present = leads[place].feature->present;
    const bool isString = leads[place].feature->commonestType() == FeatureType::Binary;
    if (count > 0 && (leads[place].weight > 4 || (isString ? count < present || present == 1 : count * 5 <= present)))
      fitting.push_back(place);
  }
  std::ranges::stable_sort(fitting, {},
                           [&](std::size_t place) { return std::pair(-leads[place].weight, *searches[place].count); });
  for (const std::size_t place : std::span(fitting).first(std::min(kMaxQuotedFindings, fitting.size()))) {
    const Lead& lead = leads[place];
    explainer.blameFound(
        {.rule = Rule::QuotedValue,
         .severity = Severity::Warning,
         .message = fmt::format("{} has {}", quoteName(lead.feature->key), lead.what),
         .effect = "recordscope does not know this error, so these records may or may not be its cause.",
         .fix = "Look at them. To be sure, run your own parsing function over the records: `check --run`, or Check > "
                "Run my code.",
         .feature = lead.feature->key},
        std::move(searches[place]));
  }
  for (const Finding& finding : explainer.analysis().findings) {
    if (finding.severity != Severity::Note && finding.feature && namesKey(explainer.gist(), *finding.feature))
      explainer.blame(finding);
  }
  explainer.markInferredAfter(0);
}

}  // namespace rs
