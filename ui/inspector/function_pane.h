// What the user's function returns for the current record. Hidden until one has been run. UI thread only.
#pragma once

#include <QListWidget>
#include <QPlainTextEdit>
#include <QStackedWidget>

#include "ui/document/fwd.h"
#include "ui/document/job.h"
#include "ui/inspector/picture_view.h"
#include "ui/widgets/labels.h"

namespace rs {

struct FunctionOutput;

class FunctionPane : public QWidget {
 public:
  FunctionPane(CurrentRecord& current, ChosenFunction& function);

 private:
  struct Output {
    QString name;
    /// Its dtype, shape and range.
    QString summary;
    QString values;
    /// With a null image if it is no picture.
    Drawing drawing;
  };

  static Output describe(FunctionOutput output);
  void call();
  void showOutputs(std::vector<Output> outputs);
  void showChosen();
  void showText(const QString& text);

  CurrentRecord& current_;
  ChosenFunction& function_;
  QLabel* heading_ = named(new ElidedLabel, "functionHeading");
  QListWidget* list_ = named(new QListWidget, "functionOutputs", "What the function returns");
  QLabel* summary_ = named(plainLabel(), "functionOutput");
  QStackedWidget* pages_ = new QStackedWidget;
  PictureView* picture_ = named(new PictureView, "functionPicture");
  QPlainTextEdit* text_ = named(new QPlainTextEdit, "functionValues", "Values of the output");
  std::vector<Output> outputs_;
  /// The output that the user chose. It stays chosen from record to record.
  QString wanted_;
  Job calling_;
};

}  // namespace rs
