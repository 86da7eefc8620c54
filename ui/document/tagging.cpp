#include "ui/document/tagging.h"

#include "ui/document/browsing.h"
#include "ui/document/document.h"
#include "ui/document/strings.h"

namespace rs {

QString tagsText(const Document& document, const std::optional<std::uint64_t>& fingerprint, TagParts parts) {
  const auto& tagged = document.project().shared()->tagged;
  const auto found = fingerprint ? tagged.find(*fingerprint) : tagged.end();
  if (found == tagged.end()) return {};
  QStringList texts;
  for (const auto& [name, note] : found->second.tags)
    texts << joinNonEmpty(
        {parts == TagParts::Notes ? "" : shown(name, 100), parts == TagParts::Names ? "" : shown(note, 1000)}, ": ");
  return joinNonEmpty(texts, parts == TagParts::Names ? ", " : "  ·  ");
}

Tagging::Tagging(Document& document, Browsing& browsing) : document_(document), browsing_(browsing) {
  connect(&document, &Document::reset, this, [this] {
    history_.clear();
    emit changed();
  });
}

std::string Tagging::name() const {
  const std::string last = document_.project().recalledOne("tag");
  return last.empty() ? "marked" : last;
}

std::vector<std::string> Tagging::names() const {
  std::set<std::string> all;
  for (const auto& [fingerprint, record] : document_.project().shared()->tagged) {
    for (const auto& [name, note] : record.tags) all.insert(name);
  }
  return {all.begin(), all.end()};
}

void Tagging::tag(const std::string& name, TagRequest::Change change, const std::optional<std::string>& note) {
  const RecordSet records = browsing_.selection();
  if (records.empty()) return;
  document_.project().remember("tag", {name});
  document_.project().enqueue(
      [this, request = TagRequest{{.dataset = document_.dataset(), .records = records}, name, change, note},
       place = browsing_.currentRecord().value_or(records.first(1)[0])](const ProjectPtr& project) mutable {
        request.data.project = project;
        return runTag(request, {}).map([&](const TagOutcome& outcome) {
          return std::pair(outcome.project, Delivery([this, place, undo = outcome.undo] {
                             history_.emplace_back(undo, place);
                             emit changed();
                           }));
        });
      });
  if (const auto row = browsing_.currentRow()) browsing_.choose(*row + 1);
}

void Tagging::undo() {
  if (history_.empty()) return;
  const auto [edit, record] = history_.back();
  history_.pop_back();
  document_.project().edit(edit);
  if (const auto row = browsing_.rows().rowOf(record)) browsing_.choose(*row);
  emit changed();
}

}  // namespace rs

#include "moc_tagging.cpp"
