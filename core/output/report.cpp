#include "core/output/report.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>

#include "core/base/text.h"
#include "core/media/render/render.h"
#include "core/profile/describe.h"
#include "core/profile/histograms.h"

namespace rs {
namespace {

constexpr const char* kPageStart = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta name="recordscope-report-version" content="1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; --line: #8884; --dim: #777f8a; --bar: #3b82d6; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 1100px; margin: 2em auto; padding: 0 1.5em; overflow-wrap: anywhere; }
h1 { margin-bottom: 0; } h2 { margin-top: 1.8em; } p { margin: .35em 0; }
code, pre { font: 13px ui-monospace, monospace; background: #8882; border-radius: 4px; padding: 1px 4px; }
pre { padding: .6em; white-space: pre-wrap; }
.dim, figcaption, th { color: var(--dim); font-weight: normal; }
.finding { border-left: 4px solid var(--tone); padding: .2em 1em; margin: 1em 0; break-inside: avoid; }
.finding b:first-child { color: var(--tone); }
.finding span.dim { margin-right: .5em; }
.error { --tone: #d33c3c; } .warning { --tone: #c77d00; } .note { --tone: var(--dim); }
.feature { display: flex; flex-wrap: wrap; gap: .5em 2em; border-top: 1px solid var(--line); padding: 1em 0; break-inside: avoid; }
.feature > p { flex: 1 0 100%; } .feature table { flex: 1 1 24em; align-self: start; }
table { border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; }
th, td { text-align: left; vertical-align: top; padding: 1px 1.2em 1px 0; } th { white-space: nowrap; width: 9em; }
figure { margin: 0; font-size: 12px; } .chart { width: 26em; }
.bars { display: flex; align-items: end; gap: 1px; height: 90px; border-bottom: 1px solid var(--line); }
.bars div { flex: 1; background: var(--bar); } .ends { display: flex; justify-content: space-between; gap: 2em; }
.row { display: grid; grid-template-columns: 11em 1fr 4.5em; gap: .6em; align-items: center; }
.row span { white-space: nowrap; overflow: hidden; text-overflow: ellipsis; } .row span:last-child { text-align: right; }
.row div { height: 9px; background: var(--bar); }
.pictures { display: flex; flex-wrap: wrap; gap: 10px; }
.pictures img { display: block; width: 120px; height: 120px; object-fit: contain; background: #8882; }
.small { image-rendering: pixelated; }
</style>
)";

std::string html(std::string_view text) {
  return absl::StrReplaceAll(printable(text, SIZE_MAX, LineBreaks::Keep),
                             {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}});
}

/// What stands between backticks becomes code.
std::string htmlSentence(std::string_view text) {
  std::string out;
  for (std::size_t open = text.find('`'), close = 0;
       open != text.npos && (close = text.find('`', open + 1)) != text.npos; open = text.find('`')) {
    out += fmt::format("{}<code>{}</code>", html(text.substr(0, open)), html(text.substr(open + 1, close - open - 1)));
    text.remove_prefix(close + 1);
  }
  return out + html(text);
}

std::string picturesHtml(const Dataset& dataset, const RecordSet& records, const Readings& readings, std::size_t most) {
  constexpr std::size_t kSide = 120;
  std::string figures;
  RecordReader reader(dataset);
  for (const std::uint64_t number : records.first(most)) {
    const auto record = reader.read(number);
    const Example example(record && record->damage == nullptr ? record->payload : Bytes());
    const Feature* feature = readings.mainPicture(example);
    if (feature == nullptr) continue;
    const auto bitmap = decode(*feature, 0, readings.read(example, *feature), {.targetSize = kSide})
                            .and_then([](const Decoded& decoded) { return render(decoded); });
    const auto png = bitmap.and_then(encodePng);
    if (!png) continue;
    figures += fmt::format(
        R"(<figure><img{} alt="" src="data:image/png;base64,{}"><figcaption>Record {}</figcaption></figure>)",
        std::max(bitmap->width, bitmap->height) < kSide ? " class=\"small\"" : "", absl::Base64Escape(*png),
        grouped(number));
  }
  return figures.empty() ? "" : "<div class=\"pictures\">" + figures + "</div>\n";
}

std::string findingHtml(const Finding& finding, const std::string& pictures) {
  std::string out = fmt::format(R"(<div class="finding {0}"><p><b>{0}</b> <span class="dim">{1}</span></p><p>{2}</p>)",
                                severityName(finding.severity), ruleName(finding.rule), htmlSentence(finding.message));
  if (!finding.records.empty())
    out += fmt::format("<p><span class=\"dim\">Records</span> {}</p>",
                       recordsText(finding.records, finding.count.value_or(0)));
  if (!finding.effect.empty())
    out += fmt::format("<p><span class=\"dim\">In TensorFlow</span> {}</p>", htmlSentence(finding.effect));
  out += fmt::format("<p><span class=\"dim\">Fix</span> {}</p>", htmlSentence(finding.fix));
  if (!finding.code.empty()) out += fmt::format("<pre>{}</pre>", html(finding.code));
  return out + pictures + "</div>\n";
}

std::string chartHtml(const Histogram& histogram) {
  constexpr std::size_t kMaxRows = 10;
  if (histogram.bars.size() < 2) return "<figure class=\"chart\"></figure>";
  const auto most =
      static_cast<double>(std::max<std::uint64_t>(1, std::ranges::max(histogram.bars, {}, &HistogramBar::count).count));
  const std::size_t shown = histogram.ordered ? histogram.bars.size() : std::min(kMaxRows, histogram.bars.size());
  std::string bars;
  for (const HistogramBar& bar : std::span(histogram.bars).first(shown)) {
    const double size = bar.count == 0 ? 0 : std::max(1.0, 100 * static_cast<double>(bar.count) / most);
    const std::string count = countText(bar.count, histogram.exact);
    bars +=
        histogram.ordered
            ? fmt::format(R"(<div style="height:{:.1f}%" title="{}: {}"></div>)", size, html(bar.label), count)
            : fmt::format(
                  R"(<div class="row"><span title="{0}">{0}</span><div style="width:{1:.1f}%"></div><span>{2}</span></div>)",
                  html(bar.label), size, count);
  }
  if (histogram.ordered)
    bars = fmt::format(R"(<div class="bars">{}</div><div class="ends"><span>{}</span><span>{}</span></div>)", bars,
                       html(histogram.bars.front().tick), html(histogram.bars.back().tick));
  return fmt::format(R"(<figure class="chart">{}<figcaption>{}{}. {}</figcaption></figure>)", bars,
                     html(histogram.title), shown < histogram.bars.size() ? fmt::format(", the first {}", shown) : "",
                     html(histogram.caveat));
}

std::string featureHtml(const Profile& profile, const FeatureProfile& feature) {
  std::string rows;
  for (const auto& [name, figure] : featureFigures(profile, feature))
    rows += fmt::format("<tr><th>{}</th><td>{}</td></tr>", html(name), html(figure));
  return fmt::format("<div class=\"feature\"><p>{}</p><table>{}</table>{}</div>\n",
                     htmlSentence(featureSentence(profile, feature)), rows, chartHtml(mainHistogram(feature)));
}

}  // namespace

std::string reportPage(const Dataset& dataset, const RecordSet& records, const Analysis& analysis,
                       const Readings& readings, std::size_t silenced) {
  constexpr std::size_t kIllustratedFindings = 20;
  const Profile& profile = *analysis.profile;
  const std::string name = html(fmt::format("{}", fmt::join(dataset.fileList().names, ", ")));
  std::vector<std::string> facts{counted(profile.records, "record"), counted(dataset.shards().size(), "file"),
                                 counted(profile.features.size(), "feature")};
  if (profile.records < dataset.recordCount()) facts[0] += " of " + grouped(dataset.recordCount());
  if (dataset.fileList().head > 0)
    facts[0] = fmt::format("Partial: only {}, {}", dataset.fileList().headText(), facts[0]);
  for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Note})
    facts.push_back(
        counted(std::ranges::count(analysis.findings, severity, &Finding::severity), severityName(severity)));
  if (silenced > 0) facts.push_back(grouped(silenced) + " silenced");

  std::string page =
      fmt::format("{0}<title>{1}</title></head><body>\n<h1>{1}</h1><p class=\"dim\">{2}</p>\n<h2>Findings</h2>\n",
                  kPageStart, name, fmt::join(facts, " · "));
  if (analysis.findings.empty()) {
    page += silenced > 0 ? "<p>None but " + counted(silenced, "that is", "that are") + " silenced.</p>\n"
                         : "<p>Nothing is wrong with the files, the features or the pictures.</p>\n";
  }
  for (std::size_t place = 0; const Finding& finding : analysis.findings) {
    const bool illustrated = finding.severity != Severity::Note && !finding.file && place++ < kIllustratedFindings;
    page += findingHtml(finding, illustrated ? picturesHtml(dataset, finding.records, readings, 6) : "");
  }
  if (const std::string pictures = picturesHtml(dataset, records, readings, 24); !pictures.empty())
    page += "<h2>The first pictures</h2>\n" + pictures;
  page += "<h2>Features</h2>\n";
  for (const FeatureProfile& feature : profile.features) page += featureHtml(profile, feature);
  return page +
         "<p class=\"dim\">Made by recordscope. Figures marked ≈ are estimates; all others are of every "
         "record.</p></body></html>\n";
}

}  // namespace rs
