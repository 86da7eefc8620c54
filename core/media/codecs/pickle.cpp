#include "core/media/codecs/codec.h"

namespace rs {
namespace {

/// It is only named: loading a pickle runs code.
class PickleCodec final : public Codec {
  [[nodiscard]] MediaFormat format() const override {
    return {.name = "pickle", .title = "Python pickle", .extension = "pkl", .magic = "\x80"};
  }

  /// The protocol's number, and at the end the STOP opcode. From protocol 4 on, a frame's size comes first.
  [[nodiscard]] bool sniff(Bytes bytes) const override {
    constexpr Bytes kFirstOpcodes = "c(]})BCTUX\x8c\x8d\x8e";
    const std::uint32_t protocol = numberAt(bytes, 1, 1);
    if (bytes.size() < 12 || protocol < 2 || protocol > 5 || bytes.back() != '.') return false;
    return bytes[2] == '\x95' ? protocol >= 4 && numberAt(bytes, 3, 4) <= bytes.size() && numberAt(bytes, 7, 4) == 0
                              : kFirstOpcodes.find(bytes[2]) != Bytes::npos;
  }

  void probe(Bytes /*bytes*/, Header& header) const override {
    header.fault = "it is not opened, since loading one runs code";
    header.unsupported = true;
  }

  [[nodiscard]] Result<Decoded> decode(Bytes /*bytes*/, const Header& header,
                                       const DecodeOptions& /*options*/) const override {
    return fail("{}", header.fault);
  }
};

}  // namespace

const Codec& codecPickle() {
  static const PickleCodec codec;
  return codec;
}

}  // namespace rs
