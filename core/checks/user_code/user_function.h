// A function of the user's, running in the user's own Python. Usable on any thread: calls take turns.
#pragma once

#include <map>
#include <mutex>

#include "core/base/array.h"
#include "core/base/child_process.h"
#include "core/base/files.h"

namespace rs {

struct FunctionChoice {
  Path file;
  std::string function;
  std::string python = "python3";
  /// How long it may go without finishing a record. Starting may take four times that.
  std::chrono::seconds timeout{60};

  /// Reads "FILE.py:FUNCTION".
  static Result<FunctionChoice> parse(std::string_view text);
  /// "`prepare`".
  [[nodiscard]] std::string title() const;
  bool operator==(const FunctionChoice&) const = default;
};

/// The names of the file's top-level functions, read with nothing run. Those that parse records come first.
Result<std::vector<std::string>> functionsIn(const Path& file);

/// What a function raised. The texts may quote records, so escape them where they are shown.
struct RaisedError {
  std::string message;
  /// The op that raised it, if it is known.
  std::string node;
  /// The innermost of the user's file, from 1; 0 if none is known.
  std::size_t line = 0;
  std::string code;

  /// "line 9 of parser.py, `x = f(y)`"; empty with no line.
  [[nodiscard]] std::string placeText(const Path& file) const;
};

/// Records are named by their places in the batch.
struct BatchVerdict {
  using Places = std::vector<std::size_t>;

  std::vector<std::pair<std::size_t, RaisedError>> failures;
  /// Those that failed, and then passed when they were run again.
  Places unrepeated;
  /// By output. Shapes are given only of outputs that have no static one.
  std::map<std::string, Places> nans;
  std::map<std::string, std::map<Shape, Places>> shapes;
};

struct FunctionOutput {
  /// Its path in the result: "0/image".
  std::string name;
  /// "SparseTensor" or "RaggedTensor" if `value` is that made dense; otherwise empty.
  std::string form;
  /// Of strings, only the start of the first hundred, as a list.
  Array value;
};

/// One of the two is set.
struct FunctionResult {
  std::vector<FunctionOutput> outputs;
  std::optional<RaisedError> failure;
};

class UserFunction {
 public:
  /// Nothing runs until one of the calls below.
  explicit UserFunction(FunctionChoice choice) : choice_(std::move(choice)) {}
  UserFunction(const UserFunction&) = delete;
  UserFunction& operator=(const UserFunction&) = delete;
  ~UserFunction();

  [[nodiscard]] const FunctionChoice& choice() const { return choice_; }

  /// Imports the file, which runs its code, and traces the function. Gives what tracing raised, if it did. Fails if the
  /// file does not import, or has changed since it was first imported.
  Result<std::optional<RaisedError>> start(const std::stop_token& stop);

  /// These start it if need be. After a crash or a hang, `culprit` is the place of the record, if one alone causes it.
  Result<BatchVerdict> check(std::span<const std::string> records, bool withShapes, const std::stop_token& stop,
                             std::optional<std::size_t>& culprit);
  /// A stop kills Python only if the call takes over a second, since it takes several to start again.
  Result<FunctionResult> call(const std::string& record, const std::stop_token& stop);

  /// Whether the file is no longer what was imported.
  [[nodiscard]] bool isOutdated();
  /// The end of what it has printed.
  [[nodiscard]] std::string printed();

 private:
  struct Reply;

  Result<std::optional<RaisedError>> launch(const std::stop_token& stop);
  Result<Reply> ask(char command, std::span<const std::string> records, const std::stop_token& stop);
  Result<Reply> awaitReply(Bytes request, std::chrono::seconds patience, const std::stop_token& stop);

  const FunctionChoice choice_;
  std::mutex mutex_;
  std::unique_ptr<ChildProcess> process_;
  /// The file as it was first imported. Code that the user has not seen run is not started unasked.
  std::optional<std::string> source_;
  /// AutoGraph's files, which a killed process would leave behind.
  Path temporary_;
  std::optional<RaisedError> untraced_;
  std::optional<std::size_t> announced_;
  std::string printed_;
};

}  // namespace rs
