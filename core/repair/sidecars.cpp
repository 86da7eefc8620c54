#include <absl/strings/ascii.h>
#include <nlohmann/json.hpp>

#include "core/base/text.h"
#include "core/dataset/places.h"
#include "core/repair/copy.h"

namespace rs {
namespace {

constexpr std::uint64_t kMaxSidecarSize = 256 << 20;

/// In a folder that was not named as a whole, other files may have nothing to do with the data.
bool describesData(const Path& name, bool ofNamedFolder, std::span<const CopiedSplit> splits) {
  const std::string file = absl::AsciiStrToLower(name.filename().native());
  const std::string ending = Path(file).extension();
  if (file.starts_with('.')) return false;
  if (!isOneOf(ending, {".json", ".pbtxt", ".txt", ".md", ".spec", ".model", ".proto", ".names", ".csv", ".yaml",
                        ".yml", ".npy", ".vocab"}) &&
      file != "_success" && file != "license")
    return false;
  const auto isOfSplit = [&](const CopiedSplit& split) {
    return name.native().starts_with(split.files[0].name.native());
  };
  return ofNamedFolder || ending == ".pbtxt" ||
         mentions(file, {"features.json", "dataset_info.json", "metadata.json", "label", "class", "vocab"}) ||
         std::ranges::any_of(splits, isOfSplit);
}

/// A split that was not copied is taken out.
Result<std::string> withNewCounts(const std::string& text, const Path& folder, std::span<const CopiedSplit> splits) {
  using Info = nlohmann::ordered_json;
  try {
    Info info = Info::parse(text);
    Info kept = Info::array();
    for (Info& split : info.at("splits")) {
      const std::string mark = '-' + split.at("name").get<std::string>() + '.';
      Info lengths = Info::array();
      std::uint64_t bytes = 0;
      std::uint64_t records = 0;
      for (const CopiedSplit& copied : splits) {
        for (const CopiedFile& file : copied.files) {
          if (file.name.parent_path() != folder ||
              ('-' + file.name.filename().native()).find(mark) == std::string::npos)
            continue;
          lengths.push_back(std::to_string(file.records));
          bytes += file.payloadBytes;
          records += file.records;
        }
      }
      if (lengths.empty()) continue;
      if (split.contains("numShards")) split["numShards"] = std::to_string(lengths.size());
      if (split.contains("statistics")) split["statistics"] = {{"numExamples", std::to_string(records)}};
      split["numBytes"] = std::to_string(bytes);
      split["shardLengths"] = lengths;
      kept.push_back(split);
    }
    if (kept.empty()) return fail("it names none of these files");
    info["splits"] = kept;
    return info.dump(2);
  } catch (const Info::exception& error) {
    return fail("{}", error.what());
  }
}

}  // namespace

Result<std::vector<std::string>> carrySidecars(const Dataset& dataset, std::span<const CopiedSplit> splits,
                                               const OutputFolder& folder, const Path& except,
                                               const std::stop_token& stop) {
  const std::string root = commonFolderOf(dataset);
  std::map<Path, const ListedFile*> folders;
  for (const CopiedSplit& split : splits) {
    const ListedFile& file = dataset.shard(split.shards[0]).file;
    for (Path inner = split.files[0].name; !inner.empty() && file.hasNeighbours();)
      folders[inner = inner.parent_path()] = &file;
  }
  const bool ofNamedFolder = std::ranges::any_of(
      dataset.fileList().names, [&](const std::string& name) { return root.starts_with(wholeName(name) + '/'); });
  std::vector<std::string> left;
  for (const auto& [inner, file] : folders) {
    for (const Path& path : file->fileSystem->list(root + inner.native(), stop).value_or(std::vector<Path>())) {
      const Path name = inner / path.filename();
      if (!describesData(name, ofNamedFolder, splits) || wholeName(path) == except ||
          exists(folder.temporary() / name) || !isFile(*file->fileSystem, path, stop))
        continue;
      auto content = readBytesAt(*file->fileSystem, path, kMaxSidecarSize, stop);
      if (content && name.filename() == "dataset_info.json") content = withNewCounts(*content, inner, splits);
      if (!content)
        left.push_back(
            fmt::format("{} was not copied: {}.", quoteName(name.native()), printable(content.error().message)));
      if (const Status added = content ? folder.add(name, *content) : Status(); !added) return fail(added);
    }
  }
  return left;
}

}  // namespace rs
