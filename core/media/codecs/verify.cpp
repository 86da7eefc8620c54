#include "core/media/codecs/verify.h"

#include "core/media/codecs/codec.h"

namespace rs {
namespace {

bool isOneColour(const Array& picture) {
  const Bytes data = picture.data;
  const std::size_t pixel = picture.shape.back() * dtypeSize(picture.dtype);
  return data.substr(pixel) == data.substr(0, data.size() - pixel);
}

}  // namespace

PictureVerdict verify(Bytes encoded) {
  using enum PictureVerdict::Outcome;
  const Header header = probe(encoded);
  if (!isEncodedPicture(header.kind)) return {Broken, "it is in no known picture format"};
  if (!header.hasShape) return {Broken, std::string(header.fault)};
  if (const Status within = checkLimits(header.kind, header.dtype, header.shape(), encoded.size()); !within) {
    const bool pastLimit = !checkLimits(header.kind, header.dtype, header.shape(), SIZE_MAX);
    return {pastLimit ? TooLarge : Broken, within.error().message};
  }
  const auto& codec = dynamic_cast<const PictureCodec&>(codecOf(header.kind));
  const bool scaled = mediaFormat(header.kind).decodesInPart;
  Attempt attempt = codec.decodePicture(encoded, header, {.targetSize = scaled ? 1U : 0U});
  if (attempt.rejected) return {Broken, std::move(attempt.decoded.complaint)};
  if (!attempt.decoded.complaint.empty()) return {Blemished, std::move(attempt.decoded.complaint)};
  // Scaled down, a fine pattern looks flat too.
  return {.flat = isOneColour(attempt.decoded.array) &&
                  (!scaled || isOneColour(codec.decodePicture(encoded, header, {}).decoded.array))};
}

}  // namespace rs
