#include "eval/predicates.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "types/collation.h"
#include "vector/compare.h"
#include "vector/dispatch.h"
#include "vector/rearrange.h"
#include "vector/simd.h"

namespace skiff {
namespace {
template <class T>
bool slot_less(const T& left, const T& right) {
  if constexpr (std::is_floating_point_v<T>) {
    return left < right || (!std::isnan(left) && std::isnan(right));
  } else {
    return left < right;
  }
}

template <class T>
bool slot_equal(const T& left, const T& right) {
  if constexpr (std::is_floating_point_v<T>) {
    return left == right || (std::isnan(left) && std::isnan(right));
  } else {
    return left == right;
  }
}

template <class T, class Test>
void flag_pairs(const Vector& left, const Vector& right, uint8_t* __restrict flags, const Test& test) {
  const T* mine = left.flat().data<T>();
  const T* theirs = right.flat().data<T>();
  const RowIndex rows = left.size;
  if (right.is_constant()) {
    for (RowIndex row = 0; row < rows; ++row) flags[row] = test(mine[row], theirs[0]);
  } else {
    for (RowIndex row = 0; row < rows; ++row) flags[row] = test(mine[row], theirs[row]);
  }
}

enum class Relation : uint8_t { kEqual, kLess, kGreater };

template <class T>
bool flag_with_simd(Relation relation, const Vector& left, const Vector& right, uint8_t* flags) {
  if constexpr (std::is_same_v<T, int32_t> || std::is_same_v<T, int64_t>) {
    const T* mine = left.data<T>();
    const T* theirs = right.flat().data<T>();
    if (!right.is_constant()) {
      if (relation == Relation::kGreater) std::swap(mine, theirs);
      if (relation != Relation::kEqual) simd::flag_less(mine, theirs, left.size, flags);
      return relation != Relation::kEqual;
    }
    constexpr T kMin = std::numeric_limits<T>::min();
    constexpr T kMax = std::numeric_limits<T>::max();
    const T bound = theirs[0];
    if (bound == kMin || bound == kMax) return false;
    const T low = relation == Relation::kLess ? kMin : bound + T{relation == Relation::kGreater};
    const T high = relation == Relation::kGreater ? kMax : bound - T{relation == Relation::kLess};
    simd::flag_between(mine, left.size, low, high, flags);
    return true;
  }
  return false;
}

/// `left` is flat.
Buffer flag_relation(Relation relation, const Vector& left, const Vector& right) {
  Buffer flags(left.size);
  if (!is_scalar(left.physical) || left.physical != right.physical || is_collated(left.type)) {
    for (RowIndex row = 0; row < left.size; ++row) {
      const int order = compare_rows(left, row, right, row);
      flags.as()[row] =
          relation == Relation::kEqual ? order == 0 : order == (relation == Relation::kLess ? -1 : 1);
    }
    return flags;
  }
  dispatch_scalar(left.physical, [&]<class T>() {
    if (flag_with_simd<T>(relation, left, right, flags.as())) return;
    if (relation == Relation::kEqual) {
      flag_pairs<T>(left, right, flags.as(),
                    [](const T& mine, const T& theirs) { return slot_equal(mine, theirs); });
    } else if (relation == Relation::kLess) {
      flag_pairs<T>(left, right, flags.as(),
                    [](const T& mine, const T& theirs) { return slot_less(mine, theirs); });
    } else {
      flag_pairs<T>(left, right, flags.as(),
                    [](const T& mine, const T& theirs) { return slot_less(theirs, mine); });
    }
  });
  return flags;
}

/// Spreads flags of a vector's flat form over its rows.
Buffer flags_by_row(const Vector& vector, Buffer flat_flags) {
  if (vector.is_flat()) return flat_flags;
  if (vector.is_constant()) return Buffer::filled(vector.size, flat_flags.as()[0]);
  Buffer flags(vector.size);
  simd::gather(flat_flags.as(), vector.values.as<RowIndex>(), vector.size, flags.as());
  return flags;
}
}  // namespace

VectorPtr compare_vectors(CompareOp op, VectorPtr left, VectorPtr right) {
  using enum CompareOp;
  if (left->is_constant() && !right->is_constant())
    return compare_vectors(mirrored(op), std::move(right), std::move(left));
  left = flatten(left);
  if (right->may_have_nulls()) right = flatten(right);
  if (left->physical != right->physical) {
    left = flatten_wide(left);
    right = flatten_wide(right);
  }
  const RowIndex rows = left->size;
  Relation relation = Relation::kEqual;
  if (op == kLess || op == kGreaterEqual) relation = Relation::kLess;
  if (op == kGreater || op == kLessEqual) relation = Relation::kGreater;
  Buffer flags = flag_relation(relation, *left, *right);
  if (op == kNotEqual || op == kGreaterEqual || op == kLessEqual) flags = inverted(flags, rows);

  auto result = boolean_vector(std::move(flags), rows);
  if (op != kNullSafeEqual) {
    result->validity = intersect_validity(left->validity, right->validity, rows);
  } else if (left->validity || right->validity) {
    for (RowIndex row = 0; row < rows; ++row) {
      if (left->is_null(row) || right->is_null(row))
        result->data<uint8_t>()[row] = left->is_null(row) == right->is_null(row);
    }
  }
  return result;
}

MutableVectorPtr find_in_sorted(const VectorPtr& values, const VectorPtr& sorted) {
  if (is_collated(values->type)) return find_in_sorted(as_collation_keys(values), as_collation_keys(sorted));
  constexpr RowIndex kLongestLinearSearch = 8;
  const VectorPtr flat = flatten_wide(values);
  auto result = boolean_vector(Buffer::filled(flat->size, 0), flat->size);
  result->validity = flat->validity;
  dispatch_scalar(flat->physical, [&]<class T>() {
    const std::span<const T> list(sorted->data<T>(), sorted->size);
    const T* slots = flat->data<T>();
    uint8_t* __restrict flags = result->data<uint8_t>();
    const RowIndex rows = flat->size;
    if (list.size() > kLongestLinearSearch) {
      for (RowIndex row = 0; row < rows; ++row)
        flags[row] = std::binary_search(list.begin(), list.end(), slots[row], slot_less<T>);
      return;
    }
    for (const T& item : list) {
      for (RowIndex row = 0; row < rows; ++row)
        flags[row] |= static_cast<uint8_t>(slot_equal(slots[row], item));
    }
  });
  return result;
}

Buffer null_flags(const Vector& vector) {
  Buffer flags = Buffer::filled(vector.size, 0);
  const Vector& flat = vector.flat();
  for (RowIndex row = 0; flat.validity && row < vector.size; ++row)
    flags.as()[row] = flat.is_null(vector.flat_row(row));
  return flags;
}

Buffer true_flags(const Vector& vector) {
  Buffer flags = flags_by_row(vector, vector.flat().values);
  if (!vector.may_have_nulls()) return flags;
  Buffer known = null_flags(vector);
  uint8_t* __restrict out = known.as();
  const uint8_t* values = flags.as();
  for (RowIndex row = 0, rows = vector.size; row < rows; ++row) out[row] = values[row] & (out[row] ^ 1);
  return known;
}

Selection flagged_rows(const Buffer& flags, RowIndex rows) {
  Buffer kept = Buffer::of<RowIndex>(rows);
  const RowIndex count = simd::select_flagged(flags.as(), rows, kept.as<RowIndex>());
  return count == rows ? Selection{rows} : Selection{count, std::move(kept)};
}

MutableVectorPtr boolean_vector(Buffer flags, RowIndex rows) {
  auto vector = std::make_shared<Vector>();
  vector->type = TypeId::kBoolean;
  vector->size = rows;
  vector->values = std::move(flags);
  return vector;
}

Buffer inverted(const Buffer& flags, RowIndex rows) {
  Buffer opposite(rows);
  uint8_t* __restrict out = opposite.as();
  const uint8_t* values = flags.as();
  for (RowIndex row = 0; row < rows; ++row) out[row] = values[row] == 0;
  return opposite;
}
}  // namespace skiff
