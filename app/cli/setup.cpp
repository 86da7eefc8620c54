#include <unistd.h>

#include "app/cli/commands.h"
#include "core/base/files.h"

namespace rs {

void addSetup(Command& program) {
  program.subcommand("setup", "Download TensorFlow's C library into your data folder; only running a model needs it")
      .onRun([]() -> Result<Exit> {
        const Path script = helperProgram("install-tensorflow");
        execl(script.c_str(), script.c_str(), nullptr);
        return fail("cannot start {}: {}", script.string(), lastSystemError());
      });
}

}  // namespace rs
