// The ways in which a whole file may be compressed. Stateless.
#pragma once

#include "core/records/compression/decoder.h"

namespace rs {

enum class Compression : std::uint8_t {
  None,
#define COMPRESSION(Name) Name,
#include "core/records/compression/formats.inc"
#undef COMPRESSION
};

/// What came of decoding a file's first bytes.
struct DecodingTrial {
  bool startsWithRecord = false;
  bool undecodable = false;
};

class CompressionFormat {
 public:
  CompressionFormat() = default;
  CompressionFormat(const CompressionFormat&) = delete;
  CompressionFormat& operator=(const CompressionFormat&) = delete;
  virtual ~CompressionFormat() = default;

  /// In lower case. In capitals, it is TensorFlow's `compression_type`, unless there is a `foreignTitle`.
  [[nodiscard]] virtual std::string_view name() const = 0;
  /// Set if TensorFlow cannot read it: what to call it in a sentence.
  [[nodiscard]] virtual std::string_view foreignTitle() const { return {}; }
  [[nodiscard]] virtual std::unique_ptr<Decoder> makeDecoder(FileSource& input) const = 0;

  /// `Certain` needs a magic number that no other kind of file has.
  enum class Match : std::uint8_t { No, Possible, Certain };
  [[nodiscard]] virtual Match match(Bytes head) const = 0;
  /// Decides a `Possible` match.
  [[nodiscard]] virtual bool confirms(const DecodingTrial& trial, FileSource& /*input*/) const {
    return trial.startsWithRecord || !trial.undecodable;
  }
  /// For a file with no record header anywhere: whether it has lost its start, and `isRecordStart` holds for what a
  /// later part decodes to.
  [[nodiscard]] virtual bool matchesLater(FileSource& /*input*/, bool (* /*isRecordStart*/)(Bytes)) const {
    return false;
  }

  /// Whether decoding is worth a thread of its own. Its blocks must then all need the same space.
  [[nodiscard]] virtual bool isSlow() const { return false; }
};

#define COMPRESSION(Name) const CompressionFormat& format##Name();
#include "core/records/compression/formats.inc"
#undef COMPRESSION

/// All but `None`.
std::span<const Compression> compressions();
const CompressionFormat& formatOf(Compression compression);

/// "none", or its format's name.
std::string_view compressionName(Compression compression);
/// TensorFlow's `compression_type`; empty for `None`, and for a format that it cannot read.

std::string compressionType(Compression compression);

bool tensorFlowReads(Compression compression);

}  // namespace rs
