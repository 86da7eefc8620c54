#include "ui/inspector/plot_pane.h"

#include "ui/document/strings.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/layouts.h"

namespace rs {
namespace {

/// Numbers with no header may be a sound if there are enough of them to hear.
constexpr std::size_t kMinAudibleSamples = 4000;

std::string extentText(Trace::Extent extent, DType dtype) {
  constexpr double kExactIntegers = 0x1p53;
  if (dtype == DType::Float32)
    return shortest(static_cast<float>(extent.low)) + " to " + shortest(static_cast<float>(extent.high));
  const bool rounded = !isFloating(dtype) && std::max(-extent.low, extent.high) >= kExactIntegers;
  return fmt::format("{}{} to {}", rounded ? "about " : "", extent.low, extent.high);
}

}  // namespace

PlotPane::PlotPane() {
  QToolBar* tools = paneTools();
  addTool(*this, *tools,
          makeAction(this, "plotOut", "Zoom out", "zoom-out", Qt::Key_Minus, [this] { chart_->zoom(0.5); }));
  addTool(*this, *tools, makeAction(this, "plotIn", "Zoom in", "zoom-in", Qt::Key_Plus, [this] { chart_->zoom(2); }));
  addTool(*this, *tools, makeAction(this, "plotFit", "Fit", "fit", Qt::Key_0, [this] { chart_->fit(); }));
  addToolGap(*tools);
  alikeTool_ = tools->addWidget(alike_);
  rate_->setToolTip("The value does not state a sample rate. It is played at this one.");
  rate_->setRange(1000, 384'000);
  rate_->setSingleStep(1000);
  rate_->setValue(16'000);
  rate_->setGroupSeparatorShown(true);
  rate_->setSuffix(" Hz");
  rateTool_ = tools->addWidget(rate_);
  play_ = makeAction(this, "play", "Play as sound", "play", Qt::Key_P, [this] { playOrStop(); });
  addTool(*this, *tools, play_);

  setFocusProxy(chart_);
  setLayout(vbox({tools, {chart_, 1}, notes_, summary_}));

  connect(alike_, &QCheckBox::clicked, this, [this](bool checked) {
    wantsAlike_ = checked;
    showCurves();
  });
  connect(&player_, &SoundPlayer::stopped, this, &PlotPane::showStopped);
  connect(&player_, &SoundPlayer::reached, this, [this](double seconds) {
    chart_->setMarker(inspection_->decoded->sampleRate != 0 ? seconds : seconds * rate_->value());
  });
}

void PlotPane::setInspection(InspectionPtr inspection, bool chosen) {
  player_.stop();
  inspection_ = std::move(inspection);
  const Decoded& decoded = *inspection_->decoded;
  alikeTool_->setVisible(!inspection_->alike.empty());
  const std::string drawn = inspection_->alikeCount > kMaxCurves ? fmt::format("{} of ", kMaxCurves) : "";
  alike_->setText(qt(drawn + grouped(inspection_->alikeCount) + " features of this length"));
  alike_->setChecked(wantsAlike_.value_or(!chosen && isFloating(decoded.array.dtype)));
  const bool couldBeSound = inspection_->traces.size() <= 2 &&
                            decoded.array.shape[0] >= static_cast<std::int64_t>(kMinAudibleSamples) &&
                            (isFloating(decoded.array.dtype) || dtypeSize(decoded.array.dtype) <= 4);
  play_->setVisible(decoded.sampleRate != 0 || couldBeSound);
  rateTool_->setVisible(decoded.sampleRate == 0 && couldBeSound);
  showCurves();
}

void PlotPane::showCurves() {
  const bool withAlike = alike_->isChecked() && !inspection_->alike.empty();
  const Traces& traces = withAlike ? inspection_->alike : inspection_->traces;
  const std::uint32_t rate = inspection_->decoded->sampleRate;
  chart_->showCurves(traces, rate != 0 ? 1.0 / rate : 1);
  chart_->setAxisTitles(rate != 0 ? "seconds" : inspection_->stacked ? "step" : "", {});
  Trace::Extent extent;
  std::size_t notFinite = 0;
  for (const auto& trace : traces) {
    extent.add(trace->extent(0, trace->size()));
    notFinite += trace->notFinite();
  }
  const std::size_t length = traces.front()->size();
  std::string summary = counted(length, rate != 0 ? "sample" : "value");
  if (traces.size() > 1) summary = counted(traces.size(), "curve") + " of " + summary;
  if (rate != 0) summary += fmt::format(" at {} Hz, {:.3g} s", grouped(rate), static_cast<double>(length) / rate);
  if (!extent.empty()) summary += " · " + extentText(extent, inspection_->decoded->array.dtype);
  summary_->setText(qt(summary));
  const bool complex = dtypeName(inspection_->decoded->array.dtype).starts_with("complex");
  setRemark(
      *notes_,
      {withAlike ? inspection_->alikeNote : inspection_->tracesNote, complex ? "Magnitudes are drawn." : "",
       notFinite > 0 ? qt(counted(notFinite, "value is", "values are") + " NaN or infinite, and not drawn.") : ""});
}

void PlotPane::playOrStop() {
  if (player_.playing()) return player_.stop();
  const std::uint32_t stated = inspection_->decoded->sampleRate;
  const double first = std::max(0.0, chart_->visibleX().first) * std::max<std::uint32_t>(stated, 1);
  play_->setIcon(icon("stop"));
  play_->setText("Stop");
  player_.play(inspection_->decoded,
               stated != 0 ? static_cast<int>(std::min<std::uint32_t>(stated, INT_MAX)) : rate_->value(),
               static_cast<std::size_t>(first));
}

void PlotPane::showStopped(const QString& problem) {
  play_->setIcon(icon("play"));
  play_->setText("Play as sound");
  chart_->setMarker(std::nullopt);
  if (!problem.isEmpty()) setRemark(*notes_, {problem});
}

}  // namespace rs
