#include "tests/support/window/window_test.h"

#include <QApplication>
#include <QDeadlineTimer>
#include <QTableView>
#include <QTimer>

#include <QtWidgets/qtestsupport_widgets.h>

#include "ui/document/settle_watcher.h"
#include "ui/shell/status_line.h"
#include "ui/widgets/theme.h"

namespace rs::test {

void WindowTest::SetUp() {
  if (qApp == nullptr) {
    static int count = 1;
    static std::string name = "recordscope-test";
    static char* words = name.data();
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    new QApplication(count, &words);
  }
  Settings().clear();
  keepProjectsIn(home_ / "data");
  applyTheme(Theme::Light);
  restart();
}

void WindowTest::TearDown() {
  window.reset();
}

void WindowTest::restart() {
  if (window) window->close();
  window.reset();
  window = std::make_unique<MainWindow>();
  window->show();
  ASSERT_TRUE(QTest::qWaitForWindowExposed(window.get()));
  QApplication::setActiveWindow(window.get());
}

void WindowTest::open(const Path& path) {
  workspace().document.open({path});
  settle();
}

Path WindowTest::openRecords(const std::vector<std::string>& payloads) {
  Path path = scratch.write("data.tfrecord", framed(payloads));
  open(path);
  return path;
}

void WindowTest::settle() {
  const SettleWatcher watcher;
  bool settled = false;
  QObject::connect(&watcher, &SettleWatcher::settled, [&] { settled = true; });
  ASSERT_TRUE(eventually([&] { return std::exchange(settled, false) && !JobCounter::instance().anyBusy(); }));
}

bool WindowTest::eventually(const std::function<bool()>& condition) {
  // Wakes the event loop, for the deadline and for conditions that no event announces.
  QTimer ticker;
  ticker.start(20);
  for (const QDeadlineTimer deadline(60'000); !deadline.hasExpired();
       QApplication::processEvents(QEventLoop::WaitForMoreEvents)) {
    QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    if (condition()) return true;
  }
  return false;
}

void WindowTest::trigger(const char* action) {
  ASSERT_TRUE(find<QAction>(action).isEnabled()) << action;
  find<QAction>(action).trigger();
}

void WindowTest::answerFileDialog(const Path& path) {
  auto& dialog = find<QFileDialog>();
  auto* name = dialog.findChild<QLineEdit*>("fileNameEdit");
  name->setText(QString::fromStdString(path));
  QTest::keyClick(name, Qt::Key_Return);
  settle();
}

std::string WindowTest::cell(int line, const QString& column) {
  const QAbstractItemModel& model = *find<QTableView>("records").model();
  for (int section = 0; section < model.columnCount(); ++section) {
    if (model.headerData(section, Qt::Horizontal) == column)
      return model.index(line, section).data().toString().toStdString();
  }
  return "(no such column)";
}

void WindowTest::clickLine(int line, Qt::KeyboardModifiers modifiers) {
  auto& table = find<QTableView>("records");
  QTest::mouseClick(table.viewport(), Qt::LeftButton, modifiers, {5, table.rowViewportPosition(line) + 5});
}

std::string WindowTest::banner(const char* name) {
  return find<Banner>(name).text().toStdString();
}

std::string WindowTest::status() {
  return find<StatusLine>().summary().toStdString();
}

}  // namespace rs::test
