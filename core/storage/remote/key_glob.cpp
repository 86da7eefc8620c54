#include "core/storage/remote/key_glob.h"

#include <fnmatch.h>

namespace rs {
namespace {

constexpr std::size_t kMaxAlternatives = 4096;

/// The places of the first "{", of the commas that belong to it, and of its "}". None if it has no end.
std::vector<std::size_t> firstBraces(const std::string& pattern) {
  std::vector<std::size_t> marks;
  int depth = 0;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const char letter = pattern[at];
    if (letter == '\\') ++at;
    if ((letter == '{' && depth++ == 0) || (letter == ',' && depth == 1)) marks.push_back(at);
    if (letter == '}' && depth > 0 && --depth == 0) {
      marks.push_back(at);
      return marks;
    }
  }
  return {};
}

void expandBraces(const std::string& pattern, std::vector<std::string>& into) {
  const std::vector<std::size_t> marks = firstBraces(pattern);
  if (marks.empty()) into.push_back(pattern);
  for (std::size_t i = 1; i < marks.size() && into.size() <= kMaxAlternatives; ++i) {
    expandBraces(pattern.substr(0, marks.front()) + pattern.substr(marks[i - 1] + 1, marks[i] - marks[i - 1] - 1) +
                     pattern.substr(marks.back() + 1),
                 into);
  }
}

struct LiteralStart {
  std::string text;
  bool isAll = true;
};

LiteralStart literalStartOf(const std::string& part) {
  LiteralStart start;
  for (std::size_t at = 0; at < part.size(); ++at) {
    if (part[at] == '*' || part[at] == '?' || part[at] == '[') return {start.text, false};
    if (part[at] == '\\' && at + 1 < part.size()) ++at;
    start.text += part[at];
  }
  return start;
}

struct GlobWalk {
  /// Matches `pattern` inside `folder`. Below a wildcard, a folder that is denied is only noted.
  Answer<void> walk(const std::string& folder, const std::string& pattern, bool belowWildcard) {
    const std::size_t slash = pattern.find('/');
    const bool isLast = slash == std::string::npos;
    const std::string part = pattern.substr(0, slash);
    const LiteralStart start = literalStartOf(part);
    if (start.isAll && !isLast) return walk(folder + start.text + "/", pattern.substr(slash + 1), belowWildcard);
    if (start.isAll) {
      const auto found = catalog.find(folder + start.text, stop);
      if (found) matched.insert(folder + start.text);
      if (found || found.error().kind == StoreFailure::Kind::Missing) return {};
      return passOver(folder, found.error(), belowWildcard);
    }
    const auto entries = catalog.entries(folder + start.text, stop);
    if (!entries) return passOver(folder, entries.error(), belowWildcard);
    for (const Catalog::Entry& entry : *entries) {
      if (fnmatch(part.c_str(), entry.name.c_str(), FNM_PERIOD) != 0) continue;
      if (isLast) {
        matched.insert(folder + entry.name);
      } else if (entry.isFolder) {
        if (auto walked = walk(folder + entry.name + "/", pattern.substr(slash + 1), true); !walked) return walked;
      }
    }
    return {};
  }

  Answer<void> passOver(const std::string& folder, const StoreFailure& failure, bool belowWildcard) {
    if (!belowWildcard || failure.kind != StoreFailure::Kind::Denied) return tl::unexpected(failure);
    denied.insert(folder);
    return {};
  }

  Catalog& catalog;
  const std::stop_token& stop;
  std::set<std::string> matched;
  std::set<std::string> denied;
};

}  // namespace

Answer<GlobMatches> globKeys(Catalog& catalog, const std::string& pattern, const std::stop_token& stop) {
  std::vector<std::string> alternatives;
  expandBraces(pattern, alternatives);
  if (alternatives.size() > kMaxAlternatives)
    return storeFailure(StoreFailure::Kind::Missing, catalog.store().addressOf(pattern),
                        "its braces give too many names; use * instead");
  GlobWalk walk{catalog, stop};
  for (const std::string& alternative : alternatives)
    if (const auto walked = walk.walk("", alternative, false); !walked) return tl::unexpected(walked.error());
  GlobMatches matches;
  for (const std::string& key : walk.matched) matches.paths.emplace_back(catalog.store().addressOf(key));
  for (const std::string& key : walk.denied) matches.unreadable.emplace_back(catalog.store().addressOf(key));
  return matches;
}

}  // namespace rs
