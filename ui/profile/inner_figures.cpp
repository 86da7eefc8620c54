#include "ui/profile/inner_figures.h"

#include "core/media/infer/key_words.h"
#include "core/profile/describe.h"
#include "ui/document/document.h"
#include "ui/document/strings.h"
#include "ui/document/task_inputs.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/layouts.h"

namespace rs {

InnerFigures::InnerFigures(const TaskSource& tasks)
    : tasks_(tasks), task_(tasks, this), measure_(makeButton("measureInner", "", "chart", [this] { measure(); })) {
  lengths_->setAxisTitles("tokens, less the padding", "records");
  lengths_->setFixedHeight(190);
  dimensions_->setFixedHeight(200);
  setLayout(vbox({toolRow({{status_, 1}, measure_}), lengths_, dimensions_}));
}

void InnerFigures::setFeature(const ProfilePtr& profile, const FeatureProfile& feature) {
  constexpr std::uint64_t kSmallData = 64 << 20;
  if (std::exchange(profile_, profile) == profile && key_ == feature.key) return;
  key_ = feature.key;
  task_.drop();
  const DatasetPtr& dataset = tasks_.document().dataset();
  const bool isText = feature.commonestType() == FeatureType::Int64 && !feature.isList && namesTokens(wordsOf(key_));
  const bool isVector = (feature.lengths.least == feature.lengths.most || key_.starts_with("steps/")) &&
                        feature.commonestType() == FeatureType::Float &&
                        !tasks_.document().readings().holdsPictures(key_);
  setVisible(dataset && (isText || isVector) && feature.lengths.most > 1);
  if (isHidden()) return;
  measure_->setText(isText ? "True lengths" : "Each dimension");
  measure_->show();
  lengths_->hide();
  dimensions_->hide();
  status_->say({});
  std::uint64_t bytes = 0;
  for (const auto& shard : dataset->shards()) bytes += shard->index.layout.end.offset;
  if (bytes <= kSmallData && !dataset->fileList().remote && !tasks_.document().scan()) measure();
}

void InnerFigures::measure() {
  measure_->hide();
  task_.start("Measuring", UserTask::Needs::Index, [this, key = key_](const TaskInputs& inputs) {
    return runFeatureDetail(inputs.data(), key, inputs.context).map([this](const FeatureDetail& detail) -> Delivery {
      return [this, detail] { showDetail(detail); };
    });
  });
}

void InnerFigures::showDetail(const FeatureDetail& detail) {
  lengths_->setVisible(!detail.lengths.empty());
  dimensions_->setVisible(detail.lengths.empty());
  if (detail.lengths.empty()) {
    std::vector<FigureRow> rows;
    for (const Moments& moments : detail.dimensions) {
      const NumberSummary numbers = moments.summary();
      FigureRow& row = rows.emplace_back(FigureRow{{FigureCell::ofCount(rows.size())}});
      for (const double figure : {numbers.mean, numbers.deviation, numbers.least.number(), numbers.most.number()})
        row.cells.push_back(FigureCell::ofNumber(numbers.finite > 0 ? Scalar(figure) : Scalar()));
    }
    dimensions_->setRows({"Dimension", "Mean", "Deviation", "Least", "Most"}, std::move(rows));
    return status_->say(qt(fmt::format("{}{}, over the whole dataset.", detail.isCut ? "The first " : "",
                                       counted(detail.dimensions.size(), "dimension"))));
  }
  constexpr std::uint64_t kBars = 48;
  const std::uint64_t longest = detail.lengths.rbegin()->first;
  const std::uint64_t width = longest / kBars + 1;
  Bars bars{.series = {{.y = std::vector<double>(longest / width + 1)}}};
  for (std::uint64_t edge = 0; edge <= longest + width; edge += width) bars.edges.push_back(static_cast<double>(edge));
  std::uint64_t records = 0;
  for (const auto& [length, count] : detail.lengths) {
    bars.series[0].y[length / width] += static_cast<double>(count);
    records += count;
  }
  lengths_->showBars(std::move(bars));
  status_->say(qt(
      fmt::format("The texts have {} to {} tokens. {}", grouped(detail.lengths.begin()->first), grouped(longest),
                  detail.full == 0
                      ? "None fills the whole length."
                      : percentText(detail.full, records) + " of them fill the whole length, and may have been cut.")));
}

}  // namespace rs
