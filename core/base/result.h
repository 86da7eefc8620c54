// How a failure travels: as a sentence for the user. Plain values, usable on any thread.
#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include <fmt/format.h>
#include <tl/expected.hpp>

namespace rs {

/// What the user can be offered after a failure.
enum class Remedy : std::uint8_t {
  None,
  InstallTensorFlow,
  LoadOps,
  RunAlone,
  AllowWrites,
  ChooseInputs,
  ChooseOutputs,
  ChoosePixelRange,
  MendFilter,
  MendSortKey,
  MendViews,
  ChoosePython,
  WaitLonger,
  /// A request to a server failed, or its object changed. That says nothing about the data.
  TryAgain,
};

/// Names the thing that failed and the cause. May hold text from a dataset, so escape it where it is shown.
struct Error {
  std::string message;
  Remedy remedy = Remedy::None;
};

template <class T>
using Result = tl::expected<T, Error>;
using Status = Result<void>;

template <class... Args>
tl::unexpected<Error> fail(fmt::format_string<Args...> format, Args&&... args) {
  return tl::unexpected(Error{fmt::format(format, std::forward<Args>(args)...)});
}

/// Passes on the error of a failed result of another type.
template <class T>
tl::unexpected<Error> fail(const Result<T>& failed) {
  return tl::unexpected(failed.error());
}

/// The same, with a remedy.
template <class T>
tl::unexpected<Error> fail(const Result<T>& failed, Remedy remedy) {
  return tl::unexpected(Error{failed.error().message, remedy});
}

}  // namespace rs
