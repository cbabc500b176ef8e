#pragma once
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "types/sql_settings.h"
#include "types/value.h"
#include "vector/kernel.h"

namespace skiff {
/// What a binder knows of an argument before coercion.
struct Argument {
  Type type;
  bool nullable = true;
  std::optional<Value> constant{};  ///< Set if the argument is a literal; the analyzer folds constants first.
  /// Set for a lambda: resolves its body for parameters of the given types and returns the body's type.
  std::function<Argument(const std::vector<Field>& parameters)> bind_lambda{};
  std::string_view column_name{};  ///< Set if the argument is a column or a field.
};

struct SortDirection {
  bool ascending = true;
  bool nulls_first = true;
};

/// A call as the user wrote it.
struct CallSite {
  std::string_view name;  ///< In lower case; one binder may serve several names.
  std::span<const Argument> arguments;
  const SqlSettings& settings;
  bool ignore_nulls = false;  ///< IGNORE NULLS was written.
  /// One for each key of WITHIN GROUP (ORDER BY ...). The keys are the last of `arguments`.
  std::span<const SortDirection> within_group{};
  bool distinct = false;
};

/// What a binder settles for any kind of function.
struct Signature {
  std::string name;  ///< The one name for all its aliases. Every cast is called "cast".
  /// What each argument is to be cast to before the call.
  std::vector<Type> argument_types;
  Type type;
  bool nullable = true;
  /// All else that decides the result, such as the ANSI mode, zone or seed. Calls are equal when their
  /// name, type, variant and arguments are.
  std::string variant{};
};

/// A scalar function, bound to argument types and settings.
struct ScalarFunction : Signature {
  Kernel kernel{};
  /// Whether some value of these types makes it throw. Only calls that cannot are moved onto other rows.
  bool can_raise = true;
  /// Whether a null in any argument makes the result null.
  bool propagates_null = true;
  /// Whether the kernel takes narrow decimals; if not, they are widened for it.
  bool accepts_narrow = false;
  /// False if the result depends on the row's place: `rand`, `spark_partition_id`. Each use then sees every
  /// row of a partition once, in order, and is never folded or moved.
  bool deterministic = true;
};
using ScalarFunctionPtr = std::shared_ptr<const ScalarFunction>;

class Accumulator;

struct AggregateFunction : Signature {
  std::function<std::unique_ptr<Accumulator>()> make_accumulator{};
  bool order_sensitive = false;     ///< `first`, `last`, `collect_list`.
  bool ignores_duplicates = false;  ///< DISTINCT changes nothing: `min`, `max`.
};
using AggregateFunctionPtr = std::shared_ptr<const AggregateFunction>;

struct WindowInput;

/// A function that exists only over a window: `rank`, `lag`.
struct WindowFunction : Signature {
  std::function<VectorPtr(const WindowInput&)> kernel{};
  bool uses_frame = false;  ///< Only `nth_value` does; the others refuse a frame of the user's.
};
using WindowFunctionPtr = std::shared_ptr<const WindowFunction>;
}  // namespace skiff
