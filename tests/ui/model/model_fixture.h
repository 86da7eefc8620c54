// Helpers that drive the Model tab as a user does.
#pragma once

#include <QComboBox>
#include <QMessageBox>

#include "tests/ui/shell/tools_fixture.h"

namespace rs::test {

class ModelTab : public ToolsTest {
 protected:
  void chooseModel(const char* name) {
    trigger("chooseModel");
    answerFileDialog(fixture("models") / name);
  }
  void openSample() {
    trigger("openSample");
    settle();
    trigger("modelView");
  }
  void showPage(const QString& title) {
    auto& pages = find<QTabWidget>("modelPages");
    for (int page = 0; page < pages.count(); ++page) {
      if (pages.tabText(page).startsWith(title)) pages.setCurrentIndex(page);
    }
    settle();
  }
  void runListed() {
    trigger("runListed");
    settle();
  }
  void pick(const char* name, const QString& start) {
    auto& box = find<QComboBox>(name);
    box.setCurrentIndex(box.findText(start, Qt::MatchStartsWith));
    ASSERT_GE(box.currentIndex(), 0) << start.toStdString();
    emit box.activated(box.currentIndex());
    settle();
  }
  void enter(const char* name, const QString& text) {
    find<QLineEdit>(name).setText(text);
    QTest::keyClick(&find<QLineEdit>(name), Qt::Key_Return);
    settle();
  }
  void filter(const std::string& text) {
    workspace().filtering.apply(text);
    settle();
  }
  void chooseSignature(const char* model, const char* signature) {
    chooseModel(model);
    workspace().model.chooseSignature(signature);
    trigger("modelView");
    settle();
  }

  void answer(const QString& text) {
    const auto buttons = find<QMessageBox>("runQuestion").buttons();
    const auto button =
        std::ranges::find_if(buttons, [&](const QAbstractButton* each) { return each->text().remove('&') == text; });
    ASSERT_NE(button, buttons.end());
    (*button)->click();
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    settle();
  }

  /// The scores are highest for class 0, which is the label of the first 75.
  static std::vector<std::string> scoredRecords(const std::string& lastLabel = ints({1})) {
    std::vector<std::string> payloads;
    payloads.reserve(100);
    for (int id = 0; id < 100; ++id) {
      payloads.push_back(example({{"x", floats({3, -1, -2, -3})},
                                  {"id", ints({id})},
                                  {"label", id == 99 ? lastLabel : ints({id < 75 ? 0 : 1})}}));
    }
    return payloads;
  }

  static std::vector<std::string> greyPictures(const char* labelKey) {
    std::vector<std::string> payloads;
    payloads.reserve(40);
    for (int id = 0; id < 40; ++id)
      payloads.push_back(
          example({{"image", strings({std::string(64, id < 20 ? '\x10' : '\xE0')})}, {labelKey, ints({id / 20})}}));
    return payloads;
  }

  const ModelResults& results() { return *workspace().model.results(); }
  bool hasRun() { return workspace().model.predictor().workerProcessId().has_value(); }

  static std::vector<std::string> visitors() {
    std::vector<std::string> payloads;
    payloads.reserve(40);
    for (int id = 0; id < 40; ++id) {
      payloads.push_back(example({{"age", floats({static_cast<float>(20 + id)})},
                                  {"country", strings({"fr"})},
                                  {"target", floats({static_cast<float>(id) / 4})}}));
    }
    return payloads;
  }
};

}  // namespace rs::test
