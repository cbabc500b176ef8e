#pragma once
#include <string>

#include "errors/function_ref.h"
#include "plan/node.h"

namespace skiff {
/// For EXPLAIN and for tests; not Spark's column name.
std::string to_text(const ExprPtr& expr);
/// What a node's line says after its kind.
std::string node_details(const Plan& plan);
/// An indented tree, a line a node.
std::string to_text(const PlanPtr& plan);
/// The same, with what `note` says of a node at the end of its line.
std::string to_text(const PlanPtr& plan, FunctionRef<std::string(const Plan&)> note);
}  // namespace skiff
