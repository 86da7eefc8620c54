#include "ui/review/tag_strip.h"

#include "ui/document/current_record.h"
#include "ui/document/document.h"
#include "ui/document/tagging.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/layouts.h"

namespace rs {

QWidget* makeTagStrip(const Document& document, const CurrentRecord& current) {
  auto* mark = new QLabel;
  QLabel* text = named(dataLabel(), "recordTags");
  QWidget* strip = toolRow({{mark, 0, Qt::AlignTop}, {text, 1}});
  const auto refresh = [=, &document, &current] {
    text->setText(tagsText(document, current.record() ? current.record()->fingerprint : std::nullopt, TagParts::Both));
    mark->setPixmap(icon("tag").pixmap(16));
    strip->setVisible(!text->text().isEmpty());
  };
  QObject::connect(&current, &CurrentRecord::changed, strip, refresh);
  QObject::connect(&document.project(), &ProjectSession::changed, strip, refresh);
  strip->hide();
  return strip;
}

}  // namespace rs
