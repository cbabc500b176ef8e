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
std::unique_ptr<EvalNode> make_call_node(ScalarFunctionPtr function, std::vector<CallOperand> operands,
                                         OriginPtr origin);
}  // namespace skiff
