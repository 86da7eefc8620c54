#include "core/media/infer/key_words.h"

#include <algorithm>

#include <absl/strings/ascii.h>

namespace rs {

Words wordsOf(std::string_view key) {
  Words words;
  char previous = '/';
  for (const char letter : key) {
    if (!absl::ascii_ispunct(letter) && letter != ' ') {
      const bool starts = absl::ascii_ispunct(previous) || previous == ' ' ||
                          (absl::ascii_isupper(letter) && absl::ascii_islower(previous)) ||
                          absl::ascii_isdigit(letter) != absl::ascii_isdigit(previous);
      if (starts) words.emplace_back();
      words.back() += absl::ascii_tolower(letter);
    }
    previous = letter;
  }
  for (std::string& word : words) {
    if (word == "img" || word == "im" || word == "imgs" || word == "images") word = "image";
  }
  return words;
}

bool hasAnyWord(const Words& words, std::initializer_list<std::string_view> wanted) {
  return std::ranges::find_first_of(words, wanted) != words.end();
}

bool namesPicture(const Words& words) {
  return hasAnyWord(words, {"image", "picture", "photo", "pixels", "frame", "frames", "thumbnail"}) &&
         !hasAnyWord(words, {"embedding", "embeddings", "emb", "feature", "features", "id", "ids", "hash", "key",
                             "bbox", "object", "label", "labels", "logits", "tokens", "histogram"});
}

bool namesMask(const Words& words) {
  return hasAnyWord(words, {"mask", "masks", "segmentation", "seg", "segmap", "label", "labels", "annotation",
                            "annotations", "semantic", "panoptic", "instance", "instances", "gt", "trimap"});
}

bool namesTokens(const Words& words) {
  if (hasAnyWord(words, {"segment", "segmentation", "type", "position", "positions", "label", "labels", "mask",
                         "length", "len", "count", "num", "weights", "offsets", "map"}))
    return false;
  return hasAnyWord(words, {"tokens", "inputs", "targets", "wordpieces"}) ||
         (hasAnyWord(words, {"ids"}) &&
          (words.size() == 1 ||
           hasAnyWord(words, {"input", "token", "word", "piece", "lm", "text", "source", "target", "output", "query",
                              "question", "answer", "context", "sentence", "prompt", "caption"})));
}

}  // namespace rs
