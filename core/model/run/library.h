// Finds TensorFlow's C library without loading it. Usable on any thread.
#pragma once

#include "core/base/files.h"

namespace rs {

/// The real path of the library named by RECORDSCOPE_LIBTENSORFLOW, or else of ours, the system's, or the one inside
/// the user's Python. The error says what to install. May start Python, so keep it off the window's thread.
Result<Path> findTensorFlow();

}  // namespace rs
