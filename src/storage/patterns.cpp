#include "storage/patterns.h"

#include "errors/spark_error.h"

namespace skiff {
namespace {
constexpr size_t kMostPatterns = 100'000;

/// The places of the first group's braces and of its own commas. Empty if there is no whole group.
std::vector<size_t> first_group(const std::string& pattern) {
  std::vector<size_t> marks;
  for (size_t at = 0, depth = 0; at < pattern.size(); at += pattern[at] == '\\' ? 2 : 1) {
    const char letter = pattern[at];
    if (letter == '{') ++depth;
    if (depth == 1 && (letter == '{' || letter == ',' || letter == '}')) marks.push_back(at);
    if (letter == '}' && depth > 0 && --depth == 0) return marks;
  }
  return {};
}
}  // namespace

std::vector<std::string> expand_braces(const std::string& pattern) {
  std::vector<std::string> done;
  for (std::vector<std::string> left{pattern}; !left.empty();) {
    const std::string next = std::move(left.back());
    left.pop_back();
    const std::vector<size_t> marks = first_group(next);
    if (marks.empty()) done.push_back(next);
    for (size_t i = 1; i < marks.size(); ++i) {
      left.push_back(next.substr(0, marks.front()) +
                     next.substr(marks[i - 1] + 1, marks[i] - marks[i - 1] - 1) +
                     next.substr(marks.back() + 1));
    }
    if (done.size() + left.size() > kMostPatterns)
      throw unsupported("a pattern with more than 100,000 choices");
  }
  return done;
}
}  // namespace skiff
