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

/// A call of a built-in function of any kind.
struct CallRequest {
  std::string_view name;  ///< In lower case.
  Exprs arguments;        ///< A lambda's place holds null.
  OriginPtr origin{};
  bool ignore_nulls = false;
  /// Gives the Lambda for the argument at `index`.
  std::function<ExprPtr(size_t index, const std::vector<Field>& parameters)> resolve_lambda{};
  std::vector<SortDirection> within_group{};  ///< As in CallSite.
  bool distinct = false;
};
/// Gives a Call, an AggregateCall or a WindowCall. Requires: there is such a function.
ExprPtr make_function_call(CallRequest request, const SqlSettings& settings);

/// How many parameters the lambda at `index` has, if the function takes one there; else 0.
size_t lambda_parameter_count(std::string_view function, size_t index);

/// `+`, `pmod`, `try_add` and the like, which tell a literal from other constants.
bool is_arithmetic(std::string_view name);
/// Beside a decimal, an integer literal counts as a decimal of just its own digits.
void narrow_integer_literals(ExprPtr& left, ExprPtr& right);
}  // namespace skiff
