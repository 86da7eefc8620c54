// What the reader's tests share: seeded records, every way to pack them, and a dataset read back whole.
#pragma once

#include <fstream>
#include <random>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "core/checks/files/container_rules.h"
#include "core/dataset/open.h"
#include "core/dataset/record_reader.h"
#include "tests/support/builders.h"
#include "tests/support/scratch.h"

namespace rs::test {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

using Payloads = std::vector<std::string>;

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t any() { return engine_(); }
  std::size_t below(std::size_t limit) { return engine_() % limit; }
  /// Each byte keeps the bits of `mask`. With fewer bits it compresses, yet seldom repeats.
  std::string bytes(std::size_t size, std::uint8_t mask = 0xFF) {
    std::string out(size + 8, '\0');
    for (char *at = out.data(), *end = at + size; at < end; at += 8) {
      const std::uint64_t word = engine_() & mask * 0x0101010101010101U;
      std::memcpy(at, &word, 8);
    }
    out.resize(size);
    return out;
  }
  /// No two are equal.
  Payloads payloads(std::size_t count, std::size_t longest, std::uint8_t mask = 0xFF) {
    Payloads made;
    while (made.size() < count) made.push_back(std::to_string(made.size()) + ":" + bytes(below(longest), mask));
    return made;
  }

 private:
  std::mt19937_64 engine_;
};

inline std::string packed(Bytes content, Compression compression) {
  if (compression == Compression::Gzip) return gzipped(content);
  if (compression == Compression::Zlib) return zlibbed(content);
  if (compression == Compression::HadoopSnappy) return hadoopSnappied(content);
  return compression == Compression::Snappy ? snappied(content) : std::string(content);
}

/// The findings of the files, but for a compression that TensorFlow lacks.
inline Findings faultsOf(const Dataset& dataset) {
  Findings findings = containerFindings(dataset);
  std::erase_if(findings, [](const Finding& each) { return each.rule == Rule::ForeignCompression; });
  return findings;
}

inline constexpr std::array kCompressions{Compression::None, Compression::Gzip, Compression::Zlib, Compression::Snappy,
                                          Compression::HadoopSnappy};

/// Records of 116 bytes with their frames.
inline std::string evenRecords(int count) {
  return framed(Payloads(count, std::string(100, '\xEE')));
}

inline std::string flipped(std::string bytes, std::size_t at) {
  bytes[at] ^= 0x55;
  return bytes;
}

inline void appendTo(const Path& path, Bytes bytes) {
  std::ofstream(path, std::ios::app | std::ios::binary) << bytes;
}

inline DatasetPtr opened(const std::string& name, const OpenOptions& options = {}) {
  const auto dataset = openDataset(std::vector{name}, options);
  if (!dataset) throw std::runtime_error(dataset.error().message);
  return *dataset;
}

inline Payloads soundPayloads(const Dataset& dataset) {
  Payloads payloads;
  const Status read = RecordReader(dataset).forEach(dataset.allRecords(), [&](const Record& record) {
    if (record.damage == nullptr) payloads.emplace_back(record.payload);
    return true;
  });
  if (!read) throw std::runtime_error(read.error().message);
  return payloads;
}

template <class T>
std::string errorOf(const Result<T>& result) {
  return result ? "(no error)" : result.error().message;
}

class ReaderTest : public testing::Test {
 protected:
  DatasetPtr open(Bytes content) { return opened(scratch.write("data", content)); }

  Scratch scratch;
};

}  // namespace rs::test
