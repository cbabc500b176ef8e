#pragma once
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "plan/node.h"
#include "types/sql_settings.h"
#include "types/value.h"

// Spark SQL text to unresolved trees. Each function throws SparkError with the place in the text.
namespace skiff {
/// What `:name` and `?` stand for.
struct SqlParameters {
  std::map<std::string, ExprPtr, std::less<>> named;
  Exprs positional;
  /// The value of an unresolved expression, if it is constant: for `IDENTIFIER(variable || 'text')`.
  std::function<std::optional<Value>(const ExprPtr&)> evaluate{};
};

/// A query or a command.
PlanPtr parse_statement(std::string_view sql, const SqlSettings& settings,
                        const SqlParameters& parameters = {});
/// An expression, with or without an alias.
ExprPtr parse_expression(std::string_view sql, const SqlSettings& settings);
/// A data type, or a list of columns ("a INT, b STRING") as a struct.
Type parse_type(std::string_view sql, const SqlSettings& settings);
/// "a.`b c`" as its parts.
std::vector<std::string> parse_identifier(std::string_view sql);
/// The same for a DataFrame column's name, in which only dots and backticks are special.
std::vector<std::string> parse_column_name(std::string_view name);
}  // namespace skiff
