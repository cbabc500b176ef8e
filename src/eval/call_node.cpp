#include "eval/call_node.h"

#include <algorithm>

#include "errors/spark_error.h"
#include "eval/predicates.h"
#include "vector/builder.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
constexpr std::string_view kDivisions[] = {"/", "%", "div", "pmod", "try_divide", "try_mod"};

class CallNode final : public EvalNode {
 public:
  CallNode(ScalarFunctionPtr function, std::vector<CallOperand> operands, OriginPtr origin)
      : function_(std::move(function)), operands_(std::move(operands)), origin_(std::move(origin)) {}

  VectorPtr compute(Frame& frame) override {
    std::vector<VectorPtr> arguments(operands_.size());
    std::vector<LambdaCall> lambdas;
    bool all_constant = function_->deterministic;
    for (size_t step = 0; step < operands_.size(); ++step) {
      const size_t index = divides_ ? 1 - step : step;
      const CallOperand& operand = operands_[index];
      if (operand.is_lambda) {
        lambdas.emplace_back([&](std::span<const VectorPtr> parameters, const Selection& rows) {
          Frame inner(frame, rows);
          for (size_t i = 0; i < operand.parameters.size(); ++i)
            inner.bind(*operand.parameters[i], parameters[i]);
          return inner.get(*operand.value);
        });
      } else {
        arguments[index] = function_->propagates_null ? value_unless_null(frame, *operand.value, arguments)
                                                      : frame.get_plain(*operand.value);
      }
      all_constant = all_constant && !operand.is_lambda && arguments[index]->is_constant();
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

  ScalarFunctionPtr function_;
  std::vector<CallOperand> operands_;
  OriginPtr origin_;
  /// Spark computes a divisor first.
  bool divides_ = std::ranges::contains(kDivisions, function_->name);
  std::shared_ptr<void> state_;
  int32_t partition_ = 0;
};
}  // namespace

VectorPtr value_unless_null(Frame& frame, EvalNode& operand, std::span<const VectorPtr> earlier) {
  const auto has_nulls = [](const VectorPtr& vector) { return vector && vector->may_have_nulls(); };
  if (std::ranges::none_of(earlier, has_nulls)) return frame.get_plain(operand);
  try {
    return frame.get_plain(operand);
  } catch (const SparkError&) {
    std::vector<RowIndex> places(frame.rows(), kNoRow);
    Selection rows{0, Buffer::of<RowIndex>(frame.rows())};
    for (RowIndex row = 0; row < frame.rows(); ++row) {
      const auto is_null = [&](const VectorPtr& vector) {
        return vector && vector->flat().is_null(vector->flat_row(row));
      };
      if (std::ranges::none_of(earlier, is_null)) rows.rows.as<RowIndex>()[places[row] = rows.size++] = row;
    }
    return take_or_null(*Frame(frame, rows).get(operand), places);
  }
}

std::unique_ptr<EvalNode> make_call_node(ScalarFunctionPtr function, std::vector<CallOperand> operands,
                                         OriginPtr origin) {
  return std::make_unique<CallNode>(std::move(function), std::move(operands), std::move(origin));
}
}  // namespace skiff
