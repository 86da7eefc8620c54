// The subcommands, a file each. Each function adds one to the program. Main thread only.
#pragma once

#include "app/cli/command.h"

namespace rs {

/// The program's own options and action, which open the window.
void addWindow(Command& program);

void addInfo(Command& program);
void addShow(Command& program);
void addImage(Command& program);

void addStats(Command& program);
void addFind(Command& program);
void addGroup(Command& program);
void addRepair(Command& program);
void addTag(Command& program);
void addCheck(Command& program);
void addRules(Command& program);

void addSpec(Command& program);
void addExplain(Command& program);
void addCompare(Command& program);
void addExport(Command& program);
void addReport(Command& program);
void addScan(Command& program);
void addMerge(Command& program);

void addModel(Command& program);
void addPredict(Command& program);
void addCache(Command& program);
void addSetup(Command& program);
void addEvaluate(Command& program);

}  // namespace rs
