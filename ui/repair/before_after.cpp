#include "ui/repair/before_after.h"

#include "core/example/fingerprint.h"
#include "ui/document/current_record.h"
#include "ui/document/labelling.h"
#include "ui/document/strings.h"
#include "ui/document/thumbnail.h"
#include "ui/widgets/fact_table.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/thumbnail_painting.h"

namespace rs {
namespace {

std::vector<FactRow> differences(const Example& before, const Example& after, const Readings& readings) {
  std::map<Bytes, std::array<std::pair<std::uint64_t, QString>, 2>> sides;
  for (std::size_t side = 0; const Example* example : {&before, &after}) {
    for (const Feature& feature : example->features()) {
      const QString text = cellOf(*example, feature, readings).text;
      sides[feature.key].at(side) = {fingerprintOf(feature),
                                     feature.type == FeatureType::Binary && feature.count == 1
                                         ? text
                                         : text + qt(fmt::format("  ({})", typeName(feature.type)))};
    }
    for (const FeatureList& list : example->featureLists())
      sides[list.key].at(side) = {fingerprintOf(list), cellOf(*example, list, readings).text};
    ++side;
  }
  std::vector<FactRow> rows;
  const auto orAbsent = [](const QString& text) { return text.isEmpty() ? absentCell().text : text; };
  for (const auto& [key, both] : sides) {
    if (both[0] != both[1]) rows.push_back({{shown(key, 200), orAbsent(both[0].second), orAbsent(both[1].second)}});
  }
  return rows;
}

}  // namespace

class BeforeAfter::Picture : public QWidget {
 public:
  explicit Picture(QString title) : title_(std::move(title)) {
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  }

  void set(Thumbnail picture) {
    picture_ = std::move(picture);
    update();
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    painter.setPen(mutedColour());
    painter.drawText(rect().adjusted(8, 4, 0, 0), title_);
    const QRect area = rect().adjusted(16, fontMetrics().height() + 12, -16, -12);
    if (picture_.image.isNull())
      return painter.drawText(area, Qt::AlignCenter | Qt::TextWordWrap,
                              picture_.problem.isEmpty() ? picture_.instead.text : picture_.problem);
    const QRect place = paintThumbnail(painter, area, picture_.image);
    paintBoxes(painter, place, picture_.boxes, 2);
    paintBoxTags(painter, place, picture_.boxes, rect());
  }

 private:
  QString title_;
  Thumbnail picture_;
};

BeforeAfter::BeforeAfter(const CurrentRecord& current, const Labelling& labels, QWidget* stepping)
    : current_(current),
      labels_(labels),
      verdict_(named(plainLabel(), "repairVerdict")),
      pictures_{new Picture("Before"), new Picture("After")},
      changes_(named(new FactTable({{"Feature", 2}, {"Before", 3}, {"After", 3}}), "repairChanges", "What changes")) {
  verdict_->setFont(boldFont());
  setLayout(vbox(
      {toolRow({{verdict_, 1}, stepping}), {widgetOf(hbox({pictures_[0], pictures_[1]}, {}, 1)), 3}, {changes_, 2}}, {},
      1));
  connect(&current, &CurrentRecord::changed, this, &BeforeAfter::refresh);
}

void BeforeAfter::setPlan(RepairPlanPtr plan) {
  plan_ = std::move(plan);
  refresh();
}

void BeforeAfter::refresh() {
  if (!isVisible()) return;
  const LoadedRecordPtr& loaded = current_.record();
  if (!plan_ || !loaded || !loaded->damage.empty() || loaded->number >= plan_->dataset->recordCount()) {
    mending_.cancel();
    verdict_->setText(plan_ && loaded ? qt("Record " + loaded->label + " is damaged, and is left out")
                                      : "Before and after");
    pictures_[0]->parentWidget()->hide();
    return changes_->setRows({});
  }
  mending_.start([this, loaded, plan = plan_,
                  options = ThumbnailOptions{.side = 1024, .naming = labels_.naming()}](const Job::Context& job) {
    const Record record{loaded->number, plan->dataset->shardOf(loaded->number), 0, loaded->frame, loaded->payload};
    const Readings& readings = loaded->readings;
    Mender mender(*plan);
    const auto draft = mender.apply(record);
    const bool isKept = draft && !(*draft)->dropped;
    const std::vector<FactRow> rows =
        isKept ? differences(loaded->example, (*draft)->example(), readings) : std::vector<FactRow>();
    QString verdict = qt("Record " + loaded->label +
                         (!isKept        ? " is dropped"
                          : rows.empty() ? " stays as it is"
                                         : " is changed"));
    for (std::size_t step = 0; step < plan->steps.size(); ++step) {
      if (mender.effects()[step].dropped > 0) verdict += qt(": " + plan->steps[step].step.title());
    }
    const std::array both{
        thumbnailOf(record, readings, options),
        isKept ? thumbnailOf((*draft)->record(), readings, options) : Thumbnail{.problem = "Not in the copy"}};
    job.post([this, rows, both, text = draft ? verdict : sentence(draft.error().message)] {
      verdict_->setText(text);
      changes_->setRows(rows);
      for (const std::size_t side : {0, 1}) pictures_.at(side)->set(both.at(side));
      pictures_[0]->parentWidget()->setVisible(!both[0].image.isNull() || !both[1].image.isNull());
    });
  });
}

}  // namespace rs
