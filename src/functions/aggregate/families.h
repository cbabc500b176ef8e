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
