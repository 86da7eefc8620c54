// Which records and features the errors and warnings are about. Immutable, so usable on any thread.
#pragma once

#include <QString>
#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <vector>

#include "core/checks/finding.h"
#include "core/dataset/rows.h"

namespace rs {

using FindingPtr = std::shared_ptr<const Finding>;
using FindingList = std::vector<FindingPtr>;

/// The findings about one place, the worst first.
struct FindingMark {
  FindingList findings;

  explicit operator bool() const { return !findings.empty(); }
  [[nodiscard]] Severity severity() const { return findings.front()->severity; }
  /// Plain lines, for a tooltip; empty if there is no finding.
  [[nodiscard]] QString text() const;
};

enum class Direction : std::uint8_t { Next, Previous };

class Marks {
 public:
  Marks() = default;
  /// `findings` are the worst first. Notes describe normal variation, and mark nothing.
  Marks(const FindingList& findings, std::uint64_t records);

  [[nodiscard]] bool marksRecords() const { return !withRecords_.empty(); }
  [[nodiscard]] FindingMark ofRecord(std::uint64_t record) const;
  [[nodiscard]] FindingMark ofFeature(std::string_view key) const;
  [[nodiscard]] FindingMark ofCell(std::uint64_t record, std::string_view key) const;

  /// The marked record that follows row `from`, wrapping around at the ends. May take long.
  [[nodiscard]] std::optional<std::uint64_t> neighbour(const Rows& rows, bool sorted, std::uint64_t from,
                                                       Direction direction, const std::stop_token& stop) const;

 private:
  [[nodiscard]] std::optional<std::uint64_t> nearestAmong(const RecordSet& listed, std::uint64_t from,
                                                          Direction direction) const;

  FindingList withRecords_;
  std::map<std::string_view, FindingList> byFeature_;
};

}  // namespace rs
