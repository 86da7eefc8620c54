// WAV, FLAC, Ogg and MP3, through libsndfile.
#include <algorithm>
#include <cstring>

#include <sndfile.h>

#include "core/media/codecs/codec.h"

namespace rs {
namespace {

class SoundFile {
 public:
  explicit SoundFile(Bytes bytes) : bytes_(bytes) {
    SF_VIRTUAL_IO calls{[](void* self) -> sf_count_t { return std::ssize(of(self).bytes_); }, seek, read, nullptr,
                        [](void* self) { return of(self).at_; }};
    file_ = sf_open_virtual(&calls, SFM_READ, &info_, this);
  }
  SoundFile(const SoundFile&) = delete;
  SoundFile& operator=(const SoundFile&) = delete;
  ~SoundFile() {
    if (file_ != nullptr) sf_close(file_);
  }

  [[nodiscard]] SNDFILE* get() const { return file_; }
  [[nodiscard]] const SF_INFO& info() const { return info_; }

  /// The library reads a cut WAV as a shorter one.
  [[nodiscard]] bool lacksSamples(std::size_t bits) const {
    SF_CHUNK_INFO chunk{.id = "data", .id_size = 4};
    SF_CHUNK_ITERATOR* found = sf_get_chunk_iterator(file_, &chunk);
    return bits > 0 && found != nullptr && sf_get_chunk_size(found, &chunk) == SF_ERR_NO_ERROR &&
           std::cmp_greater(chunk.datalen / (bits / 8 * info_.channels), info_.frames);
  }

 private:
  static SoundFile& of(void* self) { return *static_cast<SoundFile*>(self); }

  static sf_count_t seek(sf_count_t offset, int whence, void* self) {
    SoundFile& file = of(self);
    const sf_count_t from = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? file.at_ : std::ssize(file.bytes_);
    return file.at_ = std::max<sf_count_t>(0, from + offset);
  }

  static sf_count_t read(void* into, sf_count_t count, void* self) {
    SoundFile& file = of(self);
    const std::size_t start = std::min<std::size_t>(file.at_, file.bytes_.size());
    const auto copied = static_cast<sf_count_t>(file.bytes_.copy(static_cast<char*>(into), count, start));
    file.at_ += copied;
    return copied;
  }

  Bytes bytes_;
  sf_count_t at_ = 0;
  SF_INFO info_{};
  SNDFILE* file_ = nullptr;
};

/// The bits are 0 for a lossy encoding.
std::pair<DType, std::uint8_t> samplesOf(int format) {
  switch (format & SF_FORMAT_SUBMASK) {
    case SF_FORMAT_PCM_U8: return {DType::UInt8, 8};
    case SF_FORMAT_PCM_S8: return {DType::Int8, 8};
    case SF_FORMAT_PCM_16: return {DType::Int16, 16};
    case SF_FORMAT_PCM_24: return {DType::Int32, 24};
    case SF_FORMAT_PCM_32: return {DType::Int32, 32};
    case SF_FORMAT_FLOAT: return {DType::Float32, 32};
    case SF_FORMAT_DOUBLE: return {DType::Float64, 64};
    default: return {DType::Float32, 0};
  }
}

class SoundCodec final : public Codec {
 public:
  using Sniff = bool (*)(Bytes);
  SoundCodec(const MediaFormat& format, Sniff test) : format_(format), sniff_(test) { format_.medium = Medium::Sound; }

 private:
  [[nodiscard]] MediaFormat format() const override { return format_; }
  [[nodiscard]] bool sniff(Bytes bytes) const override { return sniff_(bytes); }

  void probe(Bytes bytes, Header& header) const override {
    const SoundFile file(bytes);
    if (file.get() == nullptr || file.info().frames == SF_COUNT_MAX) return;
    std::tie(header.dtype, header.sampleBits) = samplesOf(file.info().format);
    header.sampleRate = file.info().samplerate;
    setShape(header, {file.info().frames, file.info().channels});
    if (header.kind == Kind::Wav && file.lacksSamples(header.sampleBits))
      header.fault = "it has fewer samples than its header states";
  }

  [[nodiscard]] Result<Decoded> decode(Bytes bytes, const Header& header,
                                       const DecodeOptions& /*options*/) const override {
    const SoundFile file(bytes);
    Decoded decoded{
        .array = emptyArray(header), .complaint = std::string(header.fault), .sampleRate = header.sampleRate};
    const std::size_t size = dtypeSize(header.dtype);
    std::string& data = decoded.array.data;
    sf_command(file.get(), SFC_SET_NORM_DOUBLE, nullptr, header.sampleBits == 0 ? SF_TRUE : SF_FALSE);
    std::vector<double> block(std::size_t{1024} * file.info().channels);
    const std::size_t whole = elementCount(decoded.array.shape).value_or(0) * size;
    while (data.size() < whole) {
      const sf_count_t count = sf_read_double(file.get(), block.data(), std::ssize(block));
      if (count <= 0) break;
      for (const double sample : std::span(block).first(count)) {
        if (header.dtype == DType::Float32) {
          appendRaw(data, static_cast<float>(sample));
        } else if (header.dtype == DType::Float64) {
          appendRaw(data, sample);
        } else {
          const auto stored = static_cast<std::int32_t>(sample) + (header.dtype == DType::UInt8 ? 128 : 0);
          data.append(reinterpret_cast<const char*>(&stored), size);
        }
      }
    }
    // The length of an MP3 is only an estimate.
    if (data.size() < whole && header.kind != Kind::Mp3)
      decoded.complaint = "it has fewer samples than its header states";
    data.resize(whole);
    return decoded;
  }

  MediaFormat format_;
  Sniff sniff_;
};

/// A tag, or two frames of layer III in a row: one header alone comes about by chance in raw bytes.
bool startsAsMp3(Bytes bytes) {
  if (bytes.starts_with("ID3")) return numberAt(bytes, 3, 2) >= 2 && numberAt(bytes, 3, 2) <= 4;
  constexpr std::array<std::array<int, 16>, 2> kKilobits{
      {{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160},
       {0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320}}};
  constexpr std::array kRates{44'100, 48'000, 32'000, 0};
  constexpr std::uint32_t kSteadyBits = 0xFFFE0C00;
  const std::uint32_t first = numberAt(bytes, 0, 4, std::endian::big);
  const std::uint32_t version = first >> 19 & 3;
  const int kilobits = kKilobits.at(version == 3 ? 1 : 0).at(first >> 12 & 15);
  const int rate = kRates.at(first >> 10 & 3) >> (version == 3 ? 0 : version == 2 ? 1 : 2);
  if ((first & 0xFFE60000) != 0xFFE20000 || version == 1 || kilobits == 0 || rate == 0) return false;
  const std::size_t length = (version == 3 ? 144'000 : 72'000) * kilobits / rate + (first >> 9 & 1);
  return (numberAt(bytes, length, 4, std::endian::big) & kSteadyBits) == (first & kSteadyBits);
}

}  // namespace

const Codec& codecWav() {
  static const SoundCodec codec({.name = "wav", .title = "WAV", .magic = "RIFF", .tensorFlowOps = {"decode_wav"}},
                                [](Bytes bytes) { return bytes.size() >= 12 && bytes.substr(8, 4) == "WAVE"; });
  return codec;
}

const Codec& codecFlac() {
  static const SoundCodec codec({.name = "flac", .title = "FLAC", .magic = "fLaC"},
                                [](Bytes bytes) { return numberAt(bytes, 4, 1) % 128 == 0; });
  return codec;
}

const Codec& codecOgg() {
  static const SoundCodec codec({.name = "ogg", .title = "Ogg", .aliases = {"opus", "vorbis"}, .magic = "OggS"},
                                [](Bytes bytes) { return numberAt(bytes, 4, 1) == 0; });
  return codec;
}

const Codec& codecMp3() {
  static const SoundCodec codec({.name = "mp3", .title = "MP3", .firstBytes = "I\xFF"}, startsAsMp3);
  return codec;
}

}  // namespace rs
