#pragma once
#include <functional>
#include <memory>
#include <span>

#include "vector/vector.h"

namespace skiff {
/// Evaluates a lambda's body for `rows.size` sets of parameters. `rows` (in any order) says which row of the
/// call each set belongs to, for the columns that the body reads. The result may have any encoding.
using LambdaCall = std::function<VectorPtr(std::span<const VectorPtr> parameters, const Selection& rows)>;

/// One batch of work for a scalar function or cast.
struct KernelCall {
  /// Each is flat or constant, with `rows` rows; a lambda's place holds null. If all are constant the
  /// evaluator passes one row of each, flat, so a kernel with one argument always sees it flat.
  std::span<const VectorPtr> arguments;
  RowIndex rows;
  const Type& type;                       ///< The result's.
  std::span<const LambdaCall> lambdas{};  ///< In the order of the arguments that are lambdas.
  int32_t partition = 0;
  /// The kernel's own scratch, private to this use and thread. It starts empty in each partition.
  std::shared_ptr<void>* state = nullptr;
};

/// Computes every row and returns a vector of any encoding. The evaluator has removed rows that the query
/// does not need, so a bad row that is not null simply throws SparkError. Called from many threads at once.
using Kernel = std::function<VectorPtr(const KernelCall&)>;
}  // namespace skiff
