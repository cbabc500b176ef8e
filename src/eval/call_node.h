#pragma once
#include "errors/origin.h"
#include "eval/frame.h"
#include "functions/function.h"

namespace skiff {
struct CallOperand {
  EvalNode* value;  ///< The argument, or a lambda's body.
  bool is_lambda = false;
  EvalNodes parameters{};
};

/// Runs a function's kernel, and adds `origin` to its errors.
/// The operand's value, flat or constant. Spark computes no further operand once one has made the result
/// null, so this one does not raise on a row where one of `earlier` is null. Those that are null pointers do
/// not count.
VectorPtr value_unless_null(Frame& frame, EvalNode& operand, std::span<const VectorPtr> earlier);

std::unique_ptr<EvalNode> make_call_node(ScalarFunctionPtr function, std::vector<CallOperand> operands,
                                         OriginPtr origin);
}  // namespace skiff
