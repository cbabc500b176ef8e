#pragma once
#include "vector/lift.h"

// Kernels whose result is new text, written without an allocation for each row.
namespace skiff {
namespace lifting {
template <class Fn, class Result, class... Parameters>
VectorPtr run_writing(const Fn& fn, Result (Fn::* /*signature*/)(std::string&, Parameters...) const,
                      const KernelCall& call, const OnBadRow& on_bad_row) {
  static constexpr Physical kParameters[] = {physical_of<Parameters>()...};
  LiftedCall lifted(call, kParameters, Physical::kString, on_bad_row);
  const auto loop = [&](Reader<Parameters>... readers) {
    std::string text;
    Vector& result = lifted.result();
    for (RowIndex row = 0; row < call.rows; ++row) {
      if (result.is_null(row)) continue;
      text.clear();
      if constexpr (std::is_void_v<Result>) {
        fn(text, readers[row]...);
      } else if (!fn(text, readers[row]...)) {
        lifted.reject(row);
        continue;
      }
      result.data<StringView>()[row] = lifted.heap().add(text);
    }
  };
  [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
    loop(Reader<Parameters>(lifted.argument(kIndex))...);
  }(std::index_sequence_for<Parameters...>{});
  return lifted.finish();
}
}  // namespace lifting

/// As `map_rows`, for a lambda that appends its result to its first parameter, an empty `std::string&`. It
/// returns nothing, or false for a bad row.
template <class Fn>
VectorPtr write_rows(const KernelCall& call, const Fn& fn, const OnBadRow& on_bad_row = {}) {
  return lifting::run_writing(fn, &Fn::operator(), call, on_bad_row);
}

/// `write_rows` as a kernel.
template <class Fn>
Kernel lift_writing(Fn fn, OnBadRow on_bad_row = {}) {
  return [fn = std::move(fn), on_bad_row = std::move(on_bad_row)](const KernelCall& call) {
    return write_rows(call, fn, on_bad_row);
  };
}

/// The same for a plain function.
template <class Result, class... Parameters>
Kernel lift_writing(Result (*fn)(std::string&, Parameters...), OnBadRow on_bad_row = {}) {
  return lift_writing([fn](std::string& out, Parameters... values) { return fn(out, values...); },
                      std::move(on_bad_row));
}
}  // namespace skiff
