#include "optimizer/python_windows.h"

#include "functions/function.h"
#include "functions/window/window_input.h"
#include "plan/expressions.h"
#include "plan/python.h"
#include "plan/rewrite.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
/// For each row, a struct of its arguments, its place in its partition, and the places where its frame begins
/// and ends.
VectorPtr frame_bounds(const WindowInput& input, const Type& type) {
  const MutableVectorPtr places = make_flat(TypeId::kInt, input.rows());
  const MutableVectorPtr begins = make_flat(TypeId::kInt, input.rows());
  const MutableVectorPtr ends = make_flat(TypeId::kInt, input.rows());
  for (RowIndex row = 0; row < input.rows(); ++row) {
    const RowIndex first = input.partitions[row].begin;
    places->data<RowIndex>()[row] = input.place(row);
    begins->data<RowIndex>()[row] = input.frames[row].begin - first;
    ends->data<RowIndex>()[row] = input.frames[row].end - first;
  }
  const MutableVectorPtr bounds = make_flat(type, input.rows());
  bounds->children = {flatten_wide(input.arguments[0]), places, begins, ends};
  return bounds;
}

ExprPtr bounds_in_place_of(const ExprPtr& lists) {
  const Type type = Type::structure({{"row", lists->type.element()},
                                     {"place", TypeId::kInt},
                                     {"begin", TypeId::kInt},
                                     {"end", TypeId::kInt}});
  WindowCall call = *lists->as<WindowCall>();
  call.aggregate = nullptr;
  call.function = std::make_shared<WindowFunction>(
      WindowFunction{{"frame_bounds", {call.arguments[0]->type}, type, false},
                     [type](const WindowInput& input) { return frame_bounds(input, type); },
                     true});
  return make_expr(std::move(call), type, false);
}

ExprPtr add_above(PlanPtr& plan, const ExprPtr& expr, ColumnId lists) {
  if (const auto* window = plan->as<Window>()) {
    for (const NamedExpr& named : window->functions) {
      if (named.column.id != lists) continue;
      Window wider = *window;
      PythonCall call = *expr->as<PythonCall>();
      call.arguments = {make_column(
          wider.functions.emplace_back(name_expr("frames", bounds_in_place_of(named.expr))).column)};
      const NamedExpr result = name_expr(call.function.name, make_expr(call, expr->type));
      plan = make_plan(PythonColumns{make_plan(std::move(wider)), {result}});
      return make_column(result.column);
    }
  } else if (!plan->is<PythonColumns>()) {
    return nullptr;
  }
  ExprPtr column;
  plan = map_plans(plan, [&](PlanPtr input) {
    column = add_above(input, expr, lists);
    return input;
  });
  return column;
}
}  // namespace

ExprPtr add_window_call(PlanPtr& plan, const ExprPtr& call) {
  const PythonCall& python = *call->as<PythonCall>();
  const auto* lists = python.function.aggregates() ? python.arguments[0]->as<ColumnRef>() : nullptr;
  return lists ? add_above(plan, call, lists->column.id) : nullptr;
}
}  // namespace skiff
