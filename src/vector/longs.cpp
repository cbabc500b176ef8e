#include "vector/longs.h"

#include <algorithm>

#include "vector/dispatch.h"
#include "vector/rearrange.h"

namespace skiff {
bool has_long_values(const Vector& vector) { return vector.type.physical() <= Physical::kInt64; }

VectorPtr as_longs(const VectorPtr& vector) {
  VectorPtr flat = flatten(vector);
  if (flat->physical == Physical::kInt64) return flat;
  auto longs = make_flat(TypeId::kLong, flat->size);
  dispatch_integer(flat->physical, [&]<class T>() {
    std::transform(flat->data<T>(), flat->data<T>() + flat->size, longs->data<int64_t>(),
                   [](T value) { return static_cast<int64_t>(value); });
  });
  longs->validity = flat->validity;
  return longs;
}
}  // namespace skiff
