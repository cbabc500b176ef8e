#pragma once
#include "errors/spark_error.h"
#include "plan/plans.h"
#include "types/sql_settings.h"

// Users' Python code in plans.
namespace skiff {
struct PythonFunction {
  std::string name;
  std::string command;  ///< The pickled function.
  std::string version;  ///< Of the Python that pickled it: "3.12".
  int32_t eval_type;    ///< PySpark's number for the kind of function.
  Type type;
  bool deterministic = true;
  std::string details = "null";  ///< JSON for the worker, in a form that depends on the kind.
  SKIFF_FIELDS(name, command, version, eval_type, type, deterministic, details)

  /// Whether it makes one value of a group's rows.
  bool aggregates() const;
  /// Whether it is given an iterator over each whole partition.
  bool iterates() const;
  /// Whether it is called for each row, with Python's own values.
  bool takes_rows() const;
  /// Whether it is called for each batch, and so can tell where batches are cut.
  bool takes_batches() const;
};

/// A call, resolved or not. Once resolved, one that aggregates has one argument: an array that holds a struct
/// of the written arguments for each row. The optimizer moves each into a PythonColumns.
struct PythonCall {
  PythonFunction function;
  Exprs arguments;
  std::vector<std::string> keywords{};  ///< The names of the last written arguments.
  SKIFF_FIELDS(function, arguments, keywords)
};

/// The values of written arguments. Adds the names of the last ones to `keywords`.
Exprs split_keywords(const Exprs& written, std::vector<std::string>& keywords);

/// Gives the input's columns, then the calls'. Each is a PythonCall, and all are of one kind.
struct PythonColumns {
  PlanPtr input;
  NamedExprs calls;
  SKIFF_FIELDS(input, calls)
  Attributes output() const;
};

/// Gives the rows that `call` makes of its arguments. `columns` have new ids.
struct PythonRows {
  PlanPtr input;
  ExprPtr call;
  Attributes columns;
  SKIFF_FIELDS(input, call, columns)
  Attributes output() const { return columns; }
};

/// `mapInPandas` and its kin; with `keys`, `applyInPandas` and its kin, on one input or on two.
struct UnresolvedPythonRows {
  PythonFunction function;
  std::vector<PlanPtr> inputs;
  std::vector<Exprs> keys{};  ///< For each input.
  SKIFF_FIELDS(function, inputs, keys)
};

/// Whether the node's calls aggregate over the frames of the Window right below it. Their argument is then
/// what `frame_bounds` in optimizer/python_windows.cpp gives, so no row may be dropped or moved in between.
bool reads_frames(const PythonColumns& node);

class PythonHost;

/// A failure in the user's code, with its traceback.
SparkError python_exception(std::string_view text);
}  // namespace skiff
