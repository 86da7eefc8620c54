// The open dataset's project. Until the user saves one it is a private file in our data folder, which in any case keeps
// what only the window reads. Changes are written at once, in order, in the background. UI thread only.
#pragma once

#include <deque>

#include "core/base/parallel.h"
#include "core/project/project.h"
#include "ui/document/job.h"
#include "ui/document/settings.h"

namespace rs {

class ProjectSession : public QObject {
  Q_OBJECT

 public:
  /// Runs on another thread, and gives the project as it has written it, and what to do on the UI thread.
  using Work = std::function<Result<std::pair<ProjectPtr, Delivery>>(const ProjectPtr&)>;

  ~ProjectSession() override { drain(); }

  /// With no `file`, it takes the one that was last used with this data, if any.
  void open(const DatasetNames& names, const std::optional<Path>& file);
  /// Waits for what is still to be written.
  void close();
  /// Adds all that is in the project to that file, which then is the project.
  void saveAs(const Path& file);

  /// Never null.
  [[nodiscard]] const ProjectPtr& shared() const { return shared_; }
  [[nodiscard]] bool isSaved() const { return shared_->path != privateFile_; }
  void edit(Project::Edit change);
  void enqueue(Work work);

  /// These are of the private file. No values remove the key.
  [[nodiscard]] std::vector<std::string> recalled(const std::string& key) const;
  [[nodiscard]] std::string recalledOne(const std::string& key) const;
  void remember(const std::string& key, const std::vector<std::string>& values);

 signals:
  void changed();
  void failed(const QString& why);

 private:
  void push(std::function<Delivery()> task);
  void drain();
  void deliver();

  DatasetNames names_;
  Path privateFile_;
  ProjectPtr shared_ = std::make_shared<Project>();
  std::map<std::string, std::vector<std::string>> remembered_;
  /// Held while a task runs, and for the two lists.
  std::mutex running_;
  std::mutex lists_;
  std::deque<std::function<Delivery()>> waiting_;
  std::vector<Delivery> done_;
  Job writing_;
};

}  // namespace rs
