// Tabular records with every irregularity that the short cuts of a scan must notice.
#pragma once

#include <string>
#include <vector>

namespace rs::test {

/// Features come in any order. Now and then one is absent, repeated, empty or of another type, or a record is cut.
std::vector<std::string> untidyTable(int records, unsigned seed);

/// The same messages in a layout that no writer uses, which only the general parser reads.
std::vector<std::string> inUnusualLayout(std::vector<std::string> payloads);

}  // namespace rs::test
