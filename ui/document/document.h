// The open dataset: its index as that grows, its keys, and how its features are read. UI thread only.
#pragma once

#include <QObject>
#include <QTimer>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <absl/container/flat_hash_set.h>

#include "core/dataset/dataset.h"
#include "core/media/infer/readings.h"
#include "ui/document/job.h"
#include "ui/document/project_session.h"
#include "ui/document/settings.h"

namespace rs {

struct Analysis;
struct SavedScan;

class Document : public QObject {
  Q_OBJECT

 public:
  enum class State : std::uint8_t {
    Empty,
    /// The dataset is null until its first records are found.
    Indexing,
    /// Indexing has ended or was stopped, and the files are being watched.
    Open,
    /// Nothing could be opened; `problem` says why.
    Failed,
    /// A file is no longer what was indexed; `problem` says how.
    Changed,
  };

  /// The most keys that get a column.
  static constexpr std::size_t kMaxKeys = 10'000;

  Document();

  /// How much of the files is read.
  struct Extent {
    /// As `FileList::head`.
    std::uint64_t head = 0;
    /// Otherwise large remote files are only looked at.
    bool whole = false;
    /// The project to use from now on; an empty path for the private one.
    std::optional<Path> project;
  };

  void open(DatasetNames names) { open(std::move(names), Extent()); }
  void open(DatasetNames names, const Extent& extent);
  void reload() { open(names_, extent_); }
  void readAll() { open(dataNames(), {.whole = true}); }
  void close();
  /// A pass over large remote files gives way to a look at them.
  void stopIndexing();

  /// Changing it changes nothing of the document.
  [[nodiscard]] ProjectSession& project() const { return project_; }
  [[nodiscard]] State state() const { return state_; }
  [[nodiscard]] const std::string& problem() const { return problem_; }
  /// Absolute, and with no secret in them.
  [[nodiscard]] const DatasetNames& names() const { return names_; }
  /// Null unless `names` are those of saved scans.
  [[nodiscard]] const std::shared_ptr<const SavedScan>& scan() const { return scan_; }
  /// `names`; or for a scan, what names its files.
  [[nodiscard]] DatasetNames dataNames() const;
  [[nodiscard]] const DatasetPtr& dataset() const { return dataset_; }

  /// As `Dataset::labelOf`.
  [[nodiscard]] std::string labelOf(std::uint64_t record) const { return dataset_ ? dataset_->labelOf(record) : ""; }
  /// Whether the files are remote, and only what is shown is fetched.
  [[nodiscard]] bool isOnlyLooking() const { return dataset_ && dataset_->fileList().onlyLooking; }
  /// While it is only looking, these index more: past a record that is shown, if that is the last of its file so far;
  /// at the start of a file; and as far as a record's number.
  void lookPast(std::uint64_t record);
  void lookInto(std::size_t file);
  void lookUpTo(std::uint64_t record);
  [[nodiscard]] bool isFetching() const { return looking_.busy(); }
  void stopFetching();
  /// The user has gone to a record or a list. A fetch that failed may be tried again, and the remote records of a scan,
  /// which wait for this, may be fetched.
  void allowFetching();
  /// Ends every read of the files that nothing else would stop, so that no job waits on a server.
  void abandonReads() { closed_.request_stop(); }
  /// What the pass that fetched and indexed remote files has found, if it read them as `readings` does.
  [[nodiscard]] std::shared_ptr<const Analysis> takeFirstAnalysis() { return std::exchange(firstAnalysis_, nullptr); }

  /// Whether some records have been looked at, so that `readings` and `keys` mean something.
  [[nodiscard]] bool sampled() const { return sampledRecords_ > 0; }
  /// Whether `readings` will not change unless the user or the files change them, so that a scan may rely on them.
  [[nodiscard]] bool fullySampled() const { return dataset_ && !needsSampling(); }
  [[nodiscard]] const Readings& readings() const { return readings_; }
  /// Sets or removes the user's reading of a feature, and remembers it for this dataset.
  void setView(const std::string& key, const std::optional<View>& view);
  /// These keep a choice in the project, or with nothing remove it, and open the data again.
  void setVocabulary(const std::optional<std::string>& file);
  void setMessage(const std::optional<std::string>& proto, const std::string& message);

  /// 0 for what a user most likely wants to see, by the first records.
  [[nodiscard]] int dullnessOf(const std::string& key) const;
  /// The keys of the first records that hold pictures.
  [[nodiscard]] const std::vector<std::string>& pictureKeys() const { return pictureKeys_; }

  /// Those of the first records in natural order, then others as they are met.
  [[nodiscard]] const std::vector<std::string>& keys() const { return keys_; }
  [[nodiscard]] bool knowsKey(const std::string& key) const { return knownKeys_.contains(key); }
  void addKeys(std::vector<std::string> keys);

  /// Other files or folders that are being read, such as the "labels" or the "model". Nothing is saved over them.
  void setInput(const std::string& role, std::vector<Path> paths) { inputs_[role] = std::move(paths); }
  [[nodiscard]] std::vector<Path> otherInputs() const;

 signals:
  /// The last moment at which all is as it was.
  void closing();
  /// Another dataset, or none: forget everything about the former one.
  void reset();
  /// It has more records than `before`, which is null at first. See `numbersMoved`.
  void datasetChanged(const rs::DatasetPtr& before);
  void stateChanged();
  void readingsChanged();
  void keysChanged();
  void fetchingChanged();
  void fetchingAllowed();
  /// A look at more of the files failed. What is shown still holds.
  void fetchFailed(const QString& why);

 private:
  void setState(State state, std::string problem = {});
  void setDataset(DatasetPtr dataset);
  void finishOpening(const Result<DatasetPtr>& opened);
  [[nodiscard]] bool needsSampling() const;
  void sample(bool infer);
  void adoptScan();
  TranslatorPtr readDescriptions(const Project& project, const Job::Context& job);
  void follow();
  void look(std::function<Result<DatasetPtr>(const DatasetPtr&, const std::stop_token&)> further);

  State state_ = State::Empty;
  std::string problem_;
  DatasetNames names_;
  Extent extent_;
  std::stop_source closed_;
  std::shared_ptr<const Analysis> firstAnalysis_;
  /// Scrolling does not ask again after a failure or a Cancel, until the user has asked for something.
  bool lookFailed_ = false;
  bool fetchingAllowed_ = false;
  std::shared_ptr<const SavedScan> scan_;
  DatasetPtr dataset_;
  std::uint64_t sampledRecords_ = 0;
  bool sampledComplete_ = false;
  Readings readings_;
  std::vector<std::string> pictureKeys_;
  std::map<std::string, int> dullness_;
  std::vector<std::string> keys_;
  absl::flat_hash_set<std::string> knownKeys_;
  std::map<std::string, std::vector<Path>> inputs_;
  mutable ProjectSession project_;
  QTimer followTimer_;
  Job indexing_{Job::Priority::Background};
  Job sampling_;
  Job looking_;
};

/// "train.tfrecord", or "train-0 and 3 more".
QString datasetTitle(const DatasetNames& names);

}  // namespace rs
