#include "core/spec/read/spec_reader.h"

#include <re2/re2.h>

#include "core/base/text.h"
#include "core/dataset/places.h"
#include "core/storage/address.h"

namespace rs {

Result<ParseSpec> parseSpec(std::string_view text) {
  if (text.size() > kMaxSpecSize)
    return fail("it is {}; the limit is {}", roughSize(text.size()), roughSize(kMaxSpecSize));
  static const RE2 tfds(R"re(^\s*(?:(?://|#).*\s*)*\{(?s:.*)"(?:featuresDict|tensorflow_datasets\.[\w.]*)")re");
  static const RE2 python(R"re((?m)^[^#\n"]*(?:"[^"\n]*"[^#\n"]*)*(?:Len|Sequence|Ragged|Sparse)Feature\b)re");
  static const RE2 schema(R"re((?m)^\s*feature\s*(?:#.*\s*)?:?\s*[{<\[])re");
  static const RE2 fence("(?m)^```.*$");
  std::string piece(text);
  RE2::GlobalReplace(&piece, fence, "");
  if (piece.find_first_not_of(" \t\r\n") == std::string::npos) return fail("it is empty");
  auto spec = [&] {
    if (RE2::PartialMatch(piece, tfds)) return specOfTfds(piece);
    if (!RE2::PartialMatch(piece, python) && RE2::PartialMatch(piece, schema)) return specOfSchema(piece);
    return specOfPython(piece);
  }();
  if (spec && spec->features.empty()) return fail("it describes no feature that a record would hold");
  return spec;
}

Result<ParseSpec> readSpec(const Path& path) {
  return readTextAt(path, kMaxSpecSize).and_then([&](const std::string& text) {
    return parseSpec(text).map_error(
        [&](const Error& error) { return Error{publicName(path.native()) + ": " + error.message}; });
  });
}

std::vector<Path> specsBeside(const Dataset& dataset, const std::stop_token& stop) {
  if (dataset.shards().empty() || !dataset.shard(0).file.hasNeighbours()) return {};
  const ListedFile& first = dataset.shard(0).file;
  std::vector<Path> folders{Path(wholeName(first.path)).parent_path()};
  if (folders[0].filename().string().starts_with("Split-")) folders.push_back(folders[0].parent_path());
  std::vector<Path> found;
  for (const Path& folder : folders) {
    for (const char* name : {"schema.pbtxt", "features.json"}) {
      if (isFile(*first.fileSystem, folder / name, stop)) found.push_back(folder / name);
    }
  }
  return found;
}

}  // namespace rs
