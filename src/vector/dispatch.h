#pragma once
#include <type_traits>

#include "errors/spark_error.h"
#include "vector/vector.h"

namespace skiff {
/// Calls `fn.template operator()<T>()`, as in `[&]<class T>() {...}`, with the C++ type of an integer slot.
template <class Fn>
decltype(auto) dispatch_integer(Physical physical, const Fn& fn) {
  switch (physical) {
    case Physical::kInt8:
      return fn.template operator()<int8_t>();
    case Physical::kInt16:
      return fn.template operator()<int16_t>();
    case Physical::kInt32:
      return fn.template operator()<int32_t>();
    case Physical::kInt64:
      return fn.template operator()<int64_t>();
    case Physical::kInt128:
      return fn.template operator()<Int128>();
    default:
      SKIFF_UNREACHABLE();
  }
}

/// The same for integers, float and double.
template <class Fn>
decltype(auto) dispatch_number(Physical physical, const Fn& fn) {
  if (physical == Physical::kFloat) return fn.template operator()<float>();
  if (physical == Physical::kDouble) return fn.template operator()<double>();
  return dispatch_integer(physical, fn);
}

/// The same for all that is not nested: numbers and StringView.
template <class Fn>
decltype(auto) dispatch_scalar(Physical physical, const Fn& fn) {
  if (physical == Physical::kString) return fn.template operator()<StringView>();
  return dispatch_number(physical, fn);
}

inline bool is_integer(Physical physical) { return physical <= Physical::kInt128; }
inline bool is_scalar(Physical physical) { return physical <= Physical::kString; }
}  // namespace skiff
