#pragma once
#include "functions/aggregate/accumulator.h"
#include "functions/registry.h"

namespace skiff {
void register_counts_and_sums(FunctionRegistry& registry);
void register_extremes(FunctionRegistry& registry);
void register_moments(FunctionRegistry& registry);
void register_collectors(FunctionRegistry& registry);
void register_order_statistics(FunctionRegistry& registry);
void register_hyperloglog(FunctionRegistry& registry);
void register_ordered_lists(FunctionRegistry& registry);
void register_approximate_percentiles(FunctionRegistry& registry);
void register_histogram(FunctionRegistry& registry);

/// `min_by` and `max_by` with a number of rows.
AggregateFunction bind_extremes_by(const CallSite& call);
/// The percentages in a constant argument: one, or an array.
std::vector<double> fractions_of(const CallSite& call, size_t index);
/// INVALID_WITHIN_GROUP_EXPRESSION with the given sub-condition.
[[noreturn]] void throw_within_group(std::string_view function, std::string_view sub_condition,
                                     std::string_view reason);

/// The type that argument `index` is implicitly cast to where `wanted` is expected; else throws.
Type coerced_argument(const CallSite& call, size_t index, const Type& wanted);

/// An aggregate function whose accumulators are `Kind(arguments...)`.
template <class Kind, class... Arguments>
AggregateFunction aggregate_of(Signature signature, Arguments... arguments) {
  AggregateFunction function{std::move(signature)};
  function.make_accumulator = [=] { return std::make_unique<Kind>(arguments...); };
  return function;
}
}  // namespace skiff
