#include "eval/call_node.h"

#include <algorithm>

#include "errors/spark_error.h"
#include "eval/predicates.h"
#include "vector/builder.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
class CallNode final : public EvalNode {
 public:
  CallNode(ScalarFunctionPtr function, std::vector<CallOperand> operands, OriginPtr origin)
      : function_(std::move(function)), operands_(std::move(operands)), origin_(std::move(origin)) {}

  VectorPtr compute(Frame& frame) override {
    std::vector<VectorPtr> arguments;
    std::vector<LambdaCall> lambdas;
    bool all_constant = function_->deterministic;
    for (const CallOperand& operand : operands_) {
      if (operand.is_lambda) {
        lambdas.emplace_back([&](std::span<const VectorPtr> parameters, const Selection& rows) {
          Frame inner(frame, rows);
          for (size_t i = 0; i < operand.parameters.size(); ++i)
            inner.bind(*operand.parameters[i], parameters[i]);
          return inner.get(*operand.value);
        });
      }
      arguments.push_back(operand.is_lambda ? nullptr : argument_value(frame, *operand.value, arguments));
      all_constant = all_constant && !operand.is_lambda && arguments.back()->is_constant();
    }
    for (VectorPtr& argument : arguments) {
      if (all_constant) argument = slice_rows(argument->base, 0, 1);
      if (argument && !function_->accepts_narrow) argument = widened(argument);
    }
    if (frame.partition() != partition_) state_ = nullptr;
    partition_ = frame.partition();
    try {
      const VectorPtr result = with_type(
          function_->kernel({arguments, all_constant ? 1 : frame.rows(), type, lambdas, partition_, &state_}),
          type);
      return all_constant ? make_constant(flatten(result), frame.rows()) : result;
    } catch (SparkError& error) {
      error.at(origin_);
      throw;
    }
  }

 private:
  static VectorPtr widened(const VectorPtr& vector) {
    if (vector->physical == vector->type.physical()) return vector;
    return vector->is_constant() ? make_constant(flatten_wide(vector->base), vector->size)
                                 : flatten_wide(vector);
  }

  /// Spark does not compute further arguments once one has made the result null, so they must not raise
  /// there.
  VectorPtr argument_value(Frame& frame, EvalNode& argument, const std::vector<VectorPtr>& earlier) const {
    const auto has_nulls = [](const VectorPtr& vector) { return vector && vector->may_have_nulls(); };
    if (!function_->propagates_null || std::ranges::none_of(earlier, has_nulls))
      return frame.get_plain(argument);
    try {
      return frame.get_plain(argument);
    } catch (const SparkError&) {
      Buffer validity;
      for (const VectorPtr& vector : earlier) {
        if (vector) validity = intersect_validity(validity, flatten(vector)->validity, frame.rows());
      }
      Vector needed;
      needed.size = frame.rows();
      needed.validity = validity;
      const Selection rows = flagged_rows(inverted(null_flags(needed), needed.size), needed.size);
      std::vector<RowIndex> places(frame.rows(), kNoRow);
      for (RowIndex i = 0; i < rows.size; ++i) places[rows[i]] = i;
      return take_or_null(*Frame(frame, rows).get(argument), places);
    }
  }

  ScalarFunctionPtr function_;
  std::vector<CallOperand> operands_;
  OriginPtr origin_;
  std::shared_ptr<void> state_;
  int32_t partition_ = 0;
};
}  // namespace

std::unique_ptr<EvalNode> make_call_node(ScalarFunctionPtr function, std::vector<CallOperand> operands,
                                         OriginPtr origin) {
  return std::make_unique<CallNode>(std::move(function), std::move(operands), std::move(origin));
}
}  // namespace skiff
