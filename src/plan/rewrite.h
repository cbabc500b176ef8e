#pragma once
#include <unordered_map>
#include <unordered_set>

#include "errors/function_ref.h"
#include "plan/node.h"

// Walks over nodes of any kind, resolved or not. A rewrite that changes nothing returns the same pointer; one
// that does keeps the node's origin, plan id, type and nullability. Null fields are skipped.
namespace skiff {
using ExprRewrite = FunctionRef<ExprPtr(const ExprPtr&)>;
using PlanRewrite = FunctionRef<PlanPtr(const PlanPtr&)>;

/// The expressions directly in a node: a plan's own, or an expression's children.
void for_each_expr(const TreeNode& node, FunctionRef<void(const ExprPtr&)> visit);
/// The plans directly in a node: a plan's inputs, or a subquery's plan.
void for_each_plan(const TreeNode& node, FunctionRef<void(const PlanPtr&)> visit);
/// Whether `test` holds for the expression or one below it. Does not enter subqueries' plans.
bool any_expr(const ExprPtr& expr, FunctionRef<bool(const Expr&)> test);

ExprPtr map_exprs(const ExprPtr& expr, ExprRewrite rewrite);
PlanPtr map_exprs(const PlanPtr& plan, ExprRewrite rewrite);
ExprPtr map_plans(const ExprPtr& expr, PlanRewrite rewrite);
PlanPtr map_plans(const PlanPtr& plan, PlanRewrite rewrite);
/// Rewrites children before their parent. Neither enters subqueries' plans.
ExprPtr transform_up(const ExprPtr& expr, ExprRewrite rewrite);
PlanPtr transform_up(const PlanPtr& plan, PlanRewrite rewrite);

/// As `map_plans` and `transform_up`, and they enter subqueries' plans too.
PlanPtr map_all_plans(const PlanPtr& plan, PlanRewrite rewrite);
PlanPtr transform_all(const PlanPtr& plan, PlanRewrite rewrite);

/// Structural equality, with column ids.
bool equal(const TreeNode& left, const TreeNode& right);
bool equal(const ExprPtr& left, const ExprPtr& right);
size_t hash_of(const TreeNode& node);

using ColumnSet = std::unordered_set<ColumnId>;
ColumnSet ids_of(const Attributes& columns);
/// The columns that an expression reads from outside itself, its subqueries' outer references included.
Attributes free_columns(const ExprPtr& expr);
/// The columns that a resolved plan reads from an enclosing query.
Attributes free_columns(const PlanPtr& plan);
/// Whether the expression reads nothing but `columns`.
bool reads_only(const ExprPtr& expr, const ColumnSet& columns);

using Substitutions = std::unordered_map<ColumnId, ExprPtr>;
/// Replaces references to columns, inside subqueries too.
ExprPtr substitute(const ExprPtr& expr, const Substitutions& replacements);
PlanPtr substitute(const PlanPtr& plan, const Substitutions& replacements);

using ColumnMap = std::unordered_map<ColumnId, ColumnId>;
/// A copy in which every column that the plan defines has a new id. Fills `renamed`, from old to new.
PlanPtr renumber(const PlanPtr& plan, ColumnMap& renamed);
/// The plan with ids counted down from -1 and no column names: plans that compute the same are then `equal`.
PlanPtr canonical(const PlanPtr& plan);

/// No function in it depends on a row's place.
bool is_deterministic(const ExprPtr& expr);
/// Some function in it may throw, or it holds a subquery.
bool can_raise(const ExprPtr& expr);
}  // namespace skiff
