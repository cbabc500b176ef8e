#include "plan/python_tables.h"

#include "plan/expressions.h"
#include "plan/node_ops.h"
#include "vector/arrow_export.h"
#include "vector/builder.h"

namespace skiff {
SKIFF_PLAN(UnresolvedPythonTable);
SKIFF_PLAN(UnresolvedTableArgument);

std::vector<std::string> ask_python(PythonHost& host, const PythonCall& call, std::string_view condition,
                                    const SqlSettings& settings) {
  Schema schema;
  Batch row{.rows = 1};
  for (const ExprPtr& argument : call.arguments) {
    schema.push_back({str_cat('_', schema.size()), argument->type});
    VectorBuilder column(argument->type);
    column.append(argument->is<Literal>() ? argument->as<Literal>()->value : Value(argument->type));
    row.columns.push_back(column.finish());
  }
  std::string input = ArrowEncoder(schema, {settings.time_zone}).encode({&row, 1});
  std::vector<std::string> answers;
  const auto next_input = [&] { return std::exchange(input, {}); };
  const auto take_output = [&](std::string_view text) { answers.emplace_back(text); };
  const auto check = [] {};
  try {
    host.run({describe_python_task({make_expr(call)}, 0, settings),
              {call.function.command},
              next_input,
              take_output,
              check});
  } catch (const SparkError& error) {
    throw SparkError(ErrorKind::kAnalysis, condition, error.message());
  }
  return answers;
}
}  // namespace skiff
