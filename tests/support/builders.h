// Builds records and files byte by byte, with none of the code under test.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "core/base/bytes.h"

namespace rs::test {

std::string varint(std::uint64_t number);
/// A length-delimited protobuf field, and a varint one.
std::string sizedField(std::uint32_t number, Bytes content);
std::string varintField(std::uint32_t number, std::uint64_t value);

/// Serialized Feature messages. An empty string is the feature with no kind.
std::string ints(const std::vector<std::int64_t>& values);
std::string floats(const std::vector<float>& values);
std::string strings(const std::vector<std::string>& values);

using Features = std::vector<std::pair<std::string, std::string>>;
using FeatureLists = std::vector<std::pair<std::string, std::vector<std::string>>>;

std::string example(const Features& features);
std::string sequenceExample(const Features& context, const FeatureLists& lists);

/// The twelve bytes that announce a record of this length.
std::string recordHeader(std::uint64_t length);
/// The content of an uncompressed TFRecord file.
std::string framed(const std::vector<std::string>& payloads);

/// Level 0 stores the bytes as they are.
std::string gzipped(Bytes content, int level = 1);
std::string zlibbed(Bytes content);
std::string snappied(Bytes content, std::size_t blockSize = 262'144);
/// In Hadoop's framing, with two chunks in each block.
std::string hadoopSnappied(Bytes content, std::size_t chunkSize = 100'000);

}  // namespace rs::test
