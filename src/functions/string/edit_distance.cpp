#include "functions/string/edit_distance.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "functions/string/utf8.h"

namespace skiff {
int32_t edit_distance(std::string_view left, std::string_view right) {
  const std::vector<std::string_view> letters = split_chars(right);
  std::vector<int32_t> costs(letters.size() + 1);
  std::ranges::iota(costs, 0);
  for (const std::string_view letter : split_chars(left)) {
    int32_t diagonal = costs[0]++;
    for (size_t i = 0; i < letters.size(); ++i) {
      const int32_t replaced = diagonal + (letter == letters[i] ? 0 : 1);
      diagonal = std::exchange(costs[i + 1], std::min({replaced, costs[i] + 1, costs[i + 1] + 1}));
    }
  }
  return costs.back();
}
}  // namespace skiff
