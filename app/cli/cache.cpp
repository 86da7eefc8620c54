#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "core/storage/remote/block_cache.h"

namespace rs {

void addCache(Command& program) {
  Command command = program.subcommand("cache", "Show or clear what is kept of remote files");
  const auto clear = std::make_shared<bool>();
  command.flag("--clear", *clear, "Remove all of it");
  command.onRun([clear] {
    return (*clear ? clearDownloadCache() : Status()).map([] {
      const CacheUsage usage = downloadCacheUsage();
      print(fmt::format("{} of at most {}, in {}\n", roughSize(usage.bytes), roughSize(usage.capacity),
                        printable(usage.folder.string())));
      return Exit::Fine;
    });
  });
}

}  // namespace rs
