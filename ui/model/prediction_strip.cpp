#include "ui/model/prediction_strip.h"

#include "ui/document/browsing.h"
#include "ui/document/labelling.h"
#include "ui/document/model_session.h"
#include "ui/document/prediction_text.h"
#include "ui/document/strings.h"
#include "ui/widgets/layouts.h"

namespace rs {
namespace {

QString answerHeading(const ModelResults& results, const RecordResult& result, const ClassNaming& naming) {
  QString text = predictedCell(results, result, naming).text;
  if (result.rejected || text.isEmpty()) return {};
  text.prepend(": predicted ");
  if (result.confidence) text += qt(", with a score of " + roughNumber(*result.confidence));
  if (result.error) text += qt(fmt::format(", which is off by {:.4g}", *result.error));
  if (result.correct) text += *result.correct ? ", which is right" : ", which is wrong";
  if (result.correct == false && result.prediction && result.prediction->label)
    text += "; its label is " + valuesText(*result.prediction->label, 10);
  return text;
}

}  // namespace

PredictionStrip::PredictionStrip(Browsing& browsing, ModelSession& model, Labelling& labels)
    : browsing_(browsing),
      model_(model),
      labels_(labels),
      view_(new AnswerView(model, labels, "recordOutputs", false)) {
  instead_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  pages_->addWidget(view_);
  pages_->addWidget(instead_);
  setLayout(vbox({toolRow({{heading_, 1}}), {pages_, 1}}));
  setMinimumHeight(130);
  connect(&model, &ModelSession::resultsChanged, this, &PredictionStrip::refresh);
  connect(model.other(), &ModelSession::resultsChanged, this, &PredictionStrip::refresh);
  connect(&browsing, &Browsing::currentChanged, this, &PredictionStrip::refresh);
  connect(&labels, &Labelling::changed, this, [this] {
    drawn_ = {};
    refresh();
  });
}

void PredictionStrip::refresh() {
  if (!isVisible()) return;
  const ModelResults& results = *model_.results();
  const auto record = browsing_.currentRecord();
  const RecordResult* result = record ? results.find(*record) : nullptr;
  const RecordResult* other = record ? model_.other()->results()->find(*record) : nullptr;
  heading_->setText((record ? qt("Record " + grouped(*record)) : "No record is chosen") +
                    (result != nullptr ? answerHeading(results, *result, labels_.naming()) : "") +
                    (other != nullptr ? "  ·  the other model: " +
                                            predictedCell(*model_.other()->results(), *other, labels_.naming()).text
                                      : ""));
  const auto prediction = result != nullptr ? result->prediction : nullptr;
  if (prediction && !prediction->error) {
    const std::array both{prediction, other != nullptr ? other->prediction : nullptr};
    std::vector<Answer> answers{{"Value", prediction}};
    if (both[1]) answers = {{"Other model", both[1]}, {"This model", prediction}};
    if (std::exchange(drawn_, both) != both) view_->present(answers);
    return pages_->setCurrentWidget(view_);
  }
  if (prediction) {
    instead_->setText("Rejected: " + shown(*prediction->error, 600));
  } else if (result != nullptr) {
    instead_->setText(
        qt(fmt::format("The window keeps {} of outputs, and has no room for this record's. See them under "
                       "Model > Try.",
                       roughSize(ModelResults::kMaxOutputBytes))));
  } else {
    instead_->setText("Press Run (Ctrl+R) to see its outputs.");
  }
  pages_->setCurrentWidget(instead_);
}

}  // namespace rs
