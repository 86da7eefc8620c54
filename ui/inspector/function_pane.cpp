#include "ui/inspector/function_pane.h"

#include <cmath>

#include "core/checks/user_code/user_function.h"
#include "core/spec/spec.h"
#include "ui/document/chosen_function.h"
#include "ui/document/current_record.h"
#include "ui/document/prediction_text.h"
#include "ui/document/strings.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/theme.h"

namespace rs {

namespace {

/// The usual scale that holds every value, so that a picture keeps its colours. With none, it is stretched.
std::optional<DisplayRange> scaleOf(const Array& array) {
  if (array.shape.size() < 3 || !isFloating(array.dtype)) return std::nullopt;
  DisplayRange own{0, 0};
  for (std::size_t at = 0; at < array.size(); ++at)
    own = {std::fmin(own.low, array.number(at)), std::fmax(own.high, array.number(at))};
  for (const DisplayRange usual : {DisplayRange{0, 1}, DisplayRange{-1, 1}, DisplayRange{0, 255}}) {
    if (own.low >= usual.low && own.high <= usual.high) return usual;
  }
  return std::nullopt;
}

}  // namespace

FunctionPane::FunctionPane(CurrentRecord& current, ChosenFunction& function) : current_(current), function_(function) {
  heading_->setFont(boldFont());
  heading_->setContentsMargins(8, 5, 8, 5);
  summary_->setContentsMargins(8, 3, 8, 3);
  list_->setFrameShape(QFrame::NoFrame);
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  text_->setReadOnly(true);
  text_->setFrameShape(QFrame::NoFrame);
  pages_->addWidget(picture_);
  pages_->addWidget(text_);
  pages_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  pages_->setMinimumSize(200, 100);
  setLayout(vbox({heading_, list_, summary_, {pages_, 1}}));
  hide();

  connect(&current, &CurrentRecord::changed, this, &FunctionPane::call);
  connect(&function, &ChosenFunction::changed, this, &FunctionPane::call);
  connect(list_, &QListWidget::currentRowChanged, this, [this](int row) {
    wanted_ = outputs_.at(row).name;
    showChosen();
  });
}

FunctionPane::Output FunctionPane::describe(FunctionOutput output) {
  constexpr std::int64_t kMinPictureSide = 4;
  constexpr std::size_t kMaxListedMatrix = 200;
  const Array& array = output.value;
  Output described{
      .name = shown(output.name, 80),
      .summary = qt(fmt::format("{} {}", dtypeName(array.dtype), shapeCode(array.shape))) + rangeText(array),
      .values = valuesText(array, 1000)};
  if (array.dtype == DType::String) described.summary = "string";
  if (!output.form.empty()) described.summary += qt(". A " + output.form + ", shown filled out");
  if (array.dtype == DType::String || (array.shape.size() == 2 && array.size() <= kMaxListedMatrix)) return described;
  const PictureLayout layout{usualAxes(array.shape)};
  const auto geometry = geometryOf(array.shape, layout);
  // A few rows of four numbers are boxes, not pixels.
  if (!geometry || static_cast<std::int64_t>(std::min(geometry->height, geometry->width)) <= kMinPictureSide)
    return described;
  if (geometry->frames > 1)
    described.summary += qt(". The first of " + counted(geometry->frames, "frame") + " is drawn");
  const DrawingOptions options{.render = {.range = scaleOf(array)}};
  described.drawing = draw({std::move(output.value), layout}, options).value_or(Drawing());
  return described;
}

void FunctionPane::call() {
  calling_.cancel();
  const auto& function = function_.get();
  setVisible(function != nullptr);
  if (!function) return;
  const LoadedRecordPtr& record = current_.record();
  heading_->setText(shown(function->choice().function, 60) + " returns");
  if (!record) return showText({});
  if (!record->damage.empty()) return showText("Nothing: TensorFlow stops at a damaged record.");
  calling_.start([this, function, record](const Job::Context& job) {
    if (function->isOutdated())
      return job.post(
          [this] { showText("The file has changed. Press Run in Check > Run my code to see what it returns now."); });
    auto result = function->call(std::string(record->stored), job.stop);
    if (!result) return job.post([this, why = sentence(result.error().message)] { showText(why); });
    if (const auto& raised = result->failure) {
      const std::string place = raised->placeText(function->choice().file);
      return job.post(
          [this, text = shownLines(fmt::format("It fails on this record{}.\n\n{}", place.empty() ? "" : ", at " + place,
                                               raised->message))] { showText(text); });
    }
    std::vector<Output> outputs;
    for (FunctionOutput& output : result->outputs) outputs.push_back(describe(std::move(output)));
    job.post([this, outputs] { outputs.empty() ? showText("Nothing.") : showOutputs(outputs); });
  });
}

void FunctionPane::showOutputs(std::vector<Output> outputs) {
  constexpr int kMaxLines = 5;
  const QSignalBlocker quiet(list_);
  outputs_ = std::move(outputs);
  list_->clear();
  for (const Output& output : outputs_)
    list_->addItem(output.name + ":  " + (output.values.size() < 24 ? output.values : output.summary));
  auto chosen = std::ranges::find(outputs_, wanted_, &Output::name);
  if (chosen == outputs_.end())
    chosen = std::ranges::find(outputs_, false, [](const Output& each) { return each.drawing.image.isNull(); });
  list_->setCurrentRow(chosen == outputs_.end() ? 0 : static_cast<int>(chosen - outputs_.begin()));
  list_->setFixedHeight(std::min(list_->count(), kMaxLines) * list_->sizeHintForRow(0) + 2);
  list_->setVisible(outputs_.size() > 1);
  summary_->show();
  showChosen();
}

void FunctionPane::showChosen() {
  const Output& output = outputs_.at(list_->currentRow());
  const DisplayRange range = output.drawing.range;
  const bool drawn = !output.drawing.image.isNull();
  summary_->setText(output.summary +
                    (drawn ? qt(fmt::format(". {:g} is drawn black, and {:g} white.", range.low, range.high)) : "."));
  picture_->setScene({.drawing = output.drawing});
  text_->setPlainText(output.values);
  pages_->setCurrentIndex(drawn ? 0 : 1);
}

void FunctionPane::showText(const QString& text) {
  list_->hide();
  summary_->hide();
  text_->setPlainText(text.left(4000));
  pages_->setCurrentWidget(text_);
}

}  // namespace rs
