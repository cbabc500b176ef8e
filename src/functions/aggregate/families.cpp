#include "functions/aggregate/families.h"

#include "functions/scalar.h"

namespace skiff {
std::span<const int64_t> Groups::sizes() const {
  if (sizes_.empty()) {
    sizes_.resize(count);
    sum_few_groups(*this, sizes_.data(), [](size_t) { return 1; });
  }
  return sizes_;
}

Type coerced_argument(const CallSite& call, size_t index, const Type& wanted) {
  if (!can_cast_implicitly(type_of(call, index), wanted, call.settings.ansi))
    throw_unexpected_type(call, index, wanted.sql());
  return wanted;
}

void register_aggregate_functions(FunctionRegistry& registry) {
  register_counts_and_sums(registry);
  register_extremes(registry);
  register_moments(registry);
  register_collectors(registry);
  register_order_statistics(registry);
  register_hyperloglog(registry);
}
}  // namespace skiff
