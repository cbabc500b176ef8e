#pragma once
#include "analyzer/expression_resolver.h"

// Operators and functions that become expression nodes or other calls, with their coercions.
namespace skiff {
bool is_lowered(std::string_view name);
std::vector<std::string> lowered_names();
/// Whether it is a cast that is written as a call, such as `int(x)`.
bool is_cast_function(std::string_view name);
/// Requires: `is_lowered(name)`.
ExprPtr lower_call(std::string_view name, Exprs arguments, const SqlSettings& settings,
                   const OriginPtr& origin = nullptr);

/// An implicit cast.
ExprPtr coerce(const ExprPtr& expr, const Type& type, const SqlSettings& settings,
               const OriginPtr& origin = nullptr);
/// The condition of a filter or a join; else throws the error `condition`.
ExprPtr require_boolean(const ExprPtr& expr, std::string_view condition, const SqlSettings& settings);
/// A struct's field, an array's element, the field of each element, or a map's value.
ExprPtr make_extract(const ExprPtr& child, const ExprPtr& key, const SqlSettings& settings,
                     const OriginPtr& origin);
}  // namespace skiff
