#include "core/media/view.h"

#include <algorithm>
#include <array>
#include <charconv>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include "core/base/text.h"
#include "core/media/limits.h"

namespace rs {
namespace {

constexpr std::array<std::string_view, 4> kModeNames{"", "text", "plain", "protobuf"};

std::vector<std::string> trimmedParts(std::string_view text, char separator) {
  std::vector<std::string> parts = absl::StrSplit(std::string(text), separator);
  for (std::string& part : parts) absl::StripAsciiWhitespace(&part);
  return parts;
}

Result<std::vector<View::Size>> parseSizes(std::string_view list) {
  std::vector<View::Size> sizes;
  for (const std::string& part : trimmedParts(list, ',')) {
    if (part.empty()) return fail("a size is missing");
    std::int64_t number = 0;
    const auto [end, error] = std::from_chars(part.data(), part.data() + part.size(), number);
    if (end != part.data() + part.size()) {
      sizes.emplace_back(part);
    } else if (error == std::errc{} && (number > 0 || number == kUnknownSize)) {
      sizes.emplace_back(number);
    } else {
      return fail("{} is not a size", quoteName(part));
    }
  }
  if (std::ranges::count(sizes, View::Size(kUnknownSize)) > 1) return fail("only one size may be -1");
  if (sizes.size() > kMaxRank) return fail("it has more than {} sizes", kMaxRank);
  return sizes;
}

Result<PictureLayout> parseLayout(std::string_view flags) {
  PictureLayout layout;
  const std::vector<std::string> parts = trimmedParts(flags, ':');
  if (!parts.front().empty()) return fail("{} follows the shape", quoteName(parts.front()));
  for (const std::string& flag : std::span(parts).subspan(1)) {
    if (flag == "bgr") {
      layout.bgr = true;
    } else if (flag == "be") {
      layout.bigEndian = true;
    } else if (flag == "chw" || flag == "frames") {
      layout.axes = flag == "chw" ? Axes::ChannelsFirst : Axes::GreyFrames;
    } else {
      return fail("{} is not chw, bgr, frames or be", quoteName(flag));
    }
  }
  return layout;
}

Result<View> parseView(std::string_view typed) {
  View view;
  const std::size_t nameEnd = std::min(typed.find_first_of("[:"), typed.size());
  const std::string name(absl::StripAsciiWhitespace({typed.data(), nameEnd}));
  std::string_view rest = typed.substr(nameEnd);
  const auto* mode = std::find(kModeNames.begin() + 1, kModeNames.end(), name);
  if (mode != kModeNames.end() && rest.empty()) return View{.mode = static_cast<View::Mode>(mode - kModeNames.begin())};
  const auto dtype = dtypeNamed(name);
  if (!dtype || dtype == DType::String) return fail("{} is not a numeric dtype", quoteName(name));
  view.dtype = *dtype;
  if (rest.starts_with('[')) {
    const std::size_t close = rest.rfind(']');
    if (close == std::string_view::npos) return fail("its bracket is not closed");
    auto sizes = parseSizes(rest.substr(1, close - 1));
    if (!sizes) return fail(sizes);
    view.sizes = std::move(*sizes);
    rest.remove_prefix(close + 1);
  }
  const auto layout = parseLayout(rest);
  if (!layout) return fail(layout);
  view.layout = *layout;
  return view;
}

}  // namespace

Result<View> View::parse(std::string_view typed) {
  auto view = parseView(typed);
  if (view) return view;
  return fail("cannot read the view {}: {}; write it like float32[28,28] or uint8[height,width,3]:bgr",
              quoteName(typed), view.error().message);
}

std::string View::text() const {
  if (mode != Mode::Numbers) return std::string(kModeNames[static_cast<std::size_t>(mode)]);
  std::string out(dtypeName(dtype));
  for (const Size& size : sizes) {
    out += &size == sizes.data() ? '[' : ',';
    out += std::visit([](const auto& each) { return fmt::format("{}", each); }, size);
  }
  if (!sizes.empty()) out += ']';
  if (layout.axes != Axes::ChannelsLast) out += layout.axes == Axes::ChannelsFirst ? ":chw" : ":frames";
  if (layout.bigEndian) out += ":be";
  return layout.bgr ? out + ":bgr" : out;
}

}  // namespace rs
