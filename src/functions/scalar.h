#pragma once
#include "casts/coercion.h"
#include "errors/spark_error.h"
#include "functions/registry.h"
#include "vector/lift.h"

// What a file of scalar functions is written with.
namespace skiff {
/// How a function differs from a plain one, which is null exactly if an argument is and never throws.
enum Trait : uint8_t {
  kPlain = 0,
  kNullable = 1,   ///< Spark marks the result nullable whatever the arguments.
  kRaises = 2,     ///< The kernel may throw.
  kSeesNulls = 4,  ///< A null argument need not make the result null.
  kNeverNull = 12,
  kNarrow = 16,    ///< The kernel takes narrow decimals.
  kVolatile = 32,  ///< The result depends on the row's place.
};
constexpr Trait operator|(Trait left, Trait right) { return static_cast<Trait>(int{left} | int{right}); }
constexpr Trait only_if(bool condition, Trait trait) { return condition ? trait : kPlain; }

/// A call whose arguments are implicitly cast to `parameters`, the last of which repeats as needed. Throws
/// Spark's error if one cannot be.
ScalarFunction bind_scalar(const CallSite& call, std::vector<Type> parameters, Type type, Kernel kernel,
                           Trait traits = kPlain);

/// A function with one signature. `defaults` stand in for its last arguments.
FunctionEntry fixed(std::string_view description, std::vector<Type> parameters, Type type, Kernel kernel,
                    Trait traits = kPlain, std::vector<Value> defaults = {});
/// A function whose binder looks at the arguments or the settings.
FunctionEntry overloaded(std::string_view description, int min_arguments, int max_arguments,
                         ScalarBinder binder);

/// Supplies `defaults` for those of the last of `arity` arguments that a call leaves out.
Kernel with_defaults(Kernel kernel, size_t arity, std::vector<Value> defaults);
/// Gives `value` for every row.
Kernel constant_kernel(Value value);

inline const Type& type_of(const CallSite& call, size_t index) { return call.arguments[index].type; }
std::vector<Type> types_of(const CallSite& call);
/// The argument cast to `type`, if it is a constant that is not null.
std::optional<Value> constant_as(const CallSite& call, size_t index, const Type& type);
/// As `constant_argument`, for the functions that Spark refuses with NON_FOLDABLE_ARGUMENT.
const Value& literal_argument(const CallSite& call, size_t index);
[[noreturn]] void throw_not_literal(const CallSite& call, size_t index);
/// The type of an argument that must be a number; a string or a NULL is taken as a double.
Type numeric_type(const CallSite& call, size_t index);
/// The type that the given arguments have in common; else throws DATATYPE_MISMATCH.DATA_DIFF_TYPES.
Type common_type_of(const CallSite& call, std::span<const Type> types);
/// Throws DATATYPE_MISMATCH.INVALID_ORDERING_TYPE for a type that cannot be compared.
void require_orderable(std::string_view function, const Type& type);

/// DATATYPE_MISMATCH with the given sub-condition.
[[noreturn]] void throw_mismatch(std::string_view function, std::string_view sub_condition,
                                 std::string_view message);
[[noreturn]] void throw_argument_count(std::string_view function, std::string_view wanted, size_t given);
/// INVALID_PARAMETER_VALUE with the given sub-condition.
[[noreturn]] void throw_bad_parameter(std::string_view function, std::string_view sub_condition,
                                      std::string_view message, ErrorKind kind = ErrorKind::kRuntime);
[[noreturn]] void throw_index_of_zero();
/// ARITHMETIC_OVERFLOW.
[[noreturn]] void throw_overflow(std::string_view what);
}  // namespace skiff
