// Reads protobuf's text format into our messages, which know only some of the fields. Stateless.
#pragma once

#include <map>
#include <string>

#include "core/base/result.h"

namespace google::protobuf {
class Message;
}

namespace rs {

/// The names of fields that a message does not know, each with the first line that has it.
using SkippedFields = std::map<std::string, int>;

/// Skips unknown fields. A failure names the line and column.
Status parseTextFormat(const std::string& text, google::protobuf::Message& message, SkippedFields* skipped = nullptr);

}  // namespace rs
