// Usage: scan_size FOLDER SCAN…
// Measures how large a scan of very many records is. It writes 1,024 parts into the folder, each one of the given scans
// of a single file under a new name, and merges them.
#include <chrono>

#include "core/scans/merging.h"
#include "core/scans/scan_file.h"
#include "core/tasks/scan.h"

namespace {

rs::Status measure(const rs::Path& folder, const std::vector<std::string>& scans) {
  constexpr std::size_t kParts = 1024;
  std::vector<std::string> parts;
  for (std::size_t first = 0; first < scans.size(); ++first) {
    auto scan = rs::mergeScans(std::span(scans).subspan(first, 1), {});
    if (!scan) return rs::fail(scan);
    for (std::size_t part = first; part < kParts; part += scans.size()) {
      scan->head.files[0].path = fmt::format("gs://bucket/train-{:05}-of-{:05}", part, kParts);
      parts.push_back(folder / fmt::format("{}.rscan", part));
      if (rs::Status written = rs::writeScan(parts.back(), scan->head, scan->state); !written) return written;
    }
  }
  const rs::Path whole = folder / "whole.rscan";
  const auto start = std::chrono::steady_clock::now();
  return rs::runMerge(parts, {whole}, {}).map([&](const rs::ScanOutcome& outcome) {
    fmt::print("{} records in {} files: {} bytes, merged in {:.1f} s\n", outcome.records, outcome.files,
               std::filesystem::file_size(whole),
               std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  });
}

}  // namespace

int main(int count, char** words) {
  const rs::Status done =
      count < 3 ? rs::fail("give a folder and some scans") : measure(words[1], {words + 2, words + count});
  if (!done) fmt::print(stderr, "{}\n", done.error().message);
  return done ? 0 : 2;
}
