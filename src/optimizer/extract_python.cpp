#include <algorithm>

#include "optimizer/passes.h"
#include "optimizer/python_windows.h"
#include "plan/python.h"

namespace skiff {
namespace {
bool calls_python(const ExprPtr& expr) {
  return any_expr(expr, [](const Expr& node) { return node.is<PythonCall>(); });
}

/// As in Spark, `f(g(x))` makes one trip, and `f` gets the very object that `g` gave.
ExprPtr chain(const ExprPtr& expr) {
  const auto* outer = expr->as<PythonCall>();
  if (!outer || outer->arguments.size() != 1 || !outer->keywords.empty()) return expr;
  const auto* inner = outer->arguments[0]->as<PythonCall>();
  if (!inner || inner->function.eval_type != outer->function.eval_type ||
      !(outer->function.takes_rows() || outer->function.takes_batches()))
    return expr;
  PythonCall both{outer->function, inner->arguments, inner->keywords};
  both.function.command.insert(0, inner->function.command);
  both.function.deterministic = both.function.deterministic && inner->function.deterministic;
  return make_expr(std::move(both), expr->type, true, expr->origin);
}

/// A plan that gains a column for each Python call.
class PythonLifter {
 public:
  explicit PythonLifter(PlanPtr input) : input_(std::move(input)) {}

  ExprPtr lift(const ExprPtr& root) {
    return transform_up(transform_up(root, &chain), [&](const ExprPtr& expr) {
      return expr->is<PythonCall>() ? column_for(expr) : expr;
    });
  }

  PlanPtr plan() const {
    PlanPtr plan = input_;
    for (const NamedExprs& calls : trips_) plan = make_plan(PythonColumns{plan, calls});
    return plan;
  }

 private:
  /// Calls of one kind go to Python together, unless one needs another's result.
  ExprPtr column_for(const ExprPtr& expr) {
    const PythonFunction& function = expr->as<PythonCall>()->function;
    if (const ExprPtr column = add_window_call(input_, expr)) return column;
    const ColumnSet read = ids_of(free_columns(expr));
    NamedExprs* trip = nullptr;
    for (NamedExprs& calls : trips_) {
      const auto same =
          std::ranges::find_if(calls, [&](const NamedExpr& named) { return equal(named.expr, expr); });
      if (same != calls.end() && function.deterministic) return make_column(same->column);
      if (std::ranges::any_of(calls,
                              [&](const NamedExpr& named) { return read.contains(named.column.id); })) {
        trip = nullptr;
      } else if (!trip && !function.iterates() &&
                 calls[0].expr->as<PythonCall>()->function.eval_type == function.eval_type) {
        trip = &calls;
      }
    }
    return make_column(
        (trip ? *trip : trips_.emplace_back()).emplace_back(name_expr(function.name, expr)).column);
  }

  PlanPtr input_;
  std::vector<NamedExprs> trips_;
};

PlanPtr extract_from_filter(const PlanPtr& input, const ExprPtr& condition) {
  Exprs plain;
  Exprs python;
  for (const ExprPtr& term : conjuncts(condition))
    (calls_python(term) || !is_deterministic(term) ? python : plain).push_back(term);
  PythonLifter lifter(filtered(input, plain));
  for (ExprPtr& term : python) term = lifter.lift(term);
  return filtered(lifter.plan(), python);
}

/// A call goes to the one side that it reads, and else above an inner join.
PlanPtr extract_from_join(Join join) {
  PythonLifter left(join.left);
  PythonLifter right(join.right);
  const auto lift = [&](const ExprPtr& root) {
    return !root ? root : transform_up(root, [&](const ExprPtr& expr) {
      if (!expr->is<PythonCall>()) return expr;
      if (reads_only(expr, ids_of(left.plan()->output))) return left.lift(expr);
      return reads_only(expr, ids_of(right.plan()->output)) ? right.lift(expr) : expr;
    });
  };
  const ExprPtr condition = join.condition = lift(join.condition);
  join.membership = lift(join.membership);
  join.left = left.plan();
  join.right = right.plan();
  if (!condition || !calls_python(condition)) return make_plan(std::move(join));
  if (join.kind != JoinKind::kInner) {
    throw SparkError(ErrorKind::kAnalysis, "UNSUPPORTED_FEATURE.PYTHON_UDF_IN_ON_CLAUSE",
                     "A Python function that reads both sides of a join needs an inner join.");
  }
  join.condition = nullptr;
  return extract_from_filter(make_plan(std::move(join)), condition);
}

PlanPtr extract_from_node(const PlanPtr& node) {
  if (const auto* filter = node->as<Filter>()) return extract_from_filter(filter->input, filter->condition);
  if (const auto* join = node->as<Join>()) return extract_from_join(*join);
  PlanPtr input;
  for_each_plan(*node, [&](const PlanPtr& only) { input = only; });
  PythonLifter lifter(input);
  const auto lift = [&](const ExprPtr& expr) { return lifter.lift(expr); };
  const PlanPtr lifted = map_exprs(
      node, [&](const ExprPtr& expr) { return node->is<PythonRows>() ? map_exprs(expr, lift) : lift(expr); });
  return map_plans(lifted, [&](const PlanPtr&) { return lifter.plan(); });
}
}  // namespace

PlanPtr extract_python(const PlanPtr& plan) {
  return transform_up(plan, [](const PlanPtr& node) {
    bool found = false;
    for_each_expr(*node, [&](const ExprPtr& expr) { found = found || calls_python(expr); });
    return found ? with_output(extract_from_node(node), node->output) : node;
  });
}
}  // namespace skiff
