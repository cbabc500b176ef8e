#pragma once
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "types/value.h"
#include "vector/kernel.h"

// Turns a function of one row into a kernel. Only the loop is a template, and there is one for each function.
namespace skiff {
/// Hears the arguments of a row for which the function gave no value. It throws, or else the row is null.
using OnBadRow = std::function<void(std::span<const Value>)>;

/// One call of a lifted function: all that does not depend on the function.
class LiftedCall {
 public:
  LiftedCall(const KernelCall& call, std::span<const Physical> parameters, Physical result,
             const OnBadRow& on_bad_row);

  const Vector& argument(size_t index) const { return *arguments_[index]; }
  Vector& result() { return *result_; }
  StringHeap& heap() { return *heap_; }
  /// Lets the result point into the arguments' strings.
  void borrow_strings();
  void reject(RowIndex row);
  VectorPtr finish();

 private:
  const KernelCall& call_;
  const OnBadRow& on_bad_row_;
  std::vector<VectorPtr> arguments_;
  MutableVectorPtr result_;
  std::shared_ptr<StringHeap> heap_;
};

namespace lifting {
template <class T>
constexpr Physical physical_of() {
  if constexpr (std::is_floating_point_v<T>) {
    return sizeof(T) == 4 ? Physical::kFloat : Physical::kDouble;
  } else if constexpr (std::is_class_v<T>) {
    return Physical::kString;
  } else {
    return static_cast<Physical>(__builtin_ctz(sizeof(T)));
  }
}

template <class T>
class Reader {
 public:
  explicit Reader(const Vector& vector)
      : slots_(vector.flat().data<Slot>()), mask_(vector.is_constant() ? 0 : ~RowIndex{0}) {}
  T operator[](RowIndex row) const {
    if constexpr (std::is_class_v<T>) {
      return slots_[row & mask_].view();
    } else {
      return slots_[row & mask_];
    }
  }

 private:
  using Slot = std::conditional_t<std::is_class_v<T>, StringView, T>;
  const Slot* slots_;
  RowIndex mask_;
};

template <class T>
T plain(std::optional<T>*);
template <class T>
T plain(T*);

template <class Result, class Fn, class... Readers>
void loop(const Fn& fn, LiftedCall& call, Readers... readers) {
  using Plain = decltype(plain(static_cast<Result*>(nullptr)));
  using Slot = std::conditional_t<std::is_class_v<Plain>, StringView, Plain>;
  if constexpr (std::is_same_v<Plain, std::string_view>) call.borrow_strings();
  const RowIndex rows = call.result().size;
  auto* slots = call.result().data<Slot>();
  const auto* valid = call.result().validity.as<uint64_t>();
  for (RowIndex row = 0; row < rows; ++row) {
    if (valid && ((valid[row / 64] >> (row % 64)) & 1) == 0) continue;
    const std::optional<Plain> value = fn(readers[row]...);
    if (!value) [[unlikely]] {
      call.reject(row);
    } else if constexpr (std::is_same_v<Plain, std::string>) {
      slots[row] = call.heap().add(*value);
    } else if constexpr (std::is_same_v<Plain, std::string_view>) {
      slots[row] = StringView::padded(value->data(), static_cast<uint32_t>(value->size()));
    } else {
      slots[row] = *value;
    }
  }
}

template <class Fn, class Result, class... Parameters>
VectorPtr run(const Fn& fn, Result (Fn::* /*signature*/)(Parameters...) const, const KernelCall& call,
              const OnBadRow& on_bad_row) {
  static constexpr Physical kParameters[] = {physical_of<Parameters>()...};
  LiftedCall lifted(call, kParameters, physical_of<decltype(plain(static_cast<Result*>(nullptr)))>(),
                    on_bad_row);
  [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
    loop<Result>(fn, lifted, Reader<Parameters>(lifted.argument(kIndex))...);
  }(std::index_sequence_for<Parameters...>{});
  return lifted.finish();
}
}  // namespace lifting

/// Runs the lambda `fn` on each row in which no argument is null; the other rows are null.
///
/// Its parameters are numbers, bool or std::string_view. Its result is a number, bool, std::string, a
/// std::string_view of a part of an argument, or an optional of one of those, which is empty for a bad row.
/// Numbers are converted to and from the vectors' slots, so one function of int64_t serves all integer types;
/// a result that is too wide wraps.
template <class Fn>
VectorPtr map_rows(const KernelCall& call, const Fn& fn, const OnBadRow& on_bad_row = {}) {
  return lifting::run(fn, &Fn::operator(), call, on_bad_row);
}

/// `map_rows` as a kernel.
template <class Fn>
Kernel lift(Fn fn, OnBadRow on_bad_row = {}) {
  return [fn = std::move(fn), on_bad_row = std::move(on_bad_row)](const KernelCall& call) {
    return map_rows(call, fn, on_bad_row);
  };
}

/// The same for a plain function.
template <class Result, class... Parameters>
Kernel lift(Result (*fn)(Parameters...), OnBadRow on_bad_row = {}) {
  return lift([fn](Parameters... values) { return fn(values...); }, std::move(on_bad_row));
}

/// The slow and general form, for any number and type of arguments. `fn` sees nulls too.
Kernel lift_values(std::function<Value(std::span<const Value> arguments, const Type& type)> fn);

/// Runs a kernel on flat or constant vectors, at least one of them flat. The result is flat.
VectorPtr run_kernel(const Kernel& kernel, const std::vector<VectorPtr>& arguments, const Type& type);
/// The rows in which no argument is null, in a bitmap of the caller's own; absent if that is all of them.
Buffer joint_validity(const KernelCall& call);
/// A flat or constant vector of numbers with its slots converted as C++ converts them.
VectorPtr convert_slots(const VectorPtr& vector, const Type& type, Physical physical);
}  // namespace skiff
