#include "ui/document/model_session.h"

#include <algorithm>

#include "core/dataset/rows.h"
#include "ui/document/strings.h"

namespace rs {
namespace {

std::size_t bytesOf(const Prediction& prediction) {
  std::size_t bytes = sizeof prediction + 64 + prediction.error.value_or("").size();
  for (const NamedArray& output : prediction.outputs) {
    bytes += sizeof output + 64 + output.value.data.size();
    for (const std::string& text : output.value.strings) bytes += sizeof(std::string) + text.size();
  }
  return bytes;
}

std::string outputText(const Array& values) {
  if (values.size() == 1) return values.text(0);
  const bool isList = std::ranges::count(values.shape, 1) + 1 >= std::ssize(values.shape);
  if (!isList || values.size() == 0) return fmt::format("{} {}", dtypeName(values.dtype), shapeText(values.shape));
  if (isFloating(values.dtype)) {
    std::size_t top = 0;
    for (std::size_t i = 1; i < values.size(); ++i) top = values.number(i) > values.number(top) ? i : top;
    return fmt::format("top [{}] {}", top, values.text(top));
  }
  constexpr std::size_t kListed = 8;
  std::string text = fmt::format("[{}] ", grouped(values.size()));
  for (std::size_t i = 0; i < std::min(values.size(), kListed); ++i) text += (i > 0 ? ", " : "") + values.text(i);
  return values.size() > kListed ? text + ", …" : text;
}

}  // namespace

ModelSession::ModelSession(Document& document) : document_(document) {
  connect(&running_, &Job::busyChanged, this, &ModelSession::runChanged);
  connect(&document, &Document::reset, this, &ModelSession::forgetPredictions);
  connect(&document, &Document::datasetChanged, this, [this](const DatasetPtr& before) {
    if (before && numbersMoved(*before, *document_.dataset())) forgetPredictions();
  });
}

void ModelSession::choose(const Path& path) {
  reading_.start([this, path](const Job::Context& job) {
    job.post([this, model = Model::open(path)] {
      if (!model) {
        emit failed(sentence(model.error().message));
        return;
      }
      model_ = *model;
      chooseSignature({});
    });
  });
}

void ModelSession::chooseSignature(const std::string& name) {
  if (!model_) return;
  const auto signature = model_->signature(name);
  signature_.reset();
  if (signature) {
    signature_ = *signature;
  } else if (!model_->signatures.empty()) {
    signature_ = model_->signatures.front();
  }
  forgetPredictions();
  emit modelChanged();
}

void ModelSession::forgetPredictions() {
  running_.cancel();
  predictions_.clear();
  outputBytes_ = 0;
  asked_ = answered_ = rejected_ = 0;
  emit predictionsChanged();
  emit runChanged();
}

void ModelSession::run(const RecordSet& records) {
  if (!model_ || !document_.dataset()) return;
  if (outputBytes_ > kMostOutputBytes) forgetPredictions();
  asked_ = records.size();
  answered_ = rejected_ = 0;
  const PredictionRequest request{*model_, signature_ ? signature_->name : "", records};
  running_.start([this, request, dataset = document_.dataset()](const Job::Context& job) {
    const auto sink = [&](std::vector<Prediction> batch) {
      job.post([this, made = std::make_shared<std::vector<Prediction>>(std::move(batch))] { take(std::move(*made)); });
    };
    if (const Status ran = predictor_.run(*dataset, request, sink, job.stop); !ran) {
      job.post([this, ran] { emit failed(sentence(ran.error().message)); });
    }
  });
  emit runChanged();
}

void ModelSession::take(std::vector<Prediction> batch) {
  for (Prediction& prediction : batch) {
    ++answered_;
    rejected_ += prediction.error ? 1 : 0;
    const auto [kept, isNew] = predictions_.try_emplace(prediction.record);
    outputBytes_ += bytesOf(prediction) - (isNew ? 0 : bytesOf(kept->second));
    kept->second = std::move(prediction);
  }
  if (outputBytes_ > kMostOutputBytes && answered_ < asked_) {
    cancel();
    emit failed(qt(fmt::format(
        "The run stopped after {}: the window keeps {} of outputs. `recordscope predict` has no such limit.",
        counted(answered_, "record"), roughSize(kMostOutputBytes))));
  }
  emit predictionsChanged();
  emit runChanged();
}

const Prediction* ModelSession::predictionOf(std::uint64_t record) const {
  const auto found = predictions_.find(record);
  return found == predictions_.end() ? nullptr : &found->second;
}

Cell outputCell(const Prediction& prediction, std::string_view output) {
  Cell cell{.emptiness = Emptiness::NotEmpty};
  const auto found = std::ranges::find(prediction.outputs, output, &NamedArray::name);
  if (prediction.error) {
    cell.text = "rejected";
    cell.problem = shown(*prediction.error, 600);
  } else if (found != prediction.outputs.end()) {
    cell.text = shown(outputText(found->value), 200);
    cell.number = found->value.size() == 1 && found->value.dtype != DType::String;
  }
  return cell;
}

}  // namespace rs
