#include "ui/document/project_session.h"

#include "core/base/log.h"
#include "core/dataset/places.h"
#include "ui/document/settings_migration.h"
#include "ui/document/strings.h"

namespace rs {
namespace {

constexpr const char* kProjectKey = "project";

}  // namespace

void ProjectSession::open(const DatasetNames& names, const std::optional<Path>& file) {
  names_ = names;
  privateFile_ = wholeName(userDataFolder() / "projects" / (datasetId(names).toStdString() + ".json"));
  std::error_code ignored;
  create_directories(privateFile_.parent_path(), ignored);
  permissions(privateFile_.parent_path(), std::filesystem::perms::owner_all, ignored);
  const auto tell = [this](const Error& error, const QString& more) {
    QMetaObject::invokeMethod(
        this, [this, why = sentence(error.message) + more] { emit failed(why); }, Qt::QueuedConnection);
  };
  const auto own = migrateSettings(names, privateFile_).and_then([this] { return Project::read(privateFile_); });
  if (!own) tell(own.error(), "");
  shared_ = own.value_or(std::make_shared<Project>(Project{privateFile_}));
  remembered_ = shared_->window;
  const Path last = recalledOne(kProjectKey);
  const Path wanted = file ? *file : exists(last, ignored) ? last : Path();
  if (const auto saved = wanted.empty() ? shared_ : Project::read(wanted); saved) {
    shared_ = *saved;
  } else {
    tell(saved.error(), " It is left as it is, and what you do now is kept apart from it.");
  }
  if (file) remember(kProjectKey, file->empty() ? std::vector<std::string>() : std::vector{wholeName(*file)});
  emit changed();
}

void ProjectSession::close() {
  drain();
  deliver();
  privateFile_.clear();
  shared_ = std::make_shared<Project>();
  remembered_.clear();
  emit changed();
}

void ProjectSession::saveAs(const Path& file) {
  push([this, file, from = shared_->path, names = names_]() -> Delivery {
    const auto saved = Project::read(from).and_then([&](const ProjectPtr& former) {
      return Project::update(file, [&](ProjectEditor& editor) {
        editor.setData(names);
        editor.addAllOf(*former);
      });
    });
    return [this, saved] {
      if (!saved) return emit failed(sentence(saved.error().message));
      shared_ = *saved;
      remember(kProjectKey, {shared_->path});
      emit changed();
    };
  });
  // What the user does next must go to the new file.
  drain();
  deliver();
}

void ProjectSession::edit(Project::Edit change) {
  enqueue([change = std::move(change)](const ProjectPtr& project) {
    return Project::update(project->path, change).map([](const ProjectPtr& now) { return std::pair(now, Delivery()); });
  });
}

void ProjectSession::enqueue(Work work) {
  push([this, work = std::move(work), project = shared_]() -> Delivery {
    return [this, done = work(project)] {
      if (!done) return emit failed("That was not saved. " + sentence(done.error().message));
      if (done->first->path == shared_->path) shared_ = done->first;
      emit changed();
      if (done->second) done->second();
    };
  });
}

std::vector<std::string> ProjectSession::recalled(const std::string& key) const {
  const auto found = remembered_.find(key);
  return found != remembered_.end() ? found->second : std::vector<std::string>();
}

std::string ProjectSession::recalledOne(const std::string& key) const {
  return recalled(key).empty() ? "" : recalled(key)[0];
}

void ProjectSession::remember(const std::string& key, const std::vector<std::string>& values) {
  if (privateFile_.empty() || std::exchange(remembered_[key], values) == values) return;
  push([key, values, file = privateFile_] {
    const auto written = Project::update(file, [&](ProjectEditor& editor) { editor.remember(key, values); });
    if (!written) logVerbose("{}", written.error().message);
    return [] {};
  });
}

void ProjectSession::push(std::function<Delivery()> task) {
  if (privateFile_.empty()) return;
  {
    const std::scoped_lock lock(lists_);
    waiting_.push_back(std::move(task));
  }
  // A job that replaces another finishes its work.
  writing_.start([this](const Job::Context& job) {
    drain();
    job.post([this] { deliver(); });
  });
}

void ProjectSession::drain() {
  const std::scoped_lock turn(running_);
  for (std::unique_lock lock(lists_); !waiting_.empty();) {
    const auto task = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    Delivery delivery = task();
    lock.lock();
    done_.push_back(std::move(delivery));
  }
}

void ProjectSession::deliver() {
  std::unique_lock lock(lists_);
  const std::vector<Delivery> all = std::exchange(done_, {});
  lock.unlock();
  for (const Delivery& delivery : all) delivery();
}

}  // namespace rs

#include "moc_project_session.cpp"
