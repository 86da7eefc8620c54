// A feature's profile in words, the same in the window, on the terminal and in a report. Stateless; all printable.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/profile/profile.h"

namespace rs {

/// "5.0%". Never "0%" or "100%" unless it is exactly that.
std::string percentText(std::uint64_t part, std::uint64_t whole);
std::string percentText(double share);
/// Two decimals. Never "0.00" or "1.00" unless it is exactly that.
std::string scoreText(double score);
/// "≈ 1,200,000" for an estimate, which is rounded to two digits.
std::string countText(std::uint64_t count, bool exact);
/// "[5120]", "[0…4]". With a separator, [5,120] would read as a shape.
std::string lengthsText(std::uint64_t least, std::uint64_t most);

/// "int64", "float[50]", "bytes[0…4]", "int64 or float", "1…20 steps of float[3]".
std::string typeText(const FeatureProfile& feature);
/// The gist of the values: "0 … 9", "5 distinct: US, DE, …", "a uint8 28×28 tensor".
std::string contentText(const FeatureProfile& feature);
/// "`raw_image` is a uint8 28×28 tensor in 59,997 records, empty in 2, and a uint8 28×27 tensor in 1."
std::string featureSentence(const Profile& profile, const FeatureProfile& feature);
/// Every figure, by name.
std::vector<std::pair<std::string, std::string>> featureFigures(const Profile& profile, const FeatureProfile& feature);

/// "a, b, and c".
std::string listText(const std::vector<std::string>& parts);

/// Whether most values are arrays, pictures or other bytes that are no text.
bool holdsBinaryForms(const FeatureProfile& feature);

}  // namespace rs
