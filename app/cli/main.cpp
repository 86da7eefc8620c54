#include "app/cli/commands.h"

int main(int argc, char** argv) {
  rs::Command program("recordscope", "Inspects TFRecord files. With no subcommand, it opens the window.",
                      RECORDSCOPE_VERSION);
  rs::addWindow(program);
  rs::addInfo(program);
  rs::addShow(program);
  rs::addImage(program);
  rs::addStats(program);
  rs::addFind(program);
  rs::addCheck(program);
  rs::addSpec(program);
  rs::addExplain(program);
  rs::addCompare(program);
  rs::addExport(program);
  rs::addReport(program);
  rs::addModel(program);
  rs::addPredict(program);
  rs::addSetup(program);
  rs::addEvaluate(program);

  return program.run(argc, argv);
}
