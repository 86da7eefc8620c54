#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstdio>

// jerror.h needs the configuration that jpeglib.h includes.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include "core/media/codecs/codec.h"

namespace rs {
namespace {

/// libjpeg reports a failure by a long jump, so everything with a destructor lives here and not on the stack between.
class JpegDecoder {
 public:
  JpegDecoder() {
    info_.err = jpeg_std_error(&errors_);
    info_.client_data = this;
    errors_.error_exit = [](j_common_ptr info) {
      owner(info).complain(true);
      std::longjmp(owner(info).escape_, 1);
    };
    errors_.emit_message = [](j_common_ptr info, int level) {
      // libjpeg carries on past the end of the bytes with a warning; TensorFlow gives up there.
      if (level < 0) owner(info).complain(info->err->msg_code == JWRN_JPEG_EOF);
    };
    progress_.progress_monitor = [](j_common_ptr info) {
      // Each scan passes over the whole picture, so a small file of many could take minutes.
      constexpr int kMaxScans = 1000;
      if (owner(info).info_.input_scan_number <= kMaxScans) return;
      owner(info).attempt_.decoded.complaint = "it has more than 1,000 scans";
      std::longjmp(owner(info).escape_, 1);
    };
  }
  JpegDecoder(const JpegDecoder&) = delete;
  JpegDecoder& operator=(const JpegDecoder&) = delete;
  ~JpegDecoder() { jpeg_destroy_decompress(&info_); }

  Attempt run(Bytes bytes, std::size_t targetSize) {
    if (setjmp(escape_) == 0) read(bytes, targetSize);
    return std::move(attempt_);
  }

 private:
  static JpegDecoder& owner(j_common_ptr info) { return *static_cast<JpegDecoder*>(info->client_data); }

  void complain(bool fatal) {
    if (attempt_.rejected || (!fatal && !attempt_.decoded.complaint.empty())) return;
    std::array<char, JMSG_LENGTH_MAX> message{};
    errors_.format_message(reinterpret_cast<j_common_ptr>(&info_), message.data());
    attempt_.decoded.complaint = message.data();
    attempt_.rejected = fatal;
  }

  [[gnu::noinline]] void read(Bytes bytes, std::size_t targetSize) {
    jpeg_create_decompress(&info_);
    info_.progress = &progress_;
    jpeg_mem_src(&info_, unsignedData(bytes), bytes.size());
    jpeg_read_header(&info_, TRUE);
    const bool inks = info_.num_components == 4;
    const std::size_t channels = info_.num_components == 1 ? 1 : 3;
    if (channels == 3) info_.out_color_space = inks ? JCS_CMYK : JCS_RGB;
    info_.dct_method = JDCT_IFAST;  // TensorFlow's default, so that the values are its values.
    const std::size_t longer = std::max(info_.image_width, info_.image_height);
    while (targetSize != 0 && info_.scale_denom < 8 && longer / info_.scale_denom / 2 >= targetSize) {
      info_.scale_denom *= 2;
    }
    jpeg_start_decompress(&info_);

    Array& array = attempt_.decoded.array;
    const std::size_t rowSize = info_.output_width * channels;
    array.shape = {info_.output_height, info_.output_width, static_cast<std::int64_t>(channels)};
    array.data.resize(rowSize * info_.output_height);
    inkRow_.resize(inks ? std::size_t{info_.output_width} * 4 : 0);
    while (info_.output_scanline < info_.output_height) {
      auto* row = reinterpret_cast<JSAMPLE*>(array.data.data()) + rowSize * info_.output_scanline;
      JSAMPROW into = inks ? inkRow_.data() : row;
      jpeg_read_scanlines(&info_, &into, 1);
      if (inks) mixInks(row);
      attempt_.nothing = false;
    }
    jpeg_finish_decompress(&info_);
  }

  void mixInks(JSAMPLE* row) const {
    // Adobe's files hold each ink inverted.
    const int flip = info_.saw_Adobe_marker != 0 ? 0 : 255;
    for (std::size_t at = 0; at < inkRow_.size(); at += 4) {
      for (std::size_t ink = 0; ink < 3; ++ink) *row++ = (inkRow_[at + ink] ^ flip) * (inkRow_[at + 3] ^ flip) / 255;
    }
  }

  jpeg_decompress_struct info_{};
  jpeg_error_mgr errors_{};
  jpeg_progress_mgr progress_{};
  std::jmp_buf escape_{};
  std::vector<JSAMPLE> inkRow_;
  Attempt attempt_;
};

class JpegCodec final : public PictureCodec {
  [[nodiscard]] MediaFormat format() const override {
    return {.name = "jpeg",
            .title = "JPEG",
            .medium = Medium::Picture,
            .extension = "jpg",
            .aliases = {"jfif"},
            .magic = "\xFF\xD8\xFF",
            .tensorFlowOps = {"decode_image", "decode_jpeg", "decode_png", "decode_gif", "decode_and_crop_jpeg"},
            .convertsToRgba = false,
            .decodesInPart = true,
            .mayBeCmyk = true};
  }

  [[nodiscard]] bool sniff(Bytes bytes) const override {
    if (numberAt(bytes, 3, 1) < 0xC0) return false;
    // Bright raw pixels can start with the same three bytes, but then no second marker follows the first segment.
    const std::size_t next = 4 + numberAt(bytes, 4, 2, std::endian::big);
    const bool named = bytes.size() >= 10 && (bytes.substr(6, 4) == "JFIF" || bytes.substr(6, 4) == "Exif");
    if (named || numberAt(bytes, next, 1) == 0xFF || numberAt(bytes, 4, 1) == 0) return true;
    Header header;
    probe(bytes, header);
    return header.hasShape && header.storedChannels <= 4;
  }

  void probe(Bytes bytes, Header& header) const override {
    for (std::size_t at = 2; (at = bytes.find('\xFF', at)) != Bytes::npos && at + 4 <= bytes.size();) {
      const std::uint8_t marker = unsignedData(bytes)[at + 1];
      if (marker == 0xFF || marker <= 1 || (marker >= 0xD0 && marker <= 0xD8)) {
        ++at;
        continue;
      }
      const std::size_t length = std::max(2U, numberAt(bytes, at + 2, 2, std::endian::big));
      const Bytes segment = bytes.substr(at + 4, length - 2);
      if (marker == 0xDA || marker == 0xD9) return;
      if (marker == 0xE1 && segment.starts_with(Bytes("Exif\0\0", 6)))
        header.orientation = exifOrientation(segment.substr(6));
      const bool startsFrame = marker >> 4 == 0xC && marker != 0xC4 && marker != 0xC8 && marker != 0xCC;
      if (startsFrame && segment.size() >= 6) {
        header.storedChannels = segment[5];
        header.cmyk = header.storedChannels == 4;
        setPicture(header, 1, numberAt(segment, 1, 2, std::endian::big), numberAt(segment, 3, 2, std::endian::big),
                   header.storedChannels == 1 ? 1 : 3);
        return;
      }
      at += 2 + length;
    }
  }

  [[nodiscard]] Attempt decodePicture(Bytes bytes, const Header& /*header*/,
                                      const DecodeOptions& options) const override {
    return JpegDecoder().run(bytes, options.targetSize);
  }
};

}  // namespace

const Codec& codecJpeg() {
  static const JpegCodec codec;
  return codec;
}

}  // namespace rs
