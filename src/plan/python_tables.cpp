#include "plan/python_tables.h"

#include "plan/expressions.h"
#include "plan/node_ops.h"
#include "plan/python_host.h"
#include "vector/builder.h"

namespace skiff {
SKIFF_PLAN(UnresolvedPythonTable);
SKIFF_PLAN(UnresolvedTableArgument);

std::vector<std::string> ask_python(PythonHost& host, const PythonCall& call, std::string_view condition,
                                    const SqlSettings& settings) {
  Batch row{.rows = 1};
  for (const ExprPtr& argument : call.arguments) {
    VectorBuilder column(argument->type);
    column.append(argument->is<Literal>() ? argument->as<Literal>()->value : Value(argument->type));
    row.columns.push_back(column.finish());
  }
  std::vector<Batch> input{row};
  std::vector<std::string> answers;
  try {
    host.run({.calls = {make_expr(call)},
              .settings = settings,
              .next_input = [&] { return std::exchange(input, {}); },
              .take_text = [&](std::string_view text) { answers.emplace_back(text); }});
  } catch (const SparkError& error) {
    throw SparkError(ErrorKind::kAnalysis, condition, error.message());
  }
  return answers;
}
}  // namespace skiff
