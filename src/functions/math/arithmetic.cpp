#include "functions/math/arithmetic.h"

#include <cmath>

#include "casts/conversion.h"
#include "casts/narrow.h"
#include "functions/math/family.h"
#include "types/interval_text.h"
#include "types/value_text.h"
#include "vector/clones.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
using enum TypeId;
using enum Operation;

bool is_zero(const Value& value) { return value.integer() == 0 && value.real() == 0; }

Kernel integer_sum_or_product(Arithmetic arithmetic, const Type& type) {
  const Operation operation = arithmetic.operation;
  const Physical slot = type.physical();
  const bool wraps = arithmetic.mode == CastMode::kLegacy;
  const Kernel row_by_row = lift(
      [=](int64_t left, int64_t right) {
        const Int128 wide = left;
        const Int128 exact =
            operation == kMultiply ? wide * right : wide + (operation == kAdd ? right : -Int128{right});
        return wraps || fits_slot(exact, slot) ? std::optional(static_cast<int64_t>(exact)) : std::nullopt;
      },
      arithmetic.on_bad_row(type));
  return [=](const KernelCall& call) {
    VectorPtr result =
        operation == kMultiply ? narrow_product(call) : narrow_sum(call, 1, operation == kAdd ? 1 : -1);
    if (!result || (!wraps && result->magnitude_bits >= 8 * slot_bytes(slot))) return row_by_row(call);
    return slot == Physical::kInt64 ? result : convert_slots(result, call.type, slot);
  };
}

Kernel integer_division(Arithmetic arithmetic, const Type& type) {
  if (arithmetic.operation == kQuotient) {
    return lift(
        [wraps = arithmetic.mode == CastMode::kLegacy](int64_t left,
                                                       int64_t right) -> std::optional<int64_t> {
          if (right == -1 && left == INT64_MIN) return wraps ? std::optional(left) : std::nullopt;
          return right == 0 ? std::nullopt : std::optional(left / right);
        },
        arithmetic.on_bad_row(type));
  }
  return lift(
      [positive = arithmetic.operation == kPositiveRemainder](int64_t left,
                                                              int64_t right) -> std::optional<int64_t> {
        if (right == 0) return std::nullopt;
        if (right == -1) return 0;  // The smallest value % -1 traps on x86.
        const int64_t rest = left % right;
        return positive && rest < 0 && right > 0 ? rest + right : rest;
      },
      arithmetic.on_bad_row(type));
}

SKIFF_SIMD_CLONES void real_loop(Operation operation, const double* left, const double* right,
                                 double* __restrict out, size_t count) {
  if (operation == kAdd) {
    for (size_t i = 0; i < count; ++i) out[i] = left[i] + right[i];
  } else if (operation == kSubtract) {
    for (size_t i = 0; i < count; ++i) out[i] = left[i] - right[i];
  } else {
    for (size_t i = 0; i < count; ++i) out[i] = left[i] * right[i];
  }
}

/// Floats are computed as doubles, which round to the same results.
Kernel real_sum_or_product(Operation operation) {
  return [operation](const KernelCall& call) -> VectorPtr {
    const bool single = call.type.is(kFloat);
    const auto doubles = [&](const VectorPtr& vector) {
      return flatten(single ? convert_slots(vector, kDouble, Physical::kDouble) : vector);
    };
    const MutableVectorPtr result = make_flat(kDouble, call.rows);
    result->validity = joint_validity(call);
    real_loop(operation, doubles(call.arguments[0])->data<double>(),
              doubles(call.arguments[1])->data<double>(), result->data<double>(), call.rows);
    return single ? convert_slots(result, kFloat, Physical::kFloat) : result;
  };
}

Kernel real_division(Arithmetic arithmetic, const Type& type) {
  return lift(
      [operation = arithmetic.operation](double left, double right) -> std::optional<double> {
        if (right == 0) return std::nullopt;
        if (operation == kDivide) return left / right;
        const double rest = std::fmod(left, right);
        return operation == kPositiveRemainder && rest < 0 ? std::fmod(rest + right, right) : rest;
      },
      arithmetic.on_bad_row(type));
}

/// The type that both operands are cast to. Of decimals, only the kind counts.
Type operand_type(const CallSite& call, Operation operation) {
  const bool ansi = call.settings.ansi;
  const auto read = [&](size_t index) {
    return !ansi && type_of(call, index).is(kString) ? kDouble : type_of(call, index);
  };
  const std::string types = str_cat('"', type_of(call, 0).sql(), "\" and \"", type_of(call, 1).sql(), '"');
  std::optional<Type> type = common_type(read(0), read(1), ansi);
  if (!type || (type->is(kString) && read(0) != read(1) && !read(0).is(kNull) && !read(1).is(kNull)))
    throw_mismatch(call.name, "BINARY_OP_DIFF_TYPES", "its operands are " + types);
  if (type->is(kNull)) type = operation == kQuotient ? kLong : kDouble;
  if (!type->is_numeric() || (operation == kQuotient && type->is_floating())) {
    const auto adapts = [&](size_t index) {
      return read(index).is(kString) || (read(index).is(kNull) && !is_ansi_interval(*type));
    };
    const bool apart = read(0).id() != read(1).id() && !adapts(0) && !adapts(1);
    throw_mismatch(call.name, apart ? "BINARY_OP_DIFF_TYPES" : "BINARY_OP_WRONG_TYPE",
                   "it does not take " + types);
  }
  if (type->is(kDecimal)) return *type;
  if (operation == kDivide) return kDouble;
  return operation == kQuotient ? kLong : *type;
}

ScalarFunction bind_arithmetic(const CallSite& call, Arithmetic arithmetic) {
  if (auto temporal = bind_temporal_arithmetic(call, arithmetic)) return *temporal;
  const Type type = operand_type(call, arithmetic.operation);
  if (type.is(kDecimal)) {
    const auto own = [&](size_t index) {
      return type_of(call, index).is(kNull) ? type : type_of(call, index);
    };
    return bind_decimal_arithmetic(call, arithmetic, own(0), own(1));
  }
  Kernel kernel;
  if (type.is_floating()) {
    kernel =
        arithmetic.divides() ? real_division(arithmetic, type) : real_sum_or_product(arithmetic.operation);
  } else {
    kernel =
        arithmetic.divides() ? integer_division(arithmetic, type) : integer_sum_or_product(arithmetic, type);
  }
  return bind_scalar(call, {type}, type, std::move(kernel),
                     arithmetic.traits(call, type.is_integral() && arithmetic.operation < kRemainder));
}

/// `negative` and `abs`.
ScalarFunction bind_sign_change(const CallSite& call, bool absolute) {
  const Type& given = type_of(call, 0);
  if (given.is(kCalendarInterval) && !absolute) {
    return bind_scalar(
        call, {given}, given, lift([](Int128 slot) {
          const CalendarInterval value = unpack_interval(slot);
          if (value.months == INT32_MIN || value.days == INT32_MIN || value.microseconds == INT64_MIN)
            throw_overflow("INTERVAL");
          return pack_interval({-value.months, -value.days, -value.microseconds});
        }),
        kRaises);
  }
  const Type type = is_ansi_interval(given) ? given : numeric_type(call, 0);
  if (type.is_floating())
    return bind_scalar(call, {type}, type,
                       lift([=](double value) { return absolute ? std::abs(value) : -value; }));
  const bool checked = !type.is(kDecimal) && (call.settings.ansi || is_ansi_interval(type));
  return bind_scalar(call, {type}, type, lift([=, slot = type.physical()](Int128 value) {
                       const Int128 result = absolute && value > 0 ? value : -value;
                       if (!checked || fits_slot(result, slot)) return result;
                       if (is_ansi_interval(type) && !absolute)
                         throw SparkError(ErrorKind::kArithmetic,
                                          "INTERVAL_ARITHMETIC_OVERFLOW.WITHOUT_SUGGESTION",
                                          "The interval has no negative.");
                       throw_overflow(type.sql());
                     }),
                     only_if(checked, kRaises));
}

FunctionEntry binary_operator(std::string_view description, Operation operation,
                              std::optional<CastMode> mode = {}) {
  return overloaded(description, 2, 2, [=](const CallSite& call) {
    return bind_arithmetic(call, {operation, mode.value_or(default_cast_mode(call.settings))});
  });
}
}  // namespace

OnBadRow Arithmetic::on_bad_row(const Type& type) const {
  if (mode != CastMode::kAnsi) return {};
  return [*this, type](std::span<const Value> values) {
    if (divides() && is_zero(values[1])) {
      const bool remainder = operation >= kRemainder;
      throw SparkError(
          ErrorKind::kArithmetic, remainder ? "REMAINDER_BY_ZERO" : "DIVIDE_BY_ZERO",
          str_cat("The divisor is zero. `", remainder ? "try_mod" : "try_divide", "` gives NULL for that."),
          {{"config", "\"spark.sql.ansi.enabled\""}});
    }
    const std::string text =
        str_cat(to_sql(values[0]), ' ', "+-*//%%"[static_cast<int>(operation)], ' ', to_sql(values[1]));
    if (type.is(kDecimal)) throw_too_many_digits(text, type);
    if (!type.is(kByte) && !type.is(kShort)) throw_overflow(str_cat(type.sql(), " in ", text));
    throw SparkError(ErrorKind::kArithmetic, "BINARY_ARITHMETIC_OVERFLOW",
                     str_cat(text, " overflows ", type.sql(), '.'));
  };
}

Trait Arithmetic::traits(const CallSite& call, bool may_overflow) const {
  const std::optional<Value>& right = call.arguments[1].constant;
  const bool may_be_zero = divides() && (!right || is_zero(*right));
  return only_if(divides() || mode == CastMode::kTry, kNullable) |
         only_if(mode == CastMode::kAnsi && (may_overflow || may_be_zero), kRaises);
}

void register_arithmetic(FunctionRegistry& registry) {
  constexpr CastMode kTry = CastMode::kTry;
  registry.add({"+"}, binary_operator("The sum.", kAdd));
  registry.add({"-"}, binary_operator("The difference.", kSubtract));
  registry.add({"*"}, binary_operator("The product.", kMultiply));
  registry.add({"/"}, binary_operator("The quotient, as a double or a decimal.", kDivide));
  registry.add({"div"}, binary_operator("The whole part of the quotient.", kQuotient));
  registry.add({"%", "mod"}, binary_operator("The remainder, with the dividend's sign.", kRemainder));
  registry.add({"pmod"}, binary_operator("The remainder, made positive.", kPositiveRemainder));
  registry.add({"try_add"}, binary_operator("The sum, or NULL if it overflows.", kAdd, kTry));
  registry.add({"try_subtract"},
               binary_operator("The difference, or NULL if it overflows.", kSubtract, kTry));
  registry.add({"try_multiply"}, binary_operator("The product, or NULL if it overflows.", kMultiply, kTry));
  registry.add({"try_divide"}, binary_operator("The quotient, or NULL for a zero divisor.", kDivide, kTry));
  registry.add({"try_mod"}, binary_operator("The remainder, or NULL for a zero divisor.", kRemainder, kTry));
  registry.add({"negative", "unary-"},
               overloaded("The value with its sign reversed.", 1, 1,
                          [](const CallSite& call) { return bind_sign_change(call, false); }));
  registry.add({"abs"}, overloaded("The value without its sign.", 1, 1,
                                   [](const CallSite& call) { return bind_sign_change(call, true); }));
  registry.add({"positive"}, overloaded("The value itself.", 1, 1, [](const CallSite& call) {
                 const Type& given = type_of(call, 0);
                 const Type type =
                     is_ansi_interval(given) || given.is(kCalendarInterval) ? given : numeric_type(call, 0);
                 return bind_scalar(call, {type}, type,
                                    [](const KernelCall& batch) { return batch.arguments[0]; });
               }));
}
}  // namespace skiff
