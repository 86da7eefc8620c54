// Drives the real window on a dataset, with an empty index cache, and prints how long the user waits.
// docs/performance.md has the method and the figures.
#include <QApplication>
#include <QTemporaryDir>
#include <QTimer>
#include <QWindow>
#include <random>

#include <unistd.h>

#include "tests/benchmarks/gauges.h"
#include "tests/support/scratch.h"
#include "ui/gallery/gallery_grid.h"
#include "ui/records/record_table.h"
#include "ui/shell/main_window.h"
#include "ui/widgets/theme.h"

namespace rs {
namespace {

class Benchmark {
 public:
  explicit Benchmark(const std::string& name) {
    workspace_.document.open({name});
    window_.resize(1280, 720);
    window_.show();
    // Wakes the event loop, for conditions that no event announces.
    ticker_.start(2);
  }

  void run(double launched) {
    paintWhen([&] { return tableFilled(); });
    fmt::print("{:<28}{:8.1f} ms\n", "launch to first records", nowMs() - launched);
    paintWhen([&] { return workspace_.document.state() != Document::State::Indexing; });
    fmt::print("{:<28}{:8.1f} ms, heap {:.0f} MB\n", "launch to whole index", nowMs() - launched, heapMb());
    measureTable();
    if (!workspace_.document.pictureKeys().empty()) measureGallery();
  }

  void measureModel(const Path& path) {
    ModelSession& model = workspace_.model;
    std::ignore = window_.showView("records");
    model.choose(path);
    paintWhen([] { return !JobCounter::instance().anyBusy(); });
    if (!model.model()) throw std::runtime_error("there is no model at " + path.string());
    std::uint64_t record = 0;
    const auto runNext = [&] {
      workspace_.browsing.goToRecord(record++);
      model.run(workspace_.browsing.selection());
    };
    const auto answered = [&] { return !model.running(); };
    measure("load the model and run it", 1, runNext, answered);
    measure("run one record", kRounds, runNext, answered);
    if (model.results()->records().size() != record) throw std::runtime_error("the model did not run");
  }

 private:
  static constexpr std::uint64_t kRounds = 40;

  void measureTable() {
    const auto filled = [&] { return tableFilled(); };
    const std::uint64_t records = workspace_.document.dataset()->recordCount();
    measure("jump to a record", kRounds, [&] { workspace_.browsing.goToRecord(random_() % records); }, filled);
    measure(
        "scroll by a page", kRounds, [&] { table_.scrollBar()->triggerAction(QScrollBar::SliderPageStepAdd); }, filled);
    measure("select all", 1, [&] { workspace_.browsing.selectAll(); }, filled);
    paintWhen([] { return !JobCounter::instance().anyBusy(); });
    std::size_t round = 0;
    const std::array views{"profile", "findings", "files", "records"};
    measure(
        "turn to another tab", kRounds, [&] { std::ignore = window_.showView(views[round++ % views.size()]); },
        [] { return true; });
  }

  void measureGallery() {
    if (const Status shown = window_.showView("gallery"); !shown) throw std::runtime_error(shown.error().message);
    auto& gallery = *window_.findChild<GalleryGrid*>();
    LongScrollBar& bar = *gallery.scrollBar();
    const auto filled = [&] { return gallery.filled(); };
    paintWhen(filled);
    bar.setTop(UINT64_MAX);
    const std::uint64_t last = bar.top();
    std::uint64_t round = 0;
    measure("gallery, fresh screenful", kRounds, [&] { bar.setTop(last * round++ / kRounds); }, filled);
    double peak = 0;
    for (bar.setTop(0); bar.top() < last; bar.triggerAction(QScrollBar::SliderPageStepAdd)) {
      paintWhen(filled);
      peak = std::max(peak, heapMb());
    }
    fmt::print("{:<28}{:8.0f} MB\n", "gallery, peak heap", peak);
  }

  void measure(std::string_view title, std::uint64_t rounds, const std::function<void()>& act,
               const std::function<bool()>& done) {
    std::vector<double> times;
    while (times.size() < rounds) {
      const double start = nowMs();
      act();
      paintWhen(done);
      times.push_back(nowMs() - start);
    }
    std::ranges::sort(times);
    fmt::print("{:<28}{:8.1f} ms, worst of {} {:.1f} ms\n", title, times[rounds / 2], rounds, times.back());
  }

  void paintWhen(const std::function<bool()>& condition) {
    while (!condition()) {
      if (!workspace_.document.problem().empty()) throw std::runtime_error(workspace_.document.problem());
      QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
    window_.update();
    QApplication::sendPostedEvents();
  }

  /// Whether the table is on screen and each of its lines has been read.
  [[nodiscard]] bool tableFilled() const {
    const auto& model = *static_cast<const TableModel*>(table_.model());
    // The first column may be that of the thumbnails.
    const int column = std::min(1, model.columnCount() - 1);
    for (int line = 0; line < model.rowCount(); ++line) {
      if (model.rowAt(line) && !model.cellAt(model.index(line, column))) return false;
    }
    return model.rowAt(0) && table_.isVisible() && window_.windowHandle()->isExposed();
  }

  MainWindow window_;
  Workspace& workspace_ = window_.workspace();
  RecordTable& table_ = *window_.findChild<RecordTable*>();
  QTimer ticker_;
  std::mt19937_64 random_{1};
};

}  // namespace
}  // namespace rs

int main(int argc, char** argv) try {
  if (argc < 2) throw std::runtime_error("usage: window_benchmark PATH [MODEL]");
  constexpr const char* kLaunched = "RECORDSCOPE_BENCHMARK_LAUNCHED";
  if (!qEnvironmentVariableIsSet(kLaunched)) {
    // Starting afresh puts the loading of libraries inside the measured time.
    qputenv(kLaunched, std::to_string(rs::nowMs()).c_str());
    execv("/proc/self/exe", argv);
    throw std::runtime_error(rs::lastSystemError());
  }
  // The user's own index cache and settings stay out of it; the system's font cache is still used.
  const QTemporaryDir home;
  qputenv("XDG_CACHE_HOME", home.path().toLocal8Bit());
  qputenv("XDG_CONFIG_HOME", home.path().toLocal8Bit());
  rs::test::keepProjectsIn(home.filePath("data").toStdString());
  int qtArguments = 1;
  const QApplication application(qtArguments, argv);
  rs::applyTheme(rs::Theme::Light);
  rs::Benchmark benchmark(argv[1]);
  benchmark.run(qgetenv(kLaunched).toDouble());
  if (argc > 2) benchmark.measureModel(argv[2]);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
