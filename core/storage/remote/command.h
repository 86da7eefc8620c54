// Asks another program for a line or two. Blocks its caller; usable on any thread.
#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace rs {

/// What a program on PATH prints, if it succeeds within a minute. It gets no input, and its errors are dropped.
std::optional<std::string> outputOfCommand(std::vector<std::string> words, const std::stop_token& stop);

}  // namespace rs
