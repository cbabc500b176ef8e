#pragma once
#include "casts/cast.h"
#include "functions/function.h"
#include "plan/node.h"

// Builds resolved calls from resolved arguments, for the analyzer and for rules.
namespace skiff {
/// `child` itself if it has that type. Throws Spark's analysis error if there is no such cast.
ExprPtr make_cast(const ExprPtr& child, const Type& type, CastMode mode, const SqlSettings& settings,
                  OriginPtr origin = nullptr);
/// Binds a built-in scalar function and casts the arguments for it.
ExprPtr make_scalar_call(std::string_view name, Exprs arguments, const SqlSettings& settings,
                         OriginPtr origin = nullptr);
/// The same for an aggregate function; gives an AggregateCall.
ExprPtr make_aggregate_call(std::string_view name, Exprs arguments, const SqlSettings& settings);
/// The same for a function such as `row_number`; gives a WindowCall.
ExprPtr make_window_call(std::string_view name, Exprs arguments, const SqlSettings& settings);
}  // namespace skiff
