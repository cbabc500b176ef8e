#include "optimizer/python_windows.h"

#include "functions/function.h"
#include "functions/window/window_input.h"
#include "plan/expressions.h"
#include "plan/python.h"
#include "plan/rewrite.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
/// For each row, a struct of its partition's rows, which is null but in the first, and of its frame's place
/// among them.
VectorPtr frame_bounds(const WindowInput& input, const Type& type) {
  const MutableVectorPtr rows = make_flat(type.fields()[0].type, input.rows());
  const MutableVectorPtr begins = make_flat(TypeId::kInt, input.rows());
  const MutableVectorPtr ends = make_flat(TypeId::kInt, input.rows());
  rows->children = {flatten_wide(input.arguments[0])};
  for (RowIndex row = 0; row < input.rows(); ++row) {
    const RowRange partition = input.partitions[row];
    rows->data<ListRange>()[row] = {row, row == partition.begin ? partition.end - row : 0};
    if (row != partition.begin) rows->set_null(row);
    begins->data<RowIndex>()[row] = input.frames[row].begin - partition.begin;
    ends->data<RowIndex>()[row] = input.frames[row].end - partition.begin;
  }
  const MutableVectorPtr bounds = make_flat(type, input.rows());
  bounds->children = {rows, begins, ends};
  return bounds;
}

ExprPtr bounds_in_place_of(const ExprPtr& lists) {
  const Type type = Type::structure({{"rows", lists->type}, {"begin", TypeId::kInt}, {"end", TypeId::kInt}});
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
