#include "core/output/report.h"

#include <cmath>

#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>

#include "core/base/text.h"
#include "core/media/render/overlays.h"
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
.pictures figure { width: 160px; white-space: pre-wrap; } .note-text { color: CanvasText; }
.pictures img, .pictures svg { display: block; width: 160px; height: 160px; object-fit: contain; background: #8882; }
.pictures svg { position: absolute; background: none; fill: none; stroke: #1fc36b; stroke-width: 1.5; overflow: visible; }
.pictures rect { vector-effect: non-scaling-stroke; } .bad { stroke: #f33; stroke-dasharray: 4 2; }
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

/// To lie over the picture.
std::string boxesHtml(std::span<const Box> boxes, const Bitmap& picture) {
  const auto width = static_cast<float>(picture.width);
  const auto height = static_cast<float>(picture.height);
  const auto inSight = [](float edge) { return std::clamp(edge, -0.03F, 1.03F); };
  std::string frames;
  for (const Box& box : boxes.first(std::min<std::size_t>(boxes.size(), 200))) {
    if (std::isnan(box.left + box.top + box.right + box.bottom)) continue;
    frames +=
        fmt::format(R"(<rect{} x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}"><title>{}</title></rect>)",
                    box.outOfRange || box.inverted ? " class=\"bad\"" : "",
                    width * inSight(std::min(box.left, box.right)), height * inSight(std::min(box.top, box.bottom)),
                    std::max(0.2F, width * std::abs(inSight(box.right) - inSight(box.left))),
                    std::max(0.2F, height * std::abs(inSight(box.bottom) - inSight(box.top))), html(box.object.label));
  }
  return frames.empty() ? ""
                        : fmt::format(R"(<svg viewBox="0 0 {} {}">{}</svg>)", picture.width, picture.height, frames);
}

/// Empty if the record has no picture.
std::string pictureHtml(RecordReader& reader, std::uint64_t number, const Readings& readings) {
  constexpr std::size_t kSide = 160;
  const auto record = reader.read(number);
  const Example example(record && record->damage == nullptr ? record->payload : Bytes());
  const Feature* feature = readings.mainPicture(example);
  if (feature == nullptr) return {};
  const auto bitmap =
      decode(*feature, 0, readings.read(example, *feature), {.targetSize = kSide}).and_then([](const Decoded& decoded) {
        return render(decoded);
      });
  const auto png = bitmap.and_then(encodePng);
  if (!png) return {};
  return fmt::format(
      R"({}<img{} alt="" src="data:image/png;base64,{}">)", boxesHtml(boxesOf(example, readings), *bitmap),
      std::max(bitmap->width, bitmap->height) < kSide ? " class=\"small\"" : "", absl::Base64Escape(*png));
}

std::string picturesHtml(const Dataset& dataset, const RecordSet& records, const Readings& readings, std::size_t most) {
  std::string figures;
  RecordReader reader(dataset);
  for (const std::uint64_t number : records.first(most)) {
    if (const std::string picture = pictureHtml(reader, number, readings); !picture.empty())
      figures += fmt::format("<figure>{}<figcaption>Record {}</figcaption></figure>", picture, grouped(number));
  }
  return figures.empty() ? "" : "<div class=\"pictures\">" + figures + "</div>\n";
}

std::string tagsHtml(const Dataset& dataset, std::span<const TagListing> tags, const Readings& readings) {
  constexpr std::size_t kMaxPictures = 300;
  std::string out = tags.empty() ? "" : "<h2>Tagged records</h2>\n";
  if (tags.size() > kMaxPictures)
    out += fmt::format("<p class=\"dim\">Only the first {} have their pictures.</p>", kMaxPictures);
  RecordReader reader(dataset);
  for (std::size_t place = 0; place < tags.size(); ++place) {
    const TagListing& tag = tags[place];
    if (place == 0 || tags[place - 1].name != tag.name)
      out += fmt::format("<h3>{} ({})</h3><div class=\"pictures\">", html(tag.name),
                         grouped(std::ranges::count(tags, tag.name, &TagListing::name)));
    out += fmt::format("<figure>{}<figcaption>{}<div class=\"note-text\">{}</div></figcaption></figure>",
                       tag.record && place < kMaxPictures ? pictureHtml(reader, *tag.record, readings) : "",
                       tag.record ? "Record " + grouped(*tag.record) : "Gone or changed; it was " + html(tag.seen),
                       html(tag.note));
    if (place + 1 == tags.size() || tags[place + 1].name != tag.name) out += "</div>\n";
  }
  return out;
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
                       const Readings& readings, std::size_t silenced, std::span<const TagListing> tags) {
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
  if (silenced > 0) facts.push_back(grouped(silenced) + " silenced or accepted");

  std::string page =
      fmt::format("{0}<title>{1}</title></head><body>\n<h1>{1}</h1><p class=\"dim\">{2}</p>\n<h2>Findings</h2>\n",
                  kPageStart, name, fmt::join(facts, " · "));
  if (analysis.findings.empty()) {
    page += silenced > 0 ? "<p>None but " + counted(silenced, "that is", "that are") + " silenced or accepted.</p>\n"
                         : "<p>Nothing is wrong with the files, the features or the pictures.</p>\n";
  }
  for (std::size_t place = 0; const Finding& finding : analysis.findings) {
    const bool illustrated = finding.severity != Severity::Note && !finding.file && place++ < kIllustratedFindings;
    page += findingHtml(finding, illustrated ? picturesHtml(dataset, finding.records, readings, 6) : "");
  }
  page += tagsHtml(dataset, tags, readings);
  if (const std::string pictures = picturesHtml(dataset, records, readings, 24); !pictures.empty())
    page += "<h2>The first pictures</h2>\n" + pictures;
  page += "<h2>Features</h2>\n";
  for (const FeatureProfile& feature : profile.features) page += featureHtml(profile, feature);
  return page +
         "<p class=\"dim\">Made by recordscope. Figures marked ≈ are estimates; all others are of every "
         "record.</p></body></html>\n";
}

}  // namespace rs
