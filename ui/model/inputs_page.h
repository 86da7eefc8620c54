// Where each input gets its value, to be edited, with the steps and the value for the current record. UI thread only.
#pragma once

#include <QComboBox>
#include <QLineEdit>

#include "core/model/feed/run_plan.h"
#include "ui/document/fwd.h"
#include "ui/document/job.h"
#include "ui/model/feed_preview.h"
#include "ui/widgets/fact_table.h"
#include "ui/widgets/key_box.h"
#include "ui/widgets/labels.h"

namespace rs {

class InputsPage : public QWidget {
 public:
  InputsPage(Document& document, CurrentRecord& current, ModelSession& model);

 protected:
  void showEvent(QShowEvent* /*event*/) override { refresh(); }

 private:
  void refresh();
  void showRows();
  void showEditor();
  void showPreview();
  /// Null if the signature has no inputs.
  [[nodiscard]] const Binding* chosen() const;
  void chooseSource();
  void choosePixelRange();
  void chooseBatch();

  Document& document_;
  CurrentRecord& current_;
  ModelSession& model_;
  /// The plan that is shown, and for each of its bindings, what it is fed for `record_`.
  std::shared_ptr<const RunPlan> plan_;
  std::vector<FedView> views_;
  std::optional<std::uint64_t> record_;
  std::string chosenName_;
  FactTable* table_;
  QWidget* editor_ = nullptr;
  QComboBox* source_ = named(compactBox(16), "feedSource", "Feed the chosen input");
  QLineEdit* constant_ = named(new QLineEdit, "feedConstant", "Constant");
  QComboBox* range_ = named(new QComboBox, "pixelRange", "Pixel range");
  QComboBox* batch_ = named(new QComboBox, "batchSize", "Batch size");
  QLabel* batching_ = named(new ElidedLabel, "batching");
  FeedPreview* preview_ = new FeedPreview;
  Job feeding_;
};

}  // namespace rs
