#pragma once
#include <arrow/result.h>
#include <arrow/status.h>

#include "errors/spark_error.h"

namespace skiff {
/// Turns a failure of Arrow's IPC code into an exception.
inline void check_arrow(const arrow::Status& status) {
  if (status.ok()) return;
  throw SparkError(ErrorKind::kIllegalArgument, "INVALID_ARROW_DATA", str_cat("Arrow: ", status.message()));
}

template <class T>
T check_arrow(arrow::Result<T> result) {
  check_arrow(result.status());
  return std::move(result).ValueUnsafe();
}
}  // namespace skiff
