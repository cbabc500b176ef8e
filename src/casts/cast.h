#pragma once
#include <optional>

#include "types/sql_settings.h"
#include "types/value.h"
#include "vector/kernel.h"

namespace skiff {
/// What becomes of a value that does not fit. kLegacy and kAnsi also differ in which casts exist.
enum class CastMode : uint8_t { kLegacy, kAnsi, kTry };

/// Whether Spark allows the cast.
bool can_cast(const Type& from, const Type& to, CastMode mode);

/// Whether Spark marks the result nullable even if the value is not, in the legacy and ANSI modes alike.
bool cast_may_give_null(const Type& from, const Type& to);
/// The mode of a cast that names none.
inline CastMode default_cast_mode(const SqlSettings& settings) {
  return settings.ansi ? CastMode::kAnsi : CastMode::kLegacy;
}

struct CastKernel {
  Kernel kernel;  ///< Takes narrow decimals.
  bool can_raise;
  bool can_give_null;  ///< For a value that is not null.
};

/// Requires: `can_cast`.
CastKernel make_cast_kernel(const Type& from, const Type& to, CastMode mode, const SqlSettings& settings);

/// The same for one value.
Value cast_value(const Value& value, const Type& to, CastMode mode, const SqlSettings& settings);

/// What a cast of a constant such as 'today' to a date or timestamp gives; empty for any other cast.
std::optional<Value> cast_special_datetime(const Value& constant, const Type& to,
                                           const SqlSettings& settings);

/// Each row of a vector of any encoding as `show()` prints it: a flat string vector with "NULL" for null.
VectorPtr to_pretty_strings(const VectorPtr& vector, const SqlSettings& settings);
}  // namespace skiff
