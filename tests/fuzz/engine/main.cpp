// libFuzzer's entry points. The last argument is a folder that is named after the target, and gets its seeds.
#include <cstdio>
#include <cstdlib>

#include "core/base/files.h"
#include "core/base/output.h"
#include "tests/fuzz/targets.h"

namespace {
const rs::test::FuzzTarget* target = nullptr;
}

extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  const rs::Path last = (*argv)[*argc - 1];
  const rs::Path folder = std::filesystem::is_regular_file(last) ? last.parent_path() : last;
  const auto found = rs::test::fuzzTargets().find(folder.filename());
  if (found == rs::test::fuzzTargets().end()) {
    for (const auto& [name, each] : rs::test::fuzzTargets()) std::puts(name.c_str());
    std::exit(0);
  }
  target = &found->second;
  std::filesystem::create_directories(folder);
  for (std::size_t number = 0; const std::string& seed : target->seeds)
    std::ignore = rs::writeFile(folder / fmt::format("seed-{}", number++), seed);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  target->run({data, size});
  return 0;
}
