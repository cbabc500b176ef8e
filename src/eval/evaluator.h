#pragma once
#include <memory>
#include <vector>

#include "plan/node.h"
#include "vector/vector.h"

namespace skiff {
class EvalNode;

/// Computes resolved expressions on batches. An expression that occurs twice is computed once. It keeps
/// results for dictionaries and the state of functions such as `rand`, so each thread has its own.
class Evaluator {
 public:
  /// `input` names the columns of the batches to come.
  Evaluator(const Exprs& exprs, const Attributes& input);
  Evaluator(Evaluator&&) noexcept;
  ~Evaluator();

  /// One column for each expression, in any encoding. Throws SparkError.
  Batch evaluate(const Batch& batch);
  /// The rows where the first expression is true.
  Selection select(const Batch& batch);

 private:
  std::vector<std::unique_ptr<EvalNode>> nodes_;
  std::vector<EvalNode*> roots_;
};
}  // namespace skiff
