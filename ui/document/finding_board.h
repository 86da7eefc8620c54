// Every finding about the dataset, whoever made it, less those that the user has silenced. UI thread only.
#pragma once

#include <QObject>
#include <map>
#include <string>
#include <vector>

#include "core/checks/silence.h"
#include "core/project/project.h"
#include "ui/document/browsing.h"
#include "ui/document/fwd.h"
#include "ui/document/job.h"
#include "ui/document/marks.h"

namespace rs {

struct FindingSet {
  /// The version of the dataset whose record numbers these are.
  DatasetPtr dataset;
  FindingList findings;
  /// The records that were looked at. Its `shards` are not used.
  Scope among;
  /// Otherwise only some were reached, and more may be affected than are counted.
  bool complete = true;
};

FindingList shareFindings(std::vector<Finding> findings);
/// Whether `FindingBoard::showRecords` has any to list.
bool namesRecords(const Finding& finding);
/// "odd-shape for `raw_image`", "duplicate everywhere".
QString silenceTitle(const Silence& silence);

class FindingBoard : public QObject {
  Q_OBJECT

 public:
  FindingBoard(Document& document, Browsing& browsing);

  /// Replaces the set of that name, such as "spec". Every set goes when the dataset is closed.
  void post(const std::string& name, FindingSet set);
  void withdraw(const std::string& name);

  /// The worst first.
  [[nodiscard]] const FindingList& all() const { return all_; }
  [[nodiscard]] const Marks& marks() const { return *marks_; }

  /// These are remembered for the dataset.
  [[nodiscard]] const std::vector<Silence>& silences() const { return silences_; }
  void silence(const Silence& silence);
  void restore(const Silence& silence);
  void restoreAll();
  /// Accepts one of the board's findings in the project; or with `record`, only that one of its records.
  void accept(const FindingPtr& finding, std::optional<std::uint64_t> record = {});
  /// How many findings are hidden because all of them is accepted.
  [[nodiscard]] std::size_t accepted() const { return accepted_; }
  /// As they were posted, whatever is silenced or accepted.
  [[nodiscard]] FindingList posted() const;
  /// How many findings the silences hide.
  [[nodiscard]] std::size_t hidden() const { return hidden_; }

  /// Lists all the records of one of the board's findings. Back undoes it.
  void showRecords(const FindingPtr& finding);
  /// Makes its first record current, if that is listed and none of the others is current.
  void goToExample(const FindingPtr& finding);
  /// Makes the nearest marked record of the list current.
  void goToMarked(Direction direction);

 signals:
  void changed();
  /// `goToMarked` has arrived at a record, of which this is the worst finding.
  void arrived(const rs::FindingPtr& finding, std::uint64_t record);
  /// `goToMarked` found none in the list.
  void noneMarked();

 private:
  [[nodiscard]] const FindingSet* setOf(const FindingPtr& finding) const;
  void followState();
  void gather();
  void setSilenced(const Silence& silence, bool silenced);
  void applyAcceptance();

  Document& document_;
  Browsing& browsing_;
  std::map<std::string, FindingSet> sets_;
  std::vector<Silence> silences_;
  FindingList all_;
  std::size_t hidden_ = 0;
  std::size_t accepted_ = 0;
  /// For posted findings of which something is accepted: the rest, or null.
  std::map<FindingPtr, FindingPtr> rests_;
  ProjectPtr applied_;
  std::shared_ptr<const Marks> marks_ = std::make_shared<Marks>();
  Job accepting_;
  Job seeking_;
};

}  // namespace rs
