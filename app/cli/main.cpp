#include <malloc.h>

#include "app/cli/commands.h"

int main(int argc, char** argv) {
  // Each piece of a scan and each batch frees what the next needs again, and fresh pages cost more than filling them.
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  mallopt(M_TRIM_THRESHOLD, 32 << 20);

  rs::Command program("recordscope", "Inspects TFRecord files. With no subcommand, it opens the window.",
                      RECORDSCOPE_VERSION);
  rs::addWindow(program);
  rs::addInfo(program);
  rs::addShow(program);
  rs::addImage(program);
  rs::addStats(program);
  rs::addFind(program);
  rs::addGroup(program);
  rs::addCheck(program);
  rs::addRules(program);
  rs::addSpec(program);
  rs::addExplain(program);
  rs::addCompare(program);
  rs::addExport(program);
  rs::addRepair(program);
  rs::addTag(program);
  rs::addReport(program);
  rs::addScan(program);
  rs::addMerge(program);
  rs::addModel(program);
  rs::addPredict(program);
  rs::addCache(program);
  rs::addSetup(program);
  rs::addEvaluate(program);

  return program.run(argc, argv);
}
