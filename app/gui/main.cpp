// The window's own program. `recordscope` checks the command line and starts this with "--name=value" words, "--",
// and the paths. They are read as bytes, since a path need not be text.
#include <QApplication>
#include <QBuffer>
#include <QScreen>
#include <clocale>
#include <cstdio>
#include <map>
#include <span>

#include "core/base/log.h"
#include "core/base/output.h"
#include "ui/document/settle_watcher.h"
#include "ui/document/strings.h"
#include "ui/shell/main_window.h"
#include "ui/widgets/theme.h"

namespace rs {
namespace {

struct Launch {
  std::map<std::string, std::string, std::less<>> options;
  DatasetNames paths;

  explicit Launch(std::span<char*> words) {
    bool inPaths = false;
    for (const std::string_view word : words) {
      if (inPaths) {
        paths.emplace_back(word);
      } else if (word == "--") {
        inPaths = true;
      } else {
        const std::size_t equals = std::min(word.find('='), word.size());
        options.emplace(word.substr(0, equals), word.substr(std::min(equals + 1, word.size())));
      }
    }
  }

  [[nodiscard]] const std::string* option(std::string_view name) const {
    const auto found = options.find(name);
    return found == options.end() ? nullptr : &found->second;
  }
};

int reportFailure(const std::string& message) {
  std::fprintf(stderr, "recordscope: %s\n", printable(message, SIZE_MAX, LineBreaks::Keep).c_str());
  return 2;
}

void screenshotWhenSettled(MainWindow& window, const Path& path) {
  auto status = std::make_shared<int>(0);
  QObject::connect(&window, &MainWindow::failed,
                   [status](const QString& why) { *status = reportFailure(why.toStdString()); });
  const Filtering& filtering = window.workspace().filtering;
  QObject::connect(&filtering, &Filtering::textChanged, [status, &filtering] {
    if (filtering.error())
      *status = reportFailure("--where: " + filtering.error()->pointingInto(filtering.text()).message);
  });
  QObject::connect(new SettleWatcher(&window), &SettleWatcher::settled, [&window, path, status] {
    const QPixmap picture = window.grab();
    // Painting asks for the previews that it lacks.
    if (JobCounter::instance().anyBusy()) return;
    QBuffer png;
    picture.save(&png, "PNG");
    const Status saved = writeFile(path, png.data().toStdString());
    QApplication::exit(saved ? *status : reportFailure(saved.error().message));
  });
}

int runWindow(const Launch& launch) {
  applyTheme(savedTheme());
  MainWindow window;
  Workspace& workspace = window.workspace();
  if (const std::string* path = launch.option("--screenshot")) {
    screenshotWhenSettled(window, *path);
    window.startAfresh();
  }
  if (launch.option("--sample") != nullptr) window.opening().openSample();
  const std::string* head = launch.option("--head");
  const std::string* project = launch.option("--project");
  if (!launch.paths.empty()) {
    workspace.document.open(launch.paths,
                            {.head = head != nullptr ? std::stoull(*head) : 0,
                             .project = project != nullptr ? std::optional<Path>(*project) : std::nullopt});
  } else if (project != nullptr) {
    window.openProject(*project);
  }
  if (const std::string* vocabulary = launch.option("--vocab"); vocabulary != nullptr && !launch.paths.empty())
    workspace.document.setVocabulary(*vocabulary);
  if (const std::string* proto = launch.option("--proto"); proto != nullptr && !launch.paths.empty())
    workspace.document.setMessage(*proto, launch.option("--message") != nullptr ? *launch.option("--message") : "");
  if (const std::string* where = launch.option("--where")) workspace.filtering.apply(*where);
  if (const std::string* labels = launch.option("--labels")) workspace.labels.open(*labels);
  if (const std::string* spec = launch.option("--spec")) window.trySpec(*spec);
  if (const std::string* view = launch.option("--view")) {
    if (const Status found = window.showView(qt(*view)); !found) return reportFailure(found.error().message);
  }
  const std::string* model = launch.option("--model");
  if (model != nullptr) workspace.model.choose(*model);
  if (const std::string* record = launch.option("--record")) {
    workspace.browsing.goToRecord(std::stoull(*record));
    if (model != nullptr) window.opening().runOnceReady(std::stoull(*record));
  }
  constexpr QMargins kFrame(0, 40, 0, 0);
  const QSize available = window.screen()->availableSize().shrunkBy(kFrame);
  const bool fits = window.size().boundedTo(available) == window.size();
  fits || launch.option("--screenshot") != nullptr ? window.show() : window.showMaximized();
  return QApplication::exec();
}

}  // namespace
}  // namespace rs

int main(int argc, char** argv) {
  const rs::Launch launch(std::span(argv, argc).subspan(1));
  if (launch.option("--verbose") != nullptr) rs::enableVerboseLog();
  int qtArguments = 1;
  const QApplication application(qtArguments, argv);
  // Qt takes up the user's locale; libraries that read and write numbers need the plain one.
  std::setlocale(LC_NUMERIC, "C");
  QApplication::setApplicationName("recordscope");
  QApplication::setApplicationVersion(RECORDSCOPE_VERSION);
  QApplication::setDesktopFileName("org.recordscope.Recordscope");
  QApplication::setWindowIcon(QIcon(rs::qt(rs::bundledFile("desktop/recordscope.svg").string())));
  return rs::runWindow(launch);
}
