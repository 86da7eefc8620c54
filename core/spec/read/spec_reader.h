// Reads a parse spec from Python, a TFMD schema.pbtxt or a TFDS features.json. Nothing is executed. Any thread.
#pragma once

#include "core/dataset/dataset.h"
#include "core/spec/spec.h"

namespace rs {

inline constexpr std::uint64_t kMaxSpecSize = 16 << 20;

/// The format is detected from the content, never from a file name. A failure names the line and the cause.
Result<ParseSpec> parseSpec(std::string_view text);
Result<ParseSpec> readSpec(const Path& path);

/// The schema.pbtxt and features.json that lie beside the dataset's first file, or beside its TFX split folder.
std::vector<Path> specsBeside(const Dataset& dataset, const std::stop_token& stop = {});

Result<ParseSpec> specOfPython(std::string_view source);
Result<ParseSpec> specOfSchema(const std::string& text);
Result<ParseSpec> specOfTfds(std::string_view json);

/// The text of a schema.pbtxt. A schema has no defaults, so a feature that has one gets no shape.
std::string schemaOf(const ParseSpec& spec);

}  // namespace rs
