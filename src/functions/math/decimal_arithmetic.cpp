#include <algorithm>

#include "casts/conversion.h"
#include "casts/narrow.h"
#include "functions/math/arithmetic.h"
#include "types/decimal.h"

namespace skiff {
namespace {
using enum Operation;

/// The digits that the exact result needs, which may be more than a type can have.
struct Digits {
  int precision;
  int scale;
};

Digits exact_digits(Operation operation, const Type& left, const Type& right) {
  const int left_whole = left.precision() - left.scale();
  const int right_whole = right.precision() - right.scale();
  const int scale = std::max(left.scale(), right.scale());
  if (operation == kMultiply) return {left.precision() + right.precision() + 1, left.scale() + right.scale()};
  if (operation == kAdd || operation == kSubtract)
    return {std::max(left_whole, right_whole) + scale + 1, scale};
  if (operation != kDivide) return {std::min(left_whole, right_whole) + scale, scale};
  const int quotient_scale = std::max(6, left.scale() + right.precision() + 1);
  return {left_whole + right.scale() + quotient_scale, quotient_scale};
}

Type result_type(Operation operation, const Type& left, const Type& right, const CallSite& call) {
  const Digits exact = exact_digits(operation, left, right);
  if (call.settings.text("spark.sql.decimalOperations.allowPrecisionLoss") != "false")
    return adjusted_decimal(exact.precision, exact.scale);
  if (operation != kDivide) return bounded_decimal(exact.precision, exact.scale);
  const int whole = std::min(Type::kMaxPrecision, exact.precision - exact.scale);
  int scale = std::min(Type::kMaxPrecision, exact.scale);
  if (whole + scale <= Type::kMaxPrecision) return Type::decimal(whole + scale, scale);
  scale -= ((whole + scale - Type::kMaxPrecision) / 2) + 1;
  return Type::decimal(Type::kMaxPrecision, scale);
}

/// The checked form, for values of any size.
struct WideOperation {
  Operation operation;
  int left_scale;
  int right_scale;
  int scale;
  int precision;

  std::optional<Int128> operator()(Int128 left, Int128 right) const {
    const auto result = compute(left, right);
    return result && fits_precision(*result, precision) ? result : std::nullopt;
  }

  std::optional<Int128> compute(Int128 left, Int128 right) const {
    if (operation == kMultiply) return multiply_decimals(left, right, left_scale + right_scale - scale);
    if (operation < kMultiply)
      return add_decimals(left, left_scale, operation == kAdd ? right : -right, right_scale, scale);
    if (right == 0) return std::nullopt;
    if (operation == kDivide) return divide_decimals(left, right, scale + right_scale - left_scale);
    const Int128 rest = decimal_remainder(left, left_scale, right, right_scale);
    if (operation == kRemainder || rest >= 0 || right < 0) return rest;
    return add_decimals(rest, scale, right, right_scale, scale);
  }
};

ScalarFunction bind_quotient(const CallSite& call, Arithmetic arithmetic, const Type& left,
                             const Type& right) {
  const auto quotient = [shift = right.scale() - left.scale()](Int128 dividend, Int128 divisor) {
    return divisor == 0 ? std::nullopt : divide_decimals(dividend, divisor, shift, Rounding::kDown);
  };
  return bind_scalar(call, {left, right}, TypeId::kLong, lift(quotient, arithmetic.on_bad_row(TypeId::kLong)),
                     arithmetic.traits(call, true));
}
}  // namespace

ScalarFunction bind_decimal_arithmetic(const CallSite& call, Arithmetic arithmetic, const Type& left_given,
                                       const Type& right_given) {
  const Type left = decimal_type_for(left_given);
  const Type right = decimal_type_for(right_given);
  const Operation operation = arithmetic.operation;
  if (operation == kQuotient) return bind_quotient(call, arithmetic, left, right);
  const Digits exact = exact_digits(operation, left, right);
  const Type type = result_type(operation, left, right, call);
  Kernel kernel = lift(WideOperation{operation, left.scale(), right.scale(), type.scale(), type.precision()},
                       arithmetic.on_bad_row(type));
  // What fits 64 bits fits the type, which has room for the exact result or else 38 digits.
  if (!arithmetic.divides() && type.scale() == exact.scale) {
    const Int128 left_factor = kPowersOfTen[type.scale() - left.scale()];
    const Int128 right_factor =
        kPowersOfTen[type.scale() - right.scale()] * (operation == kSubtract ? -1 : 1);
    kernel = [=, wide = std::move(kernel)](const KernelCall& batch) {
      const VectorPtr result =
          operation == kMultiply ? narrow_product(batch) : narrow_sum(batch, left_factor, right_factor);
      return result ? result : wide(batch);
    };
  }
  const bool may_overflow =
      type.precision() - type.scale() < exact.precision - exact.scale || operation == kPositiveRemainder;
  return bind_scalar(call, {left, right}, type, std::move(kernel),
                     arithmetic.traits(call, may_overflow) | kNarrow |
                         only_if(arithmetic.mode != CastMode::kAnsi, kNullable));
}
}  // namespace skiff
