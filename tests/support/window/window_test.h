// A real main window for each test, and helpers that drive it as a user does.
#pragma once

#include <QFileDialog>
#include <functional>
#include <memory>
#include <stdexcept>

#include <gmock/gmock.h>

#include <QtTest/qtestkeyboard.h>
#include <QtTest/qtestmouse.h>

#include "tests/support/builders.h"
#include "tests/support/scratch.h"
#include "ui/shell/banner.h"
#include "ui/shell/main_window.h"

namespace rs::test {

class WindowTest : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  /// Closes the window and opens a new one, with the settings as they are.
  void restart();
  /// Opens a dataset and waits for the window to settle.
  void open(const Path& path);
  Path openRecords(const std::vector<std::string>& payloads);

  /// Runs the event loop until no background work is left.
  static void settle();
  /// Runs the event loop until `condition` holds; false if it never does.
  static bool eventually(const std::function<bool()>& condition);

  /// A widget or action by its object name. Of several such widgets, a visible one.
  template <class T>
  T& find(const char* name = nullptr) {
    auto* found = window->findChild<T*>(name);
    if constexpr (std::is_base_of_v<QWidget, T>) {
      if (found != nullptr && !found->isVisible()) {
        const QList<T*> all = window->findChildren<T*>(name);
        if (const auto seen = std::ranges::find_if(all, &QWidget::isVisible); seen != all.end()) found = *seen;
      }
    }
    if (found == nullptr)
      throw std::runtime_error(std::string("the window has no ") + (name != nullptr ? name : "such part"));
    return *found;
  }
  /// Triggers an action, which must be enabled.
  void trigger(const char* action);
  /// Types a path into the file dialog that is open, and accepts it.
  void answerFileDialog(const Path& path);

  /// The text of a cell on screen, by the line from the top and the column's title.
  std::string cell(int line, const QString& column);
  void clickLine(int line, Qt::KeyboardModifiers modifiers = {});
  std::string banner(const char* name);
  std::string status();
  Workspace& workspace() { return window->workspace(); }

  Scratch scratch;
  std::unique_ptr<MainWindow> window;

 private:
  Scratch home_;
};

}  // namespace rs::test
