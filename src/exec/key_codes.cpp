#include "exec/key_codes.h"

#include "vector/rearrange.h"

namespace skiff {
VectorPtr KeyCodes::encode(const VectorPtr& strings) {
  const std::scoped_lock lock(mutex_);
  if (strings->is_flat()) return codes_of(strings);
  if (strings->is_constant()) return make_constant(codes_of(strings->base), strings->size);
  if (strings->base != latest_entries_) {
    latest_codes_ = codes_of(strings->base);
    latest_entries_ = strings->base;
  }
  return make_dictionary(latest_codes_, strings->values, strings->size);
}

VectorPtr KeyCodes::decode(const VectorPtr& codes) {
  constexpr RowIndex kMostReused = 1 << 16;
  const VectorPtr flat = flatten(codes);
  const std::scoped_lock lock(mutex_);
  if (!strings_) {
    const auto all = std::make_shared<Vector>(table_.keys(0));
    all->reused = all->size <= kMostReused;
    strings_ = all;
  }
  return make_dictionary(strings_, flat->values, flat->size);
}

VectorPtr KeyCodes::codes_of(const VectorPtr& flat) {
  constexpr RowIndex kStepRows = 4096;
  const MutableVectorPtr codes = make_flat(TypeId::kInt, flat->size);
  codes->reused = flat->reused;
  for (RowIndex first = 0; first < flat->size; first += kStepRows) {
    const VectorPtr some = slice_rows(flat, first, std::min(kStepRows, flat->size - first));
    table_.insert({&some, 1}, some->size, codes->data<RowIndex>() + first);
  }
  return codes;
}
}  // namespace skiff
