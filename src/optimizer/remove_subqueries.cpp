#include <algorithm>
#include <utility>

#include "errors/spark_error.h"
#include "optimizer/decorrelate.h"
#include "sources/range_table.h"

namespace skiff {
namespace {
bool has_subquery(const ExprPtr& expr) {
  return any_expr(expr, [](const Expr& node) { return node.is<Subquery>(); });
}

/// Whether all the columns that the expression reads are constants of the plan's projections.
bool is_constant_over(ExprPtr expr, const Plan& plan) {
  for (const auto* project = plan.as<Project>(); project != nullptr; project = project->input->as<Project>())
    expr = substitute(expr, definitions_of(project->columns));
  return free_columns(expr).empty();
}

/// A plan that subqueries are joined to, one after another.
class SubqueryHost {
 public:
  SubqueryHost(PlanPtr outer, const SqlSettings& settings)
      : plan(outer), outer_(std::move(outer)), settings_(settings) {}

  /// The expression with columns of `plan` in place of its subqueries. Unlike in standard SQL, in Spark
  /// neither IN nor NOT IN of a subquery is ever null, but false; and a NOT reaches through AND and OR.
  ExprPtr lift(const ExprPtr& root, bool negated = false) {
    if (!has_subquery(root)) return root;
    const bool negated_below = root->is<Not>() ? !negated : negated && (root->is<And>() || root->is<Or>());
    const ExprPtr expr = map_exprs(root, [&](const ExprPtr& child) { return lift(child, negated_below); });
    const auto* subquery = expr->as<Subquery>();
    if (subquery == nullptr) return expr;
    if (subquery->kind == SubqueryKind::kScalar) return join_scalar(own_plan(*subquery));
    const ExprPtr mark = join_mark(*subquery, negated && subquery->kind == SubqueryKind::kIn);
    return mark->nullable ? make_coalesce({mark, make_literal(Value::of_boolean(true))}, TypeId::kBoolean)
                          : mark;
  }

  /// Only in a join's condition, and where it reads only constants, is IN of a subquery as in standard SQL.
  ExprPtr lift_from_join(const ExprPtr& root) {
    return lift(transform_up(root, [&](const ExprPtr& expr) {
      const auto* subquery = expr->as<Subquery>();
      if (subquery == nullptr || subquery->kind != SubqueryKind::kIn || !is_constant_over(expr, *outer_))
        return expr;
      return join_mark(*map_exprs(expr, [&](const ExprPtr& value) { return lift(value); })->as<Subquery>(),
                       true);
    }));
  }

  void filter(const ExprPtr& condition) {
    const auto* negation = condition->as<Not>();
    const auto* subquery = (negation != nullptr ? negation->child : condition)->as<Subquery>();
    if (subquery != nullptr && subquery->kind != SubqueryKind::kScalar &&
        std::ranges::none_of(subquery->values, has_subquery)) {
      return join_existence(*subquery, negation != nullptr ? JoinKind::kAnti : JoinKind::kSemi, {});
    }
    const ExprPtr lifted = lift(condition);
    plan = filtered(plan, {lifted});
  }

  PlanPtr plan;

 private:
  /// The analyzer may have put one subquery in several places, as for BETWEEN.
  PlanPtr own_plan(const Subquery& subquery) const {
    ColumnMap renamed;
    return remove_subqueries(renumber(subquery.plan, renamed), settings_);
  }

  void join(const Decorrelated& inner, JoinKind kind, Attributes marks = {}, ExprPtr membership = nullptr) {
    const ExprPtr condition = inner.conditions.empty() ? nullptr : make_and(inner.conditions);
    plan = make_plan(Join{plan, inner.plan, kind, condition, false, std::move(marks), std::move(membership)});
  }

  ExprPtr join_mark(const Subquery& subquery, bool nullable) {
    const Attribute mark = new_attribute("exists", TypeId::kBoolean, nullable);
    join_existence(subquery, JoinKind::kMark, {mark});
    return make_column(mark);
  }

  ExprPtr join_scalar(const PlanPtr& inner) {
    ExprPtr value = make_column(inner->output[0]);
    PlanPtr source = inner;
    for (const Project* project = nullptr;
         (project = source->as<Project>()) != nullptr && is_deterministic_node(*source);) {
      value = substitute(value, definitions_of(project->columns));
      source = project->input;
    }
    const auto* total = source->as<Aggregate>();
    if (total == nullptr || !total->keys.empty()) {
      if (free_columns(inner).empty()) {
        // As a table of one row, it can be joined wherever it is first of use.
        const PlanPtr one_row = make_plan(Scan{make_range_table(0, 1, 1, 1), {}, {}});
        join({make_plan(Join{one_row, inner, JoinKind::kSingle}), {}}, JoinKind::kInner);
      } else {
        join(decorrelate(inner, outer_, settings_), JoinKind::kSingle);
      }
      Attribute column = inner->output[0];
      column.nullable = true;
      return make_column(column);
    }
    if (!is_correlated(source, *outer_)) {
      join({source, {}}, JoinKind::kInner);
      return value;
    }
    Substitutions values;
    join(decorrelate_total(*total, outer_, settings_, values), JoinKind::kLeft);
    return substitute(value, values);
  }

  void join_existence(const Subquery& subquery, JoinKind kind, Attributes marks) {
    PlanPtr source = own_plan(subquery);
    Exprs equalities;
    for (size_t i = 0; i < subquery.values.size(); ++i) {
      equalities.push_back(
          make_compare(CompareOp::kEqual, subquery.values[i], make_column(source->output[i])));
    }
    if (equalities.empty()) source = rows_to_exist(source);
    Decorrelated inner = decorrelate(source, outer_, settings_);
    if (equalities.empty() && inner.conditions.empty()) inner.plan = make_plan(Limit{inner.plan, 1});
    const bool unknown_matters =
        (kind == JoinKind::kAnti || (kind == JoinKind::kMark && marks[0].nullable)) &&
        std::ranges::any_of(equalities, [](const ExprPtr& term) { return term->nullable; });
    if (!unknown_matters) std::ranges::copy(equalities, std::back_inserter(inner.conditions));
    join(inner, kind, std::move(marks), unknown_matters ? make_and(equalities) : nullptr);
  }

  /// Leaves out the operators at the top that cannot change whether there is a row.
  static PlanPtr rows_to_exist(const PlanPtr& plan) {
    const auto* limit = plan->as<Limit>();
    const auto* aggregate = plan->as<Aggregate>();
    const bool idle = plan->is<Project>() || plan->is<Sort>() ||
                      (aggregate != nullptr && !aggregate->keys.empty()) ||
                      (limit != nullptr && limit->offset == 0 && limit->count != 0);
    PlanPtr rows = plan;
    if (idle) for_each_plan(*plan, [&](const PlanPtr& input) { rows = rows_to_exist(input); });
    return rows;
  }

  PlanPtr outer_;
  const SqlSettings& settings_;
};

PlanPtr remove_from_filter(const PlanPtr& input, const ExprPtr& condition, const SqlSettings& settings) {
  Exprs plain;
  Exprs nested;
  for (const ExprPtr& term : conjuncts(condition)) (has_subquery(term) ? nested : plain).push_back(term);
  SubqueryHost host(filtered(input, plain), settings);
  for (const ExprPtr& term : nested) host.filter(term);
  return host.plan;
}

/// A subquery in the condition of a join that is not inner goes to the one side that it reads.
PlanPtr remove_from_join(Join join, const SqlSettings& settings) {
  const ExprPtr condition = std::exchange(join.condition, nullptr);
  if (join.kind == JoinKind::kInner)
    return remove_from_filter(make_plan(std::move(join)), condition, settings);
  SubqueryHost left(join.left, settings);
  SubqueryHost right(join.right, settings);
  const auto place = [&](this const auto& self, const ExprPtr& expr) -> ExprPtr {
    if (!has_subquery(expr)) return expr;
    const auto reads = [&](const PlanPtr& side) {
      const ColumnSet own = ids_of(side->output);
      return std::ranges::any_of(free_columns(expr),
                                 [&](const Attribute& column) { return own.contains(column.id); });
    };
    if (!reads(left.plan) || !reads(right.plan))
      return (reads(left.plan) ? left : right).lift_from_join(expr);
    if (!expr->is<Subquery>()) return map_exprs(expr, self);
    throw SparkError(
        ErrorKind::kAnalysis,
        "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.UNSUPPORTED_CORRELATED_EXPRESSION_IN_JOIN_CONDITION",
        "A subquery in the condition of an outer, semi or anti join can read only one side.");
  };
  join.condition = place(condition);
  join.left = left.plan;
  join.right = right.plan;
  return make_plan(std::move(join));
}

PlanPtr remove_lateral(Join join, const SqlSettings& settings) {
  Decorrelated inner = decorrelate(join.right, join.left, settings);
  inner.conditions.push_back(join.condition);
  join.right = inner.plan;
  join.condition = make_and(inner.conditions);
  join.lateral = false;
  return make_plan(std::move(join));
}

PlanPtr remove_from_node(const PlanPtr& node, const SqlSettings& settings) {
  if (const auto* join = node->as<Join>(); join != nullptr && join->lateral)
    return remove_from_node(remove_lateral(*join, settings), settings);
  bool found = false;
  for_each_expr(*node, [&](const ExprPtr& expr) { found = found || has_subquery(expr); });
  if (!found) return node;
  if (const auto* join = node->as<Join>()) return remove_from_join(*join, settings);
  if (const auto* filter = node->as<Filter>())
    return remove_from_filter(filter->input, filter->condition, settings);
  PlanPtr input;
  for_each_plan(*node, [&](const PlanPtr& only) { input = only; });
  SubqueryHost host(input, settings);
  const PlanPtr lifted = map_exprs(node, [&](const ExprPtr& expr) { return host.lift(expr); });
  return map_plans(lifted, [&](const PlanPtr&) { return host.plan; });
}
}  // namespace

PlanPtr remove_subqueries(const PlanPtr& plan, const SqlSettings& settings) {
  return transform_up(plan, [&](const PlanPtr& node) {
    PlanPtr result = remove_from_node(node, settings);
    return result == node ? node : with_output(std::move(result), node->output);
  });
}
}  // namespace skiff
