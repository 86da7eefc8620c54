// What the words in a feature's key suggest. Stateless.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace rs {

using Words = std::vector<std::string>;

/// In lower case, split at punctuation, capitals and digits, with "img" spelled out: "imgRaw_0" is image, raw, 0.
Words wordsOf(std::string_view key);
bool hasAnyWord(const Words& words, std::initializer_list<std::string_view> wanted);

bool namesPicture(const Words& words);
/// A map of classes or of instances.
bool namesMask(const Words& words);

/// The ids of a text: `input_ids`, `tokens`, `targets`; not `segment_ids` or `token_type_ids`.
bool namesTokens(const Words& words);

}  // namespace rs
