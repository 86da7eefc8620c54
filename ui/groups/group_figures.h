// Groups as a table, as bars and as a heat map. Stateless.
#pragma once

#include "core/query/groups.h"
#include "ui/widgets/chart.h"
#include "ui/widgets/figure_table.h"
#include "ui/widgets/heat_map.h"

namespace rs {

class ClassNaming;

QStringList groupTitles(const Groups& groups);
std::vector<FigureRow> groupRows(const Groups& groups, const ClassNaming& naming);
/// "card: 171 records, mean 2.391".
QString describeGroup(const Groups& groups, const Group& group, const ClassNaming& naming);

/// These show the mean if there is one, and else the count. `drawn` gets the group of each bar or cell, or `SIZE_MAX`
/// for an empty bin.
Bars groupBars(const Groups& groups, const ClassNaming& naming, std::vector<std::size_t>& drawn);
HeatCells groupCells(const Groups& groups, const ClassNaming& naming, std::vector<std::size_t>& drawn);

}  // namespace rs
