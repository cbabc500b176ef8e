#include "vector/lift.h"

#include <algorithm>

#include "vector/builder.h"
#include "vector/dispatch.h"
#include "vector/rearrange.h"

namespace skiff {
LiftedCall::LiftedCall(const KernelCall& call, std::span<const Physical> parameters, Physical result,
                       const OnBadRow& on_bad_row)
    : call_(call), on_bad_row_(on_bad_row), result_(make_flat(call.type, call.rows, result)) {
  SKIFF_CHECK(call.arguments.size() >= parameters.size());
  arguments_.reserve(parameters.size());
  for (size_t i = 0; i < parameters.size(); ++i) {
    const VectorPtr& argument = call.arguments[i];
    const bool fits = argument->flat().physical == parameters[i];
    arguments_.push_back(fits ? argument : convert_slots(argument, argument->type, parameters[i]));
  }
  result_->validity = joint_validity(call);
  if (result_->validity) std::memset(result_->values.as<char>(), 0, call.rows * slot_bytes(result));
  if (result == Physical::kString) result_->heap = heap_ = std::make_shared<StringHeap>();
}

void LiftedCall::borrow_strings() {
  for (const VectorPtr& argument : arguments_) heap_->hold(argument->flat().heap);
}

void LiftedCall::reject(RowIndex row) {
  if (on_bad_row_) {
    std::vector<Value> values;
    for (const VectorPtr& argument : call_.arguments) values.push_back(value_at(*argument, row));
    on_bad_row_(values);
  }
  const size_t bytes = slot_bytes(result_->physical);
  std::memset(result_->values.as<char>() + (row * bytes), 0, bytes);
  result_->set_null(row);
}

VectorPtr LiftedCall::finish() {
  const Physical physical = call_.type.physical();
  return result_->physical == physical ? result_ : convert_slots(result_, call_.type, physical);
}

Kernel lift_values(std::function<Value(std::span<const Value>, const Type&)> fn) {
  return [fn = std::move(fn)](const KernelCall& call) -> VectorPtr {
    VectorBuilder result(call.type, call.rows);
    std::vector<Value> values(call.arguments.size());
    for (RowIndex row = 0; row < call.rows; ++row) {
      for (size_t i = 0; i < values.size(); ++i) {
        if (row == 0 || !call.arguments[i]->is_constant()) values[i] = value_at(*call.arguments[i], row);
      }
      result.append(fn(values, call.type));
    }
    return result.finish();
  };
}

VectorPtr run_kernel(const Kernel& kernel, const std::vector<VectorPtr>& arguments, const Type& type) {
  std::shared_ptr<void> state;
  return flatten(kernel({.arguments = arguments, .rows = arguments[0]->size, .type = type, .state = &state}));
}

Buffer joint_validity(const KernelCall& call) {
  const size_t bytes = Vector::validity_bytes(call.rows);
  Buffer validity;
  for (const VectorPtr& argument : call.arguments) {
    if (!argument || !argument->may_have_nulls()) continue;
    if (argument->is_constant()) {
      if (argument->base->is_null(0)) return Buffer::filled(bytes, 0);
      continue;
    }
    if (!validity) validity = Buffer::filled(bytes, 0xff);
    auto* words = validity.as<uint64_t>();
    const auto* theirs = argument->validity.as<uint64_t>();
    for (size_t word = 0; word < bytes / 8; ++word) words[word] &= theirs[word];
  }
  return validity;
}

VectorPtr convert_slots(const VectorPtr& vector, const Type& type, Physical physical) {
  if (vector->is_constant())
    return make_constant(convert_slots(slice_rows(vector->base, 0, 1), type, physical), vector->size);
  const MutableVectorPtr result = make_flat(type, vector->size, physical);
  result->validity = vector->validity;
  if (physical >= vector->physical && is_integer(physical)) result->magnitude_bits = vector->magnitude_bits;
  dispatch_number(vector->physical, [&]<class From>() {
    dispatch_number(physical, [&]<class To>() {
      if constexpr (std::is_floating_point_v<From> && !std::is_floating_point_v<To>) {
        SKIFF_UNREACHABLE();
      } else {
        std::transform(vector->data<From>(), vector->data<From>() + vector->size, result->data<To>(),
                       [](From slot) { return static_cast<To>(slot); });
      }
    });
  });
  return result;
}
}  // namespace skiff
