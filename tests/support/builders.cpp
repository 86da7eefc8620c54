#include "tests/support/builders.h"

#include <isa-l/crc.h>
#include <snappy.h>
#define ZLIB_CONST
#include <zlib.h>

namespace rs::test {
namespace {

std::string checksum(std::string bytes) {
  const std::uint32_t crc =
      ~crc32_iscsi(reinterpret_cast<unsigned char*>(bytes.data()), static_cast<int>(bytes.size()), ~0U);
  std::string out;
  appendRaw(out, std::rotr(crc, 15) + 0xA282EAD8U);
  return out;
}

std::string deflated(Bytes content, int windowBits, int level) {
  z_stream stream{};
  deflateInit2(&stream, level, Z_DEFLATED, windowBits, 8, Z_DEFAULT_STRATEGY);
  std::string out(deflateBound(&stream, content.size()), '\0');
  stream.next_in = unsignedData(content);
  stream.avail_in = content.size();
  stream.next_out = reinterpret_cast<Bytef*>(out.data());
  stream.avail_out = out.size();
  deflate(&stream, Z_FINISH);
  out.resize(stream.total_out);
  deflateEnd(&stream);
  return out;
}

std::string mapEntry(Bytes key, Bytes value) {
  return sizedField(1, sizedField(1, key) + sizedField(2, value));
}

}  // namespace

std::string varint(std::uint64_t number) {
  std::string out;
  for (; number > 0x7F; number >>= 7) out += static_cast<char>(number | 0x80);
  return out + static_cast<char>(number);
}

std::string sizedField(std::uint32_t number, Bytes content) {
  return (varint(number << 3 | 2) + varint(content.size())).append(content);
}

std::string varintField(std::uint32_t number, std::uint64_t value) {
  return varint(number << 3) + varint(value);
}

std::string ints(const std::vector<std::int64_t>& values) {
  std::string packed;
  for (const std::int64_t value : values) packed += varint(value);
  return sizedField(3, values.empty() ? "" : sizedField(1, packed));
}

std::string floats(const std::vector<float>& values) {
  std::string packed;
  for (const float value : values) appendRaw(packed, value);
  return sizedField(2, values.empty() ? "" : sizedField(1, packed));
}

std::string strings(const std::vector<std::string>& values) {
  std::string list;
  for (const std::string& value : values) list += sizedField(1, value);
  return sizedField(1, list);
}

std::string example(const Features& features) {
  std::string entries;
  for (const auto& [key, feature] : features) entries += mapEntry(key, feature);
  return sizedField(1, entries);
}

std::string sequenceExample(const Features& context, const FeatureLists& lists) {
  std::string entries;
  for (const auto& [key, steps] : lists) {
    std::string list;
    for (const std::string& step : steps) list += sizedField(1, step);
    entries += mapEntry(key, list);
  }
  return example(context) + sizedField(2, entries);
}

std::string recordHeader(std::uint64_t length) {
  std::string header;
  appendRaw(header, length);
  return header + checksum(header);
}

std::string framed(const std::vector<std::string>& payloads) {
  std::string file;
  for (const std::string& payload : payloads) file += recordHeader(payload.size()) + payload + checksum(payload);
  return file;
}

std::string gzipped(Bytes content, int level) {
  return deflated(content, 31, level);
}

std::string zlibbed(Bytes content) {
  return deflated(content, 15, 1);
}

std::string snappied(Bytes content, std::size_t blockSize) {
  std::string file;
  for (std::size_t at = 0; at < content.size(); at += blockSize) {
    const Bytes piece = content.substr(at, blockSize);
    std::string block;
    snappy::Compress(piece.data(), piece.size(), &block);
    appendRaw(file, __builtin_bswap32(block.size()));
    file += block;
  }
  return file;
}

std::string hadoopSnappied(Bytes content, std::size_t chunkSize) {
  std::string file;
  for (std::size_t at = 0; at < content.size(); at += 2 * chunkSize) {
    const Bytes block = content.substr(at, 2 * chunkSize);
    appendRaw(file, __builtin_bswap32(block.size()));
    file += snappied(block, chunkSize);
  }
  return file;
}

}  // namespace rs::test
