// The chosen model, its run, and what it made of the records. Nothing runs until `run` is called. UI thread only.
#pragma once

#include <QObject>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "core/predict/predictor.h"
#include "ui/document/cell.h"
#include "ui/document/document.h"

namespace rs {

class ModelSession : public QObject {
  Q_OBJECT

 public:
  /// A run stops, and says so, once the outputs kept take this much.
  static constexpr std::size_t kMostOutputBytes = 256 << 20;

  explicit ModelSession(Document& document);

  /// Reads the model's description. If that fails, the former model stays.
  void choose(const Path& path);
  [[nodiscard]] const std::optional<Model>& model() const { return model_; }
  [[nodiscard]] const std::optional<Signature>& signature() const { return signature_; }
  void chooseSignature(const std::string& name);

  void run(const RecordSet& records);
  void cancel() { running_.cancel(); }
  [[nodiscard]] bool running() const { return running_.busy(); }
  /// Of the latest run.
  [[nodiscard]] std::uint64_t asked() const { return asked_; }
  [[nodiscard]] std::uint64_t answered() const { return answered_; }
  [[nodiscard]] std::uint64_t rejected() const { return rejected_; }

  [[nodiscard]] bool hasPredictions() const { return !predictions_.empty(); }
  /// Null if the record has not been run.
  [[nodiscard]] const Prediction* predictionOf(std::uint64_t record) const;

  [[nodiscard]] Predictor& predictor() { return predictor_; }

 signals:
  void modelChanged();
  void runChanged();
  void predictionsChanged();
  void failed(const QString& why);

 private:
  void forgetPredictions();
  void take(std::vector<Prediction> batch);

  Document& document_;
  std::optional<Model> model_;
  std::optional<Signature> signature_;
  std::map<std::uint64_t, Prediction> predictions_;
  std::size_t outputBytes_ = 0;
  std::uint64_t asked_ = 0;
  std::uint64_t answered_ = 0;
  std::uint64_t rejected_ = 0;
  Predictor predictor_;
  Job reading_;
  Job running_;
};

/// One output in a few words: its value, or where a list of scores is highest.
Cell outputCell(const Prediction& prediction, std::string_view output);

}  // namespace rs
