#include "ui/model/feed_preview.h"

#include <cmath>

#include <absl/strings/str_join.h>

#include "ui/document/prediction_text.h"
#include "ui/document/strings.h"
#include "ui/document/thumbnail.h"
#include "ui/widgets/layouts.h"

namespace rs {
namespace {

constexpr int kPreviewSide = 140;

QImage pictureOf(Array values) {
  while (values.shape.size() > 2 && values.shape.front() == 1) values.shape.erase(values.shape.begin());
  const auto bitmap = render({std::move(values)});
  if (!bitmap) return {};
  const bool shrinks = std::max(bitmap->width, bitmap->height) > kPreviewSide;
  return imageOf(*bitmap).scaled(kPreviewSide, kPreviewSide, Qt::KeepAspectRatio,
                                 shrinks ? Qt::SmoothTransformation : Qt::FastTransformation);
}

}  // namespace

FedView FedView::of(const Binding& binding, const Example* example, const Readings& readings) {
  using enum Binding::Source;
  if (binding.source == Unbound) return {.steps = qt(binding.reason), .failed = true};
  if (binding.source == Record) return {.steps = "as it is stored"};
  if (binding.source == Default || (binding.source == Feature && example == nullptr)) return {};
  const Example none;
  const auto fed = feedOf(binding, example != nullptr ? *example : none, readings);
  if (!fed) return {.steps = shown(fed.error().message, 600), .failed = true};
  const Array& values = fed->value;
  FedView view{.steps = fed->steps.empty() ? "as it is" : qt(absl::StrJoin(fed->steps, " → ")),
               .values = qt(fmt::format("{} {}", dtypeName(values.dtype), shapeText(values.shape))) +
                         rangeText(values) + "\n" + valuesText(values, 16)};
  if (binding.needsPixelRange) view.steps += " → pixel range not chosen yet";
  if (fed->picture) view.picture = pictureOf(values);
  if (view.picture.isNull() && values.dtype != DType::String && values.size() > 8)
    view.curve = std::make_shared<const Trace>(shown(binding.input.name, 60), std::make_shared<const Array>(values));
  return view;
}

FeedPreview::FeedPreview() {
  text_->setAlignment(Qt::AlignTop);
  text_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  picture_->setAlignment(Qt::AlignTop);
  picture_->setAccessibleName("The picture that is fed");
  curve_->setAccessibleName("The values that are fed");
  curve_->setFixedWidth(2 * kPreviewSide);
  setLayout(hbox({picture_, curve_, {text_, 1}}, {10, 4, 8, 4}, 10));
  setFixedHeight(kPreviewSide + 8);
  present({}, {});
}

void FeedPreview::present(const QString& heading, const FedView& view) {
  picture_->setPixmap(QPixmap::fromImage(view.picture));
  picture_->setVisible(!view.picture.isNull());
  if (view.curve) curve_->showCurves({view.curve});
  curve_->setVisible(view.curve != nullptr);
  text_->setText(joinNonEmpty({heading, view.steps, view.values}, "\n"));
}

}  // namespace rs
