#pragma once
#include "casts/cast.h"
#include "functions/scalar.h"

// The parts of the arithmetic operators, one for each kind of operand.
namespace skiff {
enum class Operation : uint8_t {
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kQuotient,
  kRemainder,
  kPositiveRemainder
};

struct Arithmetic {
  Operation operation;
  CastMode mode;  ///< What becomes of an overflow or a zero divisor.

  bool divides() const { return operation >= Operation::kDivide; }
  /// In ANSI mode, raises for a zero divisor or else an overflow of `type`.
  OnBadRow on_bad_row(const Type& type) const;
  /// The traits of a call, given whether its result can overflow.
  Trait traits(const CallSite& call, bool may_overflow) const;
};

/// Both types are decimals.
ScalarFunction bind_decimal_arithmetic(const CallSite& call, Arithmetic arithmetic, const Type& left,
                                       const Type& right);
/// Empty unless the operands are dates, times or intervals that go together.
std::optional<ScalarFunction> bind_temporal_arithmetic(const CallSite& call, Arithmetic arithmetic);
}  // namespace skiff
