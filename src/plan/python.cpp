#include "plan/python.h"

#include <algorithm>
#include <array>

#include "plan/node_ops.h"
#include "plan/python_host.h"
#include "plan/unresolved_expressions.h"
#include "types/json_string.h"
#include "types/type_json.h"

namespace skiff {
SKIFF_EXPR(PythonCall);
SKIFF_PLAN(PythonColumns);
SKIFF_PLAN(PythonRows);
SKIFF_PLAN(UnresolvedPythonRows);

// python/skiff/worker/kinds.py names these numbers.
bool PythonFunction::aggregates() const {
  return std::ranges::contains(std::array{202, 217, 252, 254}, eval_type);
}
bool PythonFunction::iterates() const {
  return std::ranges::contains(std::array{204, 205, 207, 251}, eval_type) || eval_type >= 300;
}
bool PythonFunction::takes_rows() const { return eval_type == 100 || eval_type == 101; }
bool PythonFunction::takes_batches() const { return eval_type == 200 || eval_type == 250; }

bool reads_frames(const PythonColumns& node) {
  const PythonCall& call = *node.calls[0].expr->as<PythonCall>();
  return call.function.aggregates() && call.arguments[0]->type.is(TypeId::kStruct);
}

Exprs split_keywords(const Exprs& written, std::vector<std::string>& keywords) {
  Exprs values;
  for (const ExprPtr& argument : written) {
    const auto* keyword = argument->as<NamedArgument>();
    if (!keyword && !keywords.empty()) {
      throw SparkError(ErrorKind::kAnalysis, "UNEXPECTED_POSITIONAL_ARGUMENT",
                       "An argument without a name follows a named one.");
    }
    if (keyword && std::ranges::contains(keywords, keyword->name)) {
      throw SparkError(ErrorKind::kAnalysis,
                       "DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT.DOUBLE_NAMED_ARGUMENT_REFERENCE",
                       str_cat('`', keyword->name, "` is given twice."));
    }
    if (keyword) keywords.push_back(keyword->name);
    values.push_back(keyword ? keyword->value : argument);
  }
  return values;
}

Attributes PythonColumns::output() const {
  Attributes columns = input->output;
  for (const NamedExpr& named : calls) columns.push_back(named.column);
  return columns;
}

std::string PythonTask::description() const {
  const auto describe = [](const ExprPtr& expr) {
    const PythonCall& call = *expr->as<PythonCall>();
    const auto type_of = [](const ExprPtr& argument) { return type_to_json(argument->type); };
    return str_cat(R"({"kind":)", call.function.eval_type, R"(,"iterates":)",
                   call.function.iterates() ? "true" : "false", R"(,"version":)",
                   json_string(call.function.version), R"(,"type":)", type_to_json(call.function.type),
                   R"(,"arguments":[)", str_join(call.arguments, ",", type_of), R"(],"keywords":[)",
                   str_join(call.keywords, ",", json_string), R"(],"details":)", call.function.details, "}");
  };
  std::string chosen;
  for (const auto& [key, value] : settings.overrides) {
    if (key.starts_with("spark.sql.") || key.starts_with("spark.executorEnv."))
      chosen += str_cat(chosen.empty() ? "" : ",", json_string(key), ':', json_string(value));
  }
  return str_cat(R"({"partition":)", partition, R"(,"settings":{)", chosen, R"(},"calls":[)",
                 str_join(calls, ",", describe), "]}");
}

SparkError python_exception(std::string_view text) { return {ErrorKind::kSpark, "PYTHON_EXCEPTION", text}; }
}  // namespace skiff
