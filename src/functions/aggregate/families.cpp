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

void throw_within_group(std::string_view function, std::string_view sub_condition, std::string_view reason) {
  throw SparkError(ErrorKind::kAnalysis, str_cat("INVALID_WITHIN_GROUP_EXPRESSION.", sub_condition),
                   str_cat("WITHIN GROUP does not suit this call: `", function, "` ", reason, '.'));
}

void register_aggregate_functions(FunctionRegistry& registry) {
  register_counts_and_sums(registry);
  register_extremes(registry);
  register_moments(registry);
  register_collectors(registry);
  register_order_statistics(registry);
  register_hyperloglog(registry);
  register_ordered_lists(registry);
  register_approximate_percentiles(registry);
  register_histogram(registry);
}
}  // namespace skiff
