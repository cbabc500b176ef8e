#pragma once
#include "exec/pipeline.h"
#include "plan/python.h"

// Both keep their input and their output in blocks. In between, one thread for each Python worker feeds it
// and waits, so that no engine worker ever does.
namespace skiff {
Stream python_columns_stream(QueryContext& context, OperatorStats& stats, const PythonColumns& node,
                             Stream input);
Stream python_rows_stream(QueryContext& context, OperatorStats& stats, const PythonRows& node, Stream input);
}  // namespace skiff
