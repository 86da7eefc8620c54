#include "ui/inspector/episode_pane.h"

#include <QPainter>
#include <QToolBar>
#include <QToolButton>

#include "core/base/parallel.h"
#include "core/media/infer/episode.h"
#include "ui/document/strings.h"
#include "ui/document/thumbnail.h"
#include "ui/inspector/pane.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/thumbnail_painting.h"

namespace rs {
namespace {

QString trackTitle(Bytes key) {
  return shown(key.substr(key.rfind('/') + 1), 40);
}

/// One for each of the first dimensions; none unless every step is as many numbers.
Traces tracesOfTrack(const LoadedRecord& record, const Track& track) {
  const auto all = std::make_shared<Array>();
  std::size_t width = 0;
  for (const Feature& step : track.steps) {
    const Reading reading = step.type == FeatureType::Binary ? record.readings.read(record.example, step) : Reading();
    if (step.type == FeatureType::Binary && reading.shape.size() > 1) return {};
    const Array row =
        step.type == FeatureType::Binary ? decode(step, 0, reading).value_or(Decoded()).array : step.toArray();
    if (width == 0) std::tie(width, all->dtype) = std::pair(row.size(), row.dtype);
    if (row.data.empty() || row.size() != width || row.dtype != all->dtype) return {};
    all->data += row.data;
  }
  Traces traces;
  for (std::size_t column = 0; column < std::min(width, kMaxCurves); ++column)
    traces.push_back(std::make_shared<Trace>(trackTitle(track.key) + (width > 1 ? QString(" %1").arg(column) : ""), all,
                                             column, width));
  return traces;
}

}  // namespace

struct EpisodePane::Episode {
  explicit Episode(LoadedRecordPtr whole) : record(std::move(whole)), steps(stepCountOf(record->example)) {
    constexpr std::size_t kMaxCameras = 12;
    for (Track& track : tracksOf(record->example)) {
      const Feature& first = track.steps[0];
      const Display display =
          first.type == FeatureType::Binary ? record->readings.read(record->example, first).display : Display::Numbers;
      if (display == Display::Picture) {
        if (cameras.size() < kMaxCameras) cameras.push_back(std::move(track));
      } else if (display == Display::Text) {
        texts.push_back(std::move(track));
      } else if (Traces traces = tracesOfTrack(*record, track); !traces.empty()) {
        curves[std::string(track.key)] = std::move(traces);
      }
    }
  }

  /// Null where a camera has no picture.
  [[nodiscard]] std::vector<QImage> framesAt(std::size_t step) const {
    std::vector<QImage> frames(cameras.size());
    for (std::size_t camera = 0; camera < cameras.size(); ++camera) {
      if (step >= cameras[camera].steps.size()) continue;
      const Feature& value = cameras[camera].steps[step];
      const auto bitmap = decode(value, 0, record->readings.read(record->example, value), {.targetSize = 320})
                              .and_then([](const Decoded& decoded) { return rs::render(decoded); });
      if (bitmap) frames[camera] = imageOf(*bitmap);
    }
    return frames;
  }

  LoadedRecordPtr record;
  std::size_t steps;
  std::vector<Track> cameras;
  std::vector<Track> texts;
  std::map<std::string, Traces> curves;
};

class EpisodePane::Cameras : public QWidget {
 public:
  void set(QStringList titles, std::vector<QImage> frames) {
    titles_ = std::move(titles);
    frames_ = std::move(frames);
    update();
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    const auto count = static_cast<int>(frames_.size());
    const int line = fontMetrics().height();
    const auto tileFor = [&](int across) {
      return QSize(width() / across, height() / ((count + across - 1) / across));
    };
    const auto sideFor = [&](int across) { return std::min(tileFor(across).width(), tileFor(across).height() - line); };
    int across = 1;
    for (int more = 2; more <= count; ++more) across = sideFor(more) > sideFor(across) ? more : across;
    painter.setPen(mutedColour());
    for (int camera = 0; camera < count; ++camera) {
      const QSize size = tileFor(across);
      const QRect tile(QPoint(camera % across * size.width(), camera / across * size.height()), size);
      const QRect area = tile.adjusted(2, 2, -2, -line);
      const QRect drawn = frames_[camera].isNull() ? area : paintThumbnail(painter, area, frames_[camera]);
      if (frames_[camera].isNull()) painter.drawText(area, Qt::AlignCenter, "No picture");
      painter.drawText(QRect(tile.left(), drawn.bottom(), tile.width(), line), Qt::AlignCenter, titles_[camera]);
    }
  }

 private:
  QStringList titles_;
  std::vector<QImage> frames_;
};

EpisodePane::EpisodePane() : cameras_(named(new Cameras, "cameras", "Cameras")) {
  QToolBar* tools = paneTools();
  play_ = makeAction(this, "playEpisode", "Play or pause", "play", Qt::Key_P, [this] { play(!clock_.isActive()); });
  const auto stepBy = [this](int steps) {
    play(false);
    goTo(std::max<std::int64_t>(0, static_cast<std::int64_t>(steps_->current()) + steps));
  };
  addTool(*this, *tools,
          makeAction(this, "previousStep", "One step back", "previous", Qt::Key_Comma, [stepBy] { stepBy(-1); }));
  addTool(*this, *tools, play_);
  addTool(*this, *tools, makeAction(this, "nextStep", "One step on", "next", Qt::Key_Period, [stepBy] { stepBy(1); }));
  for (const int rate : {2, 5, 10, 30, 60}) speed_->addItem(QString("%1 a second").arg(rate), rate);
  speed_->setCurrentIndex(2);
  tools->addWidget(speed_);
  addToolGap(*tools);
  auto* choose = named(new QToolButton, "episodeCurves");
  choose->setText("Curves");
  choose->setMenu(curves_);
  choose->setPopupMode(QToolButton::InstantPopup);
  tools->addWidget(choose);
  instruction_->setContentsMargins(8, 2, 8, 2);
  chart_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  setLayout(vbox({tools, instruction_, {cameras_, 4}, {chart_, 5}, steps_}));
  setFocusPolicy(Qt::StrongFocus);
  clock_.setTimerType(Qt::PreciseTimer);
  connect(&clock_, &QTimer::timeout, this, &EpisodePane::tick);
  connect(steps_, &Stepper::moved, this, &EpisodePane::showStep);
  connect(speed_, &QComboBox::currentIndexChanged, this,
          [this] { clock_.setInterval(1000 / speed_->currentData().toInt()); });
}

void EpisodePane::setInspection(InspectionPtr inspection) {
  inspection_ = std::move(inspection);
  if (episode_ && episode_->record == inspection_->record) return follow();
  decoder_.cancel();
  episode_.reset();
  frames_.clear();
  cameras_->set({}, {});
  if (isVisible()) prepare();
}

void EpisodePane::prepare() {
  if (episode_ || !inspection_ || !inspection_->isEpisode) return;
  preparing_.start([this, record = inspection_->record](const Job::Context& job) {
    job.post([this, episode = std::make_shared<const Episode>(record)] {
      if (episode->record != inspection_->record) return;
      episode_ = episode;
      frames_.clear();
      decoding_ = {};
      cameras_->setVisible(!episode->cameras.empty());
      steps_->offer("Step", episode->steps, 0);
      follow();
    });
  });
}

/// Shows the curve and the step that are chosen in the tree.
void EpisodePane::follow() {
  const Target& target = inspection_->target;
  const auto& curves = episode_->curves;
  if (target.key && curves.contains(*target.key) && !chosenCurves_.contains(*target.key)) chosenCurves_ = {*target.key};
  if (!curves.empty() &&
      std::ranges::none_of(chosenCurves_, [&](const std::string& key) { return curves.contains(key); })) {
    const auto action =
        std::ranges::find_if(curves, [](const auto& each) { return each.first.find("action") != std::string::npos; });
    chosenCurves_ = {(action != curves.end() ? action : curves.begin())->first};
  }
  curves_->clear();
  for (const auto& [key, traces] : curves) {
    QAction* action = curves_->addAction(menuText(shown(key, 80)), this, [this, name = key](bool checked) {
      checked ? void(chosenCurves_.insert(name)) : void(chosenCurves_.erase(name));
      showCurves();
    });
    action->setCheckable(true);
    action->setChecked(chosenCurves_.contains(key));
  }
  showCurves();
  if (target.list != nullptr && target.feature != nullptr) return goTo(target.feature - target.list->steps.data());
  if (target.feature != nullptr && target.index)
    return goTo(*target.index * episode_->steps / std::max<std::size_t>(target.feature->count, episode_->steps));
  inspection_->item > 0 ? goTo(inspection_->item) : showStep();
}

void EpisodePane::showCurves() {
  if (!episode_) return;
  Traces all;
  for (const auto& [key, traces] : episode_->curves) {
    if (chosenCurves_.contains(key)) all.insert(all.end(), traces.begin(), traces.end());
  }
  chart_->setVisible(!all.empty());
  if (!all.empty()) chart_->showCurves(std::move(all));
  chart_->setMarker(steps_->current());
}

void EpisodePane::goTo(std::size_t step) {
  if (!episode_) return;
  steps_->offer("Step", episode_->steps, std::min(step, episode_->steps - 1));
  showStep();
}

void EpisodePane::showStep() {
  if (!episode_) return;
  const std::size_t step = steps_->current();
  QStringList lines;
  for (const Track& text : episode_->texts)
    lines << (step < text.steps.size() ? shown(text.steps[step].stringAt(0), 200) : "");
  instruction_->setText(joinNonEmpty(lines, "  ·  "));
  instruction_->setVisible(!episode_->texts.empty());
  chart_->setMarker(step);
  QStringList titles;
  for (const Track& camera : episode_->cameras) titles << trackTitle(camera.key);
  if (frames_.contains(step)) cameras_->set(titles, frames_[step]);
  decodeAhead();
}

void EpisodePane::decodeAhead() {
  constexpr std::size_t kAhead = 16;
  const std::size_t step = steps_->current();
  const Range wanted{step, std::min(step + kAhead, episode_->steps)};
  if (decoding_.contains(step) && decoding_.end >= std::min(step + kAhead / 2, wanted.end)) return;
  decoding_ = wanted;
  std::erase_if(frames_, [&](const auto& each) { return !wanted.contains(each.first); });
  std::vector<std::size_t> missing;
  for (std::size_t each = wanted.begin; each < wanted.end; ++each) {
    if (!frames_.contains(each)) missing.push_back(each);
  }
  decoder_.start([this, missing, episode = episode_](const Job::Context& job) {
    const auto work = [&](std::size_t place, std::size_t /*thread*/) -> Delivery {
      job.post([this, at = missing[place], frames = episode->framesAt(missing[place])] {
        frames_[at] = frames;
        if (at == steps_->current()) showStep();
      });
      return [] {};
    };
    runInOrder(missing.size(), work, job.stop);
  });
}

void EpisodePane::play(bool playing) {
  play_->setIcon(icon(playing ? "pause" : "play"));
  if (!playing) return clock_.stop();
  if (episode_ && steps_->current() + 1 == episode_->steps) goTo(0);
  clock_.start(1000 / speed_->currentData().toInt());
}

/// It waits for a frame that is late, so that none is skipped.
void EpisodePane::tick() {
  const std::size_t next = steps_->current() + 1;
  if (episode_ && next >= episode_->steps) return play(false);
  if (frames_.contains(next)) goTo(next);
}

}  // namespace rs
