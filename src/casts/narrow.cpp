#include "casts/narrow.h"

#include <algorithm>
#include <bit>

#include "types/decimal.h"
#include "vector/clones.h"
#include "vector/dispatch.h"
#include "vector/lift.h"

namespace skiff {
namespace {
constexpr int kNarrowBits = 62;

template <class T>
SKIFF_SIMD_CLONES T fold_magnitudes(const T* slots, size_t count) {
  T folded = 0;
  for (size_t i = 0; i < count; ++i) folded |= static_cast<T>(slots[i] ^ (slots[i] >> ((sizeof(T) * 8) - 1)));
  return folded;
}

SKIFF_SIMD_CLONES void affine_loop(const int64_t* in, int64_t factor, int64_t addend, int64_t* __restrict out,
                                   size_t count) {
  if (factor == 1) {
    for (size_t i = 0; i < count; ++i) out[i] = addend + in[i];
  } else if (factor == -1) {
    for (size_t i = 0; i < count; ++i) out[i] = addend - in[i];
  } else {
    for (size_t i = 0; i < count; ++i) out[i] = addend + (in[i] * factor);
  }
}

SKIFF_SIMD_CLONES void sum_loop(const int64_t* left, int64_t left_factor, const int64_t* right,
                                int64_t right_factor, int64_t* __restrict out, size_t count) {
  for (size_t i = 0; i < count; ++i) out[i] = (left[i] * left_factor) + (right[i] * right_factor);
}

SKIFF_SIMD_CLONES void product_loop(const int64_t* left, const int64_t* right, int64_t* __restrict out,
                                    size_t count) {
  for (size_t i = 0; i < count; ++i) out[i] = left[i] * right[i];
}

SKIFF_SIMD_CLONES void quotient_loop(const int64_t* in, double divisor, double* __restrict out,
                                     size_t count) {
  for (size_t i = 0; i < count; ++i) out[i] = static_cast<double>(in[i]) / divisor;
}

int measure(const Vector& vector) {
  return dispatch_integer(vector.flat().physical, [&]<class T>() {
    return magnitude_of(fold_magnitudes(vector.flat().data<T>(), vector.is_constant() ? 1 : vector.size));
  });
}

/// The bits that multiplying by `factor` adds.
int growth(Int128 factor) { return factor == 1 ? 0 : magnitude_of(factor < 0 ? -factor : factor); }

/// An argument as 64-bit slots.
class NarrowSlots {
 public:
  explicit NarrowSlots(const VectorPtr& vector)
      : vector_(vector->flat().physical == Physical::kInt64
                    ? vector
                    : convert_slots(vector, vector->type, Physical::kInt64)) {}
  bool is_constant() const { return vector_->is_constant(); }
  const int64_t* data() const { return vector_->flat().data<int64_t>(); }

 private:
  VectorPtr vector_;
};

/// The bits of a result, from the arguments' known bounds or, if those are too loose, from their values.
template <class Fn>
int result_bits(const KernelCall& call, const Fn& combine) {
  const Vector& left = *call.arguments[0];
  const Vector& right = *call.arguments[1];
  const int bits = combine(magnitude_of(left), magnitude_of(right));
  return bits <= kNarrowBits ? bits : combine(measure(left), measure(right));
}

MutableVectorPtr narrow_result(const KernelCall& call, int bits) {
  MutableVectorPtr result = make_flat(call.type, call.rows, Physical::kInt64);
  result->magnitude_bits = static_cast<uint8_t>(bits);
  result->validity = joint_validity(call);
  return result;
}
}  // namespace

int magnitude_of(Int128 value) {
  return std::max(1, static_cast<int>(std::bit_width(static_cast<UInt128>(value < 0 ? ~value : value))));
}

int magnitude_of(const Vector& integers) {
  return integers.is_flat() && integers.magnitude_bits != 0 ? integers.magnitude_bits : measure(integers);
}

VectorPtr narrow_scale(const KernelCall& call, Int128 factor, int max_bits) {
  const VectorPtr& input = call.arguments[0];
  const int bits = magnitude_of(*input) + growth(factor);
  if (bits > std::min(max_bits, kNarrowBits)) return nullptr;
  if (factor == 1 && input->physical == Physical::kInt64) {
    const auto same = std::make_shared<Vector>(*input);
    same->type = call.type;
    same->magnitude_bits = static_cast<uint8_t>(bits);
    return same;
  }
  const MutableVectorPtr result = narrow_result(call, bits);
  affine_loop(NarrowSlots(input).data(), static_cast<int64_t>(factor), 0, result->data<int64_t>(), call.rows);
  return result;
}

VectorPtr narrow_sum(const KernelCall& call, Int128 left_factor, Int128 right_factor) {
  const int bits = result_bits(call, [&](int left, int right) {
    return std::max(left + growth(left_factor), right + growth(right_factor)) + 1;
  });
  if (bits > kNarrowBits) return nullptr;
  const NarrowSlots left(call.arguments[0]);
  const NarrowSlots right(call.arguments[1]);
  const auto first = static_cast<int64_t>(left_factor);
  const auto second = static_cast<int64_t>(right_factor);
  const MutableVectorPtr result = narrow_result(call, bits);
  auto* out = result->data<int64_t>();
  if (left.is_constant()) {
    affine_loop(right.data(), second, *left.data() * first, out, call.rows);
  } else if (right.is_constant()) {
    affine_loop(left.data(), first, *right.data() * second, out, call.rows);
  } else {
    sum_loop(left.data(), first, right.data(), second, out, call.rows);
  }
  return result;
}

VectorPtr narrow_product(const KernelCall& call) {
  const int bits = result_bits(call, [](int left, int right) { return left + right + 1; });
  if (bits > kNarrowBits) return nullptr;
  NarrowSlots left(call.arguments[0]);
  NarrowSlots right(call.arguments[1]);
  if (left.is_constant()) std::swap(left, right);
  const MutableVectorPtr result = narrow_result(call, bits);
  if (right.is_constant()) {
    affine_loop(left.data(), *right.data(), 0, result->data<int64_t>(), call.rows);
  } else {
    product_loop(left.data(), right.data(), result->data<int64_t>(), call.rows);
  }
  return result;
}

VectorPtr narrow_to_double(const KernelCall& call, int scale) {
  const VectorPtr& input = call.arguments[0];
  if (scale > Type::kMaxNarrowPrecision || magnitude_of(*input) > 53) return nullptr;
  const MutableVectorPtr result = make_flat(call.type, call.rows);
  result->validity = input->validity;
  quotient_loop(NarrowSlots(input).data(), static_cast<double>(kPowersOfTen[scale]), result->data<double>(),
                call.rows);
  return result;
}
}  // namespace skiff
