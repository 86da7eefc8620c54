#include "ui/document/class_naming.h"

#include <QStringList>

#include "core/checks/label_map.h"
#include "ui/document/strings.h"

namespace rs {

ClassNaming::ClassNaming(const LabelMap& labels, bool forDetection)
    : names_(std::make_shared<Names>(labels.classNames(forDetection))), forDetection_(forDetection) {}

bool ClassNaming::covers(std::string_view key) const {
  return !names_->empty() && isDetectionKey(key) == forDetection_ && namesLabel(key);
}

QString ClassNaming::nameOf(std::string_view key, std::int64_t id) const {
  const auto name = names_->find(id);
  return name != names_->end() && covers(key) ? shown(name->second, 80) : QString();
}

QString ClassNaming::namesIn(const Feature& feature) const {
  constexpr qsizetype kMaxNamed = 8;
  if (!covers(feature.key)) return {};
  QStringList parts;
  bool named = false;
  feature.forEachInt([&](std::int64_t id, Bytes) {
    if (parts.size() == kMaxNamed) return;
    const QString name = nameOf(feature.key, id);
    named = named || !name.isEmpty();
    parts << (name.isEmpty() ? QString::number(id) : name);
  });
  if (feature.count > kMaxNamed) parts << "…";
  return named ? parts.join(", ") : QString();
}

}  // namespace rs
