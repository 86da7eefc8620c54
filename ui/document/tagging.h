// Tags the selected records, and takes that back. UI thread only.
#pragma once

#include <QObject>

#include "core/tasks/tag.h"
#include "ui/document/fwd.h"

namespace rs {

enum class TagParts : std::uint8_t { Names, Notes, Both };

/// "blurry, wrong class: a dog". Empty if the record has none.
QString tagsText(const Document& document, const std::optional<std::uint64_t>& fingerprint, TagParts parts);

class Tagging : public QObject {
  Q_OBJECT

 public:
  Tagging(Document& document, Browsing& browsing);

  /// The one that was given last.
  [[nodiscard]] std::string name() const;
  /// All that the project has, sorted.
  [[nodiscard]] std::vector<std::string> names() const;
  /// Changes the selection's tag, and moves on to the next record.
  void tag(const std::string& name, TagRequest::Change change, const std::optional<std::string>& note = {});
  [[nodiscard]] bool canUndo() const { return !history_.empty(); }
  /// Also goes back to that record.
  void undo();

 signals:
  void changed();

 private:
  Document& document_;
  Browsing& browsing_;
  std::vector<std::pair<Project::Edit, std::uint64_t>> history_;
};

}  // namespace rs
