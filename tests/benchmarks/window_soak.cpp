// Drives the real window with seeded random actions on a copy of the sample, and prints its longest stall and its
// memory.
#include <QApplication>
#include <QEventLoop>
#include <QTemporaryDir>
#include <QThread>
#include <QTimer>
#include <csignal>
#include <fstream>
#include <random>

#include "core/base/output.h"
#include "tests/benchmarks/gauges.h"
#include "tests/support/scratch.h"
#include "ui/shell/main_window.h"
#include "ui/widgets/theme.h"

namespace rs {
namespace {

/// Times each turn of the event loop in the thread's CPU time, which other processes do not affect.
class StallWatch : public QApplication {
 public:
  using QApplication::QApplication;

  bool notify(QObject* receiver, QEvent* event) override {
    if (QThread::currentThread() != thread()) return QApplication::notify(receiver, event);
    bool handled = false;
    time([&] { handled = QApplication::notify(receiver, event); });
    return handled;
  }

  void time(const std::function<void()>& step) {
    const std::array before{threadMs(), nowMs()};
    step();
    if (threadMs() - before[0] > longest[0]) longestAfter = action;
    longest = {std::max(longest[0], threadMs() - before[0]), std::max(longest[1], nowMs() - before[1])};
  }

  /// CPU time, and wall-clock time.
  std::array<double, 2> longest{};
  std::string action;
  std::string longestAfter;

 private:
  static double threadMs() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
  }
};

void killWorkers() {
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    std::ifstream children(task.path() / "children");
    for (int child = 0; children >> child;) kill(child, SIGKILL);
  }
}

void soak(StallWatch& watch, const Path& file, unsigned seed, int rounds) {
  std::mt19937 random(seed);
  const std::string sample = readFile(bundledFile("sample/digits.tfrecord"), UINT64_MAX).value();
  MainWindow window;
  window.show();
  Workspace& workspace = window.workspace();
  const auto anyOf = [&](std::initializer_list<const char*> choices) {
    return choices.begin()[random() % choices.size()];
  };
  const auto trigger = [&](const QString& name) {
    if (auto* action = window.findChild<QAction*>(name); action != nullptr && action->isEnabled()) action->trigger();
  };
  const auto open = [&] {
    std::string content;
    for (unsigned copies = 1 + random() % 20; copies > 0; --copies) content += sample;
    std::ignore = writeFile(file, content);
    workspace.document.open({file});
  };
  const auto scroll = [&] {
    if (const std::uint64_t rows = workspace.browsing.rows().size(); rows > 0)
      workspace.browsing.choose(random() % rows, static_cast<Browsing::Choice>(random() % 4));
  };
  const auto run = [&] {
    if (!workspace.model.model()) workspace.model.choose(bundledFile("sample/model"));
    if (workspace.model.model() && workspace.document.dataset()) workspace.model.run(workspace.browsing.selection());
  };
  const auto truncate = [&] {
    std::error_code ignored;
    std::filesystem::resize_file(file, random() % sample.size(), ignored);
  };
  const std::vector<std::tuple<std::string, int, std::function<void()>>> actions{
      {"open", 4, open},
      {"another sample", 3, [&] { window.opening().openSample(Opening::kMoreSamples.at(random() % 4)); }},
      {"close", 1, [&] { workspace.document.close(); }},
      {"filter", 8,
       [&] {
         workspace.filtering.apply(
             anyOf({"label == 7", "size(raw_image) != 799", "", "lable >", "@wrong == 1", "no == 1"}));
       }},
      {"scroll", 20, scroll},
      {"tab", 12,
       [&] {
         std::ignore = window.showView(anyOf(
             {"records", "gallery", "profile", "findings", "model", "files", "tools", "objects", "groups", "repair"}));
       }},
      {"menu", 10,
       [&] {
         trigger(
             anyOf({"back", "selectAll", "reload", "clearFilter", "tag", "undoTag", "playEpisode", "findNearCopies"}));
       }},
      {"run", 8, run},
      {"close the model", 1, [&] { workspace.model.close(); }},
      {"cancel", 2, [&] { workspace.model.cancel(); }},
      {"cancel the check", 2, [&] { workspace.analysis.cancel(); }},
      {"kill the worker", 1, killWorkers},
      {"truncate", 1, truncate}};
  std::vector<int> weights(actions.size());
  std::ranges::transform(actions, weights.begin(), [](const auto& each) { return std::get<int>(each); });
  std::discrete_distribution<std::size_t> pick(weights.begin(), weights.end());
  for (int round = 1; round <= rounds; ++round) {
    const auto& [name, weight, perform] = actions[round == 1 ? 0 : pick(random)];
    watch.action = name;
    // Writing the file is not the window's work, so it is not timed.
    name == "open" ? perform() : watch.time(perform);
    // The user's pace is part of the simulated load; nothing depends on what ends in the pause.
    QEventLoop pause;
    QTimer::singleShot(random() % 10 == 0 ? 200 : static_cast<int>(random() % 20), &pause, &QEventLoop::quit);
    pause.exec();
    if (round % 500 == 0) fmt::print("{:5} actions: heap {:4.0f} MB\n", round, heapMb());
  }
  fmt::print("longest step: {:.0f} ms of work (after \"{}\"), {:.0f} ms by the clock\n", watch.longest[0],
             watch.longestAfter, watch.longest[1]);
}

}  // namespace
}  // namespace rs

int main(int argc, char** argv) {
  const QTemporaryDir home;
  qputenv("XDG_CACHE_HOME", home.path().toLocal8Bit());
  qputenv("XDG_CONFIG_HOME", home.path().toLocal8Bit());
  rs::test::keepProjectsIn(home.filePath("data").toStdString());
  int qtArguments = 1;
  rs::StallWatch watch(qtArguments, argv);
  rs::applyTheme(rs::Theme::Light);
  rs::soak(watch, home.filePath("digits.tfrecord").toStdString(), argc > 1 ? std::stoul(argv[1]) : 1, 6000);
}
