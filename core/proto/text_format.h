// Reads protobuf's text format into our messages, which know only some of the fields. Stateless.
#pragma once

#include <string>

#include "core/base/result.h"

namespace google::protobuf {
class Message;
}

namespace rs {

/// Skips unknown fields. A failure names the line and column.
Status parseTextFormat(const std::string& text, google::protobuf::Message& message);

}  // namespace rs
