#include "functions/string/edit_distance.h"

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>

#include "functions/string/utf8.h"

namespace skiff {
namespace {
template <class Letters>
int32_t distance_between(const Letters& left, const Letters& right) {
  thread_local std::vector<int32_t> scratch;
  scratch.resize(right.size() + 1);
  const std::span costs(scratch);
  std::ranges::iota(costs, 0);
  for (const auto& letter : left) {
    int32_t diagonal = costs[0]++;
    for (size_t i = 0; i < right.size(); ++i) {
      const int32_t replaced = diagonal + (letter == right[i] ? 0 : 1);
      diagonal = std::exchange(costs[i + 1], std::min({replaced, costs[i] + 1, costs[i + 1] + 1}));
    }
  }
  return costs.back();
}
}  // namespace

int32_t edit_distance(std::string_view left, std::string_view right) {
  return is_ascii(left) && is_ascii(right) ? distance_between(left, right)
                                           : distance_between(split_chars(left), split_chars(right));
}
}  // namespace skiff
