#include <climits>
#include <memory>

#include <stb/stb_image.h>

#include "core/media/codecs/codecs.h"

namespace rs {

Attempt decodeBmp(Bytes bytes, const Header& header) {
  const auto channels = static_cast<int>(header.sizes[2]);
  int width = 0;
  int height = 0;
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
      stbi_load_from_memory(unsignedData(bytes), static_cast<int>(std::min<std::size_t>(bytes.size(), INT_MAX)), &width,
                            &height, nullptr, channels),
      stbi_image_free);
  if (!pixels) return {.decoded = {.complaint = "this kind of BMP is damaged or is not read"}, .rejected = true};

  Attempt attempt{.decoded = {.array = {.shape = {height, width, channels}}}, .nothing = false};
  Array& array = attempt.decoded.array;
  array.data.assign(reinterpret_cast<const char*>(pixels.get()), *elementCount(array.shape));
  // stb fills in missing rows without a word, while TensorFlow wants exactly the rows and nothing else.
  const std::size_t needed = (std::size_t{header.sampleBits} * width + 31) / 32 * 4 * height;
  if (header.sampleBits != 8 && header.sampleBits != 24 && header.sampleBits != 32) {
    attempt.decoded.complaint = fmt::format("TensorFlow reads 8, 24 or 32 bits a pixel, not {}", header.sampleBits);
  } else if (header.content.size() != needed) {
    attempt.decoded.complaint = fmt::format("its rows need {} bytes, and it has {}", needed, header.content.size());
  }
  attempt.rejected = !attempt.decoded.complaint.empty();
  return attempt;
}

}  // namespace rs
