#pragma once
#include "plan/python.h"

// Python's table functions and data sources.
namespace skiff {
/// Skiff's own kinds of function, beside PySpark's; python/skiff/worker/kinds.py has them too.
constexpr int32_t kAnalyzeTableFunction = 901;
constexpr int32_t kOpenPythonSource = 902;
constexpr int32_t kPlanPythonRead = 903;
constexpr int32_t kPlanPythonWrite = 904;
constexpr int32_t kReadPythonPartition = 905;
constexpr int32_t kWritePythonPartition = 906;
constexpr int32_t kFinishPythonWrite = 907;

/// A call of a UDTF. The function's type is a struct, or void if its `analyze` is to say.
struct UnresolvedPythonTable {
  PythonFunction function;
  Exprs arguments;
  SKIFF_FIELDS(function, arguments)
};

/// `TABLE(...)`, as the plan of a scalar subquery. To any function but a UDTF it is a struct of its columns.
struct UnresolvedTableArgument {
  PlanPtr input;
  Exprs partition{};
  SortKeys order{};
  bool single_partition = false;
  SKIFF_FIELDS(input, partition, order, single_partition)
};

/// Runs a call during planning, on one row: the values of the arguments that are literals, else nulls. Gives
/// the texts that it answers with. A failure in Python is an analysis error of `condition`.
std::vector<std::string> ask_python(PythonHost& host, const PythonCall& call, std::string_view condition,
                                    const SqlSettings& settings);
}  // namespace skiff
