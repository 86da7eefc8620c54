#include <algorithm>
#include <array>

#include <absl/cleanup/cleanup.h>
#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <zlib.h>

#include "core/base/text.h"
#include "core/media/codecs/codec.h"
#include "core/media/codecs/verify.h"
#include "core/media/limits.h"
#include "core/spec/judge/after_parse.h"

namespace rs {
namespace {

using ImageOp = ValueOp::Decoder;

/// DecodeBase64 knows only the web-safe alphabet, and no line ends.
ValueVerdict judgeBase64(Bytes text, std::string& inner) {
  if (text.size() % 4 == 0 && text.ends_with('=')) text.remove_suffix(text.ends_with("==") ? 2 : 1);
  const auto* stray = std::ranges::find_if(
      text, [](char letter) { return !absl::ascii_isalnum(letter) && letter != '-' && letter != '_'; });
  if (stray != text.end()) return undecodable("it has {}, which web-safe base64 lacks", quoteName({stray, 1}));
  if (!absl::WebSafeBase64Unescape({text.data(), text.size()}, &inner))
    return undecodable("no base64 is {} long", counted(text.size(), "character"));
  return {};
}

/// DecodeCompressed gives what it has when a stream is cut off, and reads gzip members one after another.
ValueVerdict judgeInflating(Bytes stored, bool gzip, std::string& inner) {
  if (stored.size() > UINT32_MAX) return {Fault::PastLimit, "it is larger than 4 GB"};
  z_stream stream{.next_in = const_cast<Bytef*>(unsignedData(stored)), .avail_in = static_cast<uInt>(stored.size())};
  if (inflateInit2(&stream, gzip ? MAX_WBITS + 16 : MAX_WBITS) != Z_OK) return {Fault::PastLimit, "memory ran out"};
  const auto release = absl::MakeCleanup([&] { inflateEnd(&stream); });
  std::array<char, 1 << 14> chunk;  // NOLINT(cppcoreguidelines-pro-type-member-init): inflate fills it.
  while (inner.size() <= kMaxElements) {
    stream.next_out = reinterpret_cast<Bytef*>(chunk.data());
    stream.avail_out = chunk.size();
    const int status = inflate(&stream, Z_NO_FLUSH);
    inner.append(chunk.data(), chunk.size() - stream.avail_out);
    if (status == Z_BUF_ERROR || (status == Z_STREAM_END && !gzip)) return {};
    if (status == Z_STREAM_END) {
      inflateReset(&stream);
    } else if (status != Z_OK) {
      return undecodable("it is not sound {} data: {}", gzip ? "gzip" : "zlib",
                         stream.msg != nullptr ? stream.msg : zError(status));
    }
  }
  return {Fault::PastLimit, fmt::format("it inflates past the limit of {} bytes", grouped(kMaxElements))};
}

ValueVerdict judgeRaw(const ValueOp& op, Bytes value, Shape& shape) {
  const std::size_t unit = std::max<std::size_t>(1, dtypeSize(op.dtype));
  const bool padded = op.kind == ValueOp::Kind::PaddedRaw;
  const std::size_t size = padded ? op.sizes[0] : value.size() - std::min(value.size(), op.headerSize);
  if (size % unit != 0) {
    return undecodable("{}, not a multiple of {}, the size of {}",
                       padded ? fmt::format("fixed_length is {}", size) : whatBytesAre(value), unit,
                       dtypeName(op.dtype));
  }
  shape.push_back(static_cast<std::int64_t>(size / unit));
  return {};
}

ValueVerdict judgeTensor(const ValueOp& op, Bytes value, Shape& shape) {
  const Header header = probe(value);
  if (header.kind != Kind::Tensor) return undecodable("{}, and no serialized tensor", whatBytesAre(value));
  if (header.rank == kMaxRank && !header.hasShape) return {Fault::PastLimit, std::string(header.fault)};
  if (!header.fault.empty()) return undecodable("it is a damaged tensor: {}", header.fault);
  if (header.dtype != op.dtype)
    return undecodable("it is a {} tensor, not {}", dtypeName(header.dtype), dtypeName(op.dtype));
  shape.assign(header.shape().begin(), header.shape().end());
  return {};
}

/// "JPEG, PNG, GIF or BMP".
std::string tensorFlowPictureTitles() {
  std::vector<std::string_view> titles;
  for (const Kind kind : codecKinds()) {
    if (isTensorFlowPicture(kind)) titles.push_back(kindTitle(kind));
  }
  return fmt::format("{} or {}", fmt::join(titles.begin(), titles.end() - 1, ", "), titles.back());
}

/// What the op refuses in any intact picture with this header.
ValueVerdict judgeImageFormat(const ValueOp& op, const Header& header) {
  constexpr std::array kNames{"decode_image", "decode_jpeg", "decode_and_crop_jpeg",
                              "decode_png",   "decode_gif",  "decode_bmp"};
  const std::string_view decoder = kNames.at(static_cast<std::size_t>(op.decoder));
  const MediaFormat& format = mediaFormat(header.kind);
  if (std::ranges::count(format.tensorFlowOps, decoder) == 0)
    return undecodable("it is a {}, which {} does not read", format.title, decoder);
  if ((op.channels == 4 && !format.convertsToRgba) || (op.channels == 1 && (!format.convertsToGrey || header.cmyk))) {
    return undecodable("it is a {}{}, which cannot be decoded to {}", header.cmyk ? "CMYK " : "",
                       kindTitle(header.kind), op.channels == 1 ? "one channel" : "four channels");
  }
  return {};
}

ValueVerdict judgeImage(const ValueOp& op, Bytes value, Shape& shape) {
  if (op.channels < 0 || op.channels == 2 || op.channels > 4)
    return undecodable("the decoder asks for {} channels, and only 0, 1, 3 or 4 can be had", op.channels);
  if (op.ratio != 1 && op.ratio != 2 && op.ratio != 4 && op.ratio != 8)
    return undecodable("the decoder asks for the ratio {}, and only 1, 2, 4 or 8 can be had", op.ratio);
  const Header header = probe(value);
  if (!isTensorFlowPicture(header.kind))
    return undecodable("{}, and no {}", whatBytesAre(value), tensorFlowPictureTitles());
  const MediaFormat& format = mediaFormat(header.kind);
  if (ValueVerdict refused = judgeImageFormat(op, header); refused.fault != Fault::None) return refused;
  const PictureVerdict verdict = verify(value);
  if (verdict.outcome == PictureVerdict::Outcome::TooLarge) return {Fault::PastLimit, printable(verdict.complaint)};
  const bool broken = verdict.outcome == PictureVerdict::Outcome::Broken;
  if (broken && format.decodesInPart && header.hasShape && (op.recoversTruncated || !op.sizes.empty()))
    return {Fault::NotJudged,
            fmt::format("it is a damaged {}, of which the decoder may need only the sound part", format.title)};
  if (broken) return undecodable("it does not decode: {}", printable(verdict.complaint));
  if (header.rank == 4 && verdict.outcome == PictureVerdict::Outcome::Blemished)
    return {Fault::NotJudged,
            fmt::format("it is a damaged {}, of which TensorFlow may keep only some frames", format.title)};
  if (header.rank == 4 && (op.decoder == ImageOp::Jpeg || op.decoder == ImageOp::Png))
    return undecodable("it is a {} of {} frames, and its decoder reads only one", format.title, header.sizes[0]);

  shape.assign(header.shape().end() - 3, header.shape().end());
  shape[2] = op.channels != 0 ? op.channels : codecOf(header.kind).tensorFlowChannels(header);
  if (format.decodesInPart) {
    for (std::int64_t& side : std::span(shape).first(2)) side = (side + op.ratio - 1) / op.ratio;
  }
  for (std::size_t axis = 0; axis < 2 && !op.sizes.empty(); ++axis) {
    const std::int64_t start = op.sizes[axis];
    const std::int64_t length = op.sizes[axis + 2];
    if (start < 0 || length <= 0 || start + length > shape[axis])
      return undecodable("the crop window [{}] does not lie within its {} of {}", fmt::join(op.sizes, ", "),
                         axis == 0 ? "height" : "width", shape[axis]);
    shape[axis] = length;
  }
  if (op.decoder == ImageOp::Gif || (op.decoder == ImageOp::Any && op.expandsAnimations && format.hasFrameAxis))
    shape.insert(shape.begin(), header.rank == 4 ? header.sizes[0] : 1);
  return {};
}

/// The chunk at `at`, which moves past it. DecodeWav skips no padding byte after a chunk of odd size.
struct WavChunk {
  Bytes name;
  std::size_t start = 0;
  std::size_t size = 0;
};
std::optional<WavChunk> takeWavChunk(Bytes wav, std::size_t& at) {
  if (at + 8 > wav.size()) return std::nullopt;
  const WavChunk chunk{wav.substr(at, 4), at + 8, load<std::uint32_t>(&wav[at + 4])};
  at = chunk.start + chunk.size;
  return chunk;
}

/// DecodeWav is stricter than a player: it reads one layout of 16-bit PCM.
ValueVerdict judgeWav(const ValueOp& op, Bytes wav, Shape& shape) {
  if (sniff(wav) != Kind::Wav) return undecodable("{}, and no WAV", whatBytesAre(wav));
  constexpr std::array<Bytes, 8> kSkipped{"JUNK", "bext", "iXML", "qlty", "mext", "levl", "link", "axml"};
  std::size_t at = 12;
  auto format = takeWavChunk(wav, at);
  while (format && std::ranges::count(kSkipped, format->name) != 0) format = takeWavChunk(wav, at);
  if (!format || at > wav.size()) return undecodable("its WAV header is cut off");
  if (format->name != "fmt ") return undecodable("it has a {} chunk before its format", quoteName(format->name));
  if (format->size != 16 && format->size != 18)
    return undecodable("its format chunk has {}, and decode_wav takes 16 or 18", counted(format->size, "byte"));
  const auto field = [&](std::size_t offset) { return load<std::uint16_t>(&wav[format->start + offset]); };
  const std::size_t channels = field(2);
  if (field(0) != 1 || field(14) != 16) {
    return undecodable("it is a {}-bit WAV{}, and decode_wav reads only 16-bit PCM", field(14),
                       field(0) != 1 ? " that is not PCM" : "");
  }
  if (channels == 0 || field(12) != channels * 2 ||
      load<std::uint32_t>(&wav[format->start + 8]) != channels * 2 * load<std::uint32_t>(&wav[format->start + 4]))
    return undecodable("the channels, rates and sizes in its WAV header disagree");
  std::optional<std::size_t> samples;
  while (at < wav.size()) {
    const auto chunk = takeWavChunk(wav, at);
    if (!chunk || chunk->size > INT32_MAX) return undecodable("a chunk of the WAV is cut off, or states no true size");
    if (chunk->name != "data") continue;
    if (samples) return undecodable("the WAV has two data chunks");
    samples = chunk->size / (channels * 2);
    at = chunk->start + *samples * channels * 2;
    if (at > wav.size()) return undecodable("the WAV has fewer samples than its header states");
  }
  if (!samples) return undecodable("the WAV has no data chunk");
  shape = {static_cast<std::int64_t>(*samples), static_cast<std::int64_t>(channels)};
  for (std::size_t axis = 0; axis < op.sizes.size(); ++axis) {
    if (op.sizes[axis] >= 0) shape[axis] = op.sizes[axis];
  }
  return {};
}

}  // namespace

std::string whatBytesAre(Bytes value) {
  if (value.empty()) return "it is an empty string";
  const Kind kind = sniff(value);
  if (kind == Kind::Unknown) return "it has " + counted(value.size(), "byte");
  return fmt::format("it is {} of {}", counted(value.size(), "byte"),
                     kind == Kind::Tensor ? "a serialized tensor" : kindTitle(kind));
}

ValueVerdict judgeUnwrapping(const ValueOp& op, Bytes value, std::string& inner) {
  inner.clear();
  if (op.kind == ValueOp::Kind::Base64) return judgeBase64(value, inner);
  return judgeInflating(value, op.kind == ValueOp::Kind::Gzip, inner);
}

ValueVerdict judgeDecoder(const ValueOp& op, Bytes value, Shape& shape) {
  using enum ValueOp::Kind;
  if (op.kind == Raw || op.kind == PaddedRaw) return judgeRaw(op, value, shape);
  if (!shape.empty()) return undecodable("its decoder takes one string, and gets {} of them", shapeText(shape));
  if (op.kind == Tensor) return judgeTensor(op, value, shape);
  return op.kind == Image ? judgeImage(op, value, shape) : judgeWav(op, value, shape);
}

}  // namespace rs
