#pragma once
#include "types/sql_settings.h"
#include "vector/kernel.h"

namespace skiff {
/// What becomes of a value that does not fit. kLegacy and kAnsi also differ in which casts exist.
enum class CastMode : uint8_t { kLegacy, kAnsi, kTry };

/// Whether Spark allows the cast.
bool can_cast(const Type& from, const Type& to, CastMode mode);

struct CastKernel {
  Kernel kernel;  ///< Takes narrow decimals.
  bool can_raise;
  bool can_give_null;  ///< For a value that is not null.
};

/// Requires: `can_cast`.
CastKernel make_cast_kernel(const Type& from, const Type& to, CastMode mode, const SqlSettings& settings);

/// Each row of a vector of any encoding as `show()` prints it: a flat string vector with "NULL" for null.
VectorPtr to_pretty_strings(const VectorPtr& vector, const SqlSettings& settings);
}  // namespace skiff
