#include "connect/proto_types.h"
#include "connect/translator.h"
#include "plan/python_tables.h"

namespace skiff {
PythonFunction Translator::python_function(const proto::CommonInlineUserDefinedFunction& function) const {
  if (!function.has_python_udf()) throw unsupported("Scala and Java functions, which need a JVM,");
  const proto::PythonUDF& python = function.python_udf();
  return {function.function_name(),
          python.command(),
          python.python_ver(),
          python.eval_type(),
          type_from_proto(python.output_type(), statement_.settings()),
          function.deterministic()};
}

PythonFunction Translator::python_function(
    const proto::CommonInlineUserDefinedTableFunction& function) const {
  const proto::PythonUDTF& python = function.python_udtf();
  const Type type =
      python.has_return_type() ? type_from_proto(python.return_type(), statement_.settings()) : Type();
  if (python.has_return_type() && !type.is(TypeId::kStruct))
    throw invalid_plan("A table function needs a struct type.");
  return {function.function_name(), python.command(), python.python_ver(), python.eval_type(), type,
          function.deterministic()};
}

PlanPtr Translator::python_table(const proto::CommonInlineUserDefinedTableFunction& function) {
  return make_plan(UnresolvedPythonTable{python_function(function), exprs(function.arguments())});
}

ExprPtr Translator::table_argument(const PlanPtr& table,
                                   const proto::SubqueryExpression::TableArgOptions& options) {
  UnresolvedTableArgument argument{
      table, exprs(options.partition_spec()), {}, options.with_single_partition()};
  for (const auto& order : options.order_spec()) argument.order.push_back(sort_key(order));
  return make_expr(UnresolvedSubquery{SubqueryKind::kScalar, make_plan(std::move(argument))});
}

PlanPtr Translator::python_rows(const proto::Relation& relation) {
  UnresolvedPythonRows node;
  if (const auto& map = relation.map_partitions(); relation.has_map_partitions()) {
    if (map.is_barrier()) throw unsupported("barrier mode");
    node = {python_function(map.func()), {plan(map.input())}};
  } else if (const auto& groups = relation.group_map(); relation.has_group_map()) {
    if (groups.has_transform_with_state_info()) throw unsupported("transformWithState");
    node = {python_function(groups.func()), {plan(groups.input())}, {exprs(groups.grouping_expressions())}};
  } else {
    const auto& pairs = relation.co_group_map();
    node = {python_function(pairs.func()),
            {plan(pairs.input()), plan(pairs.other())},
            {exprs(pairs.input_grouping_expressions()), exprs(pairs.other_grouping_expressions())}};
  }
  if (!node.function.type.is(TypeId::kStruct))
    throw invalid_plan("A function that gives rows needs a struct type.");
  return make_plan(std::move(node));
}
}  // namespace skiff
