#pragma once
#include "exec/pipeline.h"
#include "plan/python.h"

// Both stream their input through Python; exec/python_exchange.h says how.
namespace skiff {
Stream python_columns_stream(QueryContext& context, OperatorStats& stats, const PythonColumns& node,
                             Stream input);
Stream python_rows_stream(QueryContext& context, OperatorStats& stats, const PythonRows& node, Stream input);
}  // namespace skiff
