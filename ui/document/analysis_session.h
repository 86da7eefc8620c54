// The scan that gives the dataset's profile and findings. It starts by itself, and yields to browsing. UI thread only.
#pragma once

#include <QElapsedTimer>
#include <QObject>
#include <QTimer>
#include <cstdint>
#include <memory>
#include <optional>

#include "ui/document/finding_board.h"
#include "ui/document/fwd.h"

namespace rs {

struct ParseSpec;
struct Profile;

class AnalysisSession : public QObject {
  Q_OBJECT

 public:
  /// It is `Waiting` for the index and the readings.
  enum class State : std::uint8_t { Waiting, Running, Done, Cancelled, Failed };

  struct Outcome {
    /// Null until the first records have been scanned.
    std::shared_ptr<const Profile> profile;
    FindingSet found{.complete = false};
    /// Whether it is that of the document's saved scan.
    bool isSaved = false;
  };

  AnalysisSession(Document& document, Browsing& browsing, FindingBoard& findings, const Labelling& labels);

  /// Scans the same records again.
  void restart();
  /// Keeps what there is so far, as partial.
  void cancel();
  /// Whether the list is a fully searched subset of the dataset, other than the one already analyzed.
  [[nodiscard]] bool canAnalyzeListed() const;
  void analyzeListed();
  /// Goes back to the whole dataset, with no new scan if one had finished.
  void analyzeAll();

  [[nodiscard]] State state() const { return state_; }
  /// Whether the readings or the labels have changed since. It starts again by itself unless that would fetch much.
  [[nodiscard]] bool isOutdated() const { return outdated_; }
  /// Why it `Failed`.
  [[nodiscard]] const QString& problem() const { return problem_; }
  /// The share of records scanned. At 1, the records of the findings are being looked up.
  [[nodiscard]] double progress() const { return progress_; }
  [[nodiscard]] const Outcome& outcome() const { return outcome_; }
  /// The records that are analyzed; whole unless `analyzeListed` was used.
  [[nodiscard]] const Scope& part() const { return outcome_.found.among; }

  /// Lists those of the analyzed records that match `filter` and, if it has records, lie in `within`.
  void showMatches(const std::string& filter, Scope within = {});

  /// While there is a spec, it is the standard for its features, and the findings on the board defer to it.
  void deferTo(std::shared_ptr<const ParseSpec> spec);
  [[nodiscard]] const std::shared_ptr<const ParseSpec>& spec() const { return spec_; }
  /// The outcome's findings as the board has them.
  [[nodiscard]] const FindingList& posted() const { return posted_; }

 signals:
  void changed();
  void progressChanged();

 private:
  void followDocument();
  void showSaved();
  void followGrowth();
  void followSettings();
  void begin(Scope part);
  void scan(bool showsPartials);
  void finish(const Result<Outcome>& outcome);
  void show(Outcome outcome, State state);

  Document& document_;
  Browsing& browsing_;
  FindingBoard& findings_;
  const Labelling& labels_;
  State state_ = State::Waiting;
  QString problem_;
  double progress_ = 0;
  bool outdated_ = false;
  Outcome outcome_;
  std::shared_ptr<const ParseSpec> spec_;
  FindingList posted_;
  /// Kept while a part is shown.
  std::optional<Outcome> whole_;
  QElapsedTimer scanTime_;
  QTimer rescanTimer_;
  Job scanning_{Job::Priority::Background};
};

}  // namespace rs
