// The function of the user's that was last run on the dataset, in the Python that is still running. UI thread only.
#pragma once

#include <QObject>
#include <memory>

namespace rs {

class UserFunction;

class ChosenFunction : public QObject {
  Q_OBJECT
 public:
  /// Null until the user has run one.
  [[nodiscard]] const std::shared_ptr<UserFunction>& get() const { return function_; }
  void set(std::shared_ptr<UserFunction> function);

 signals:
  void changed();

 private:
  std::shared_ptr<UserFunction> function_;
};

}  // namespace rs
