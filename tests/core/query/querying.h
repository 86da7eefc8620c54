// A dataset on disk, and short ways to filter and sort it.
#pragma once

#include <gmock/gmock.h>

#include "core/dataset/open.h"
#include "core/query/find.h"
#include "core/query/sort.h"
#include "tests/support/builders.h"
#include "tests/support/scratch.h"

namespace rs::test {

using Numbers = std::vector<std::uint64_t>;
using testing::HasSubstr;

class Querying : public testing::Test {
 protected:
  /// Each file is a piece of its own in a scan.
  void write(const std::vector<std::string>& payloads, std::size_t files = 1) {
    std::vector<std::string> paths;
    for (std::size_t file = 0; file < files; ++file) {
      const auto at = [&](std::size_t part) {
        return payloads.begin() + std::ptrdiff_t(payloads.size() * part / files);
      };
      paths.push_back(scratch.write(fmt::format("{}.tfrecord", file), framed({at(file), at(file + 1)})));
    }
    dataset = openDataset(paths).value();
  }

  /// A record for each feature, under the key `v`.
  void writeValues(const std::vector<std::string>& features) {
    std::vector<std::string> payloads;
    for (const std::string& feature : features) payloads.push_back(example({{"v", feature}}));
    write(payloads);
  }

  ExpressionResult<RecordSet> tryFilter(const std::string& text, const QueryOptions& options = {}) {
    return Filter::parse(text).and_then(
        [&](const Filter& filter) { return findRecords(*dataset, filter, dataset->allRecords(), options); });
  }

  Numbers found(const std::string& text, const QueryOptions& options = {}) {
    const auto matches = tryFilter(text, options);
    EXPECT_TRUE(matches) << matches.error().pointingInto(text).message;
    return matches.value_or(RecordSet()).first(SIZE_MAX);
  }

  Result<Numbers> trySort(const std::string& text, bool descending = false, const SortOptions& options = {}) {
    SortKey key = SortKey::parse(text).value();
    key.descending = descending;
    return sortRecords(*dataset, key, dataset->allRecords(), options);
  }

  Numbers sorted(const std::string& text, bool descending = false, const SortOptions& options = {}) {
    return trySort(text, descending, options).value();
  }

  Scratch scratch;
  DatasetPtr dataset;
};

}  // namespace rs::test
