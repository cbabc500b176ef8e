#include "exec/key_codes.h"

#include <algorithm>

#include "vector/rearrange.h"

namespace skiff {
VectorPtr KeyCodes::encode(const VectorPtr& strings) {
  const std::scoped_lock lock(mutex_);
  if (strings->is_flat()) return codes_of(strings);
  if (strings->is_constant()) return make_constant(codes_of(strings->base), strings->size);
  constexpr size_t kMostDictionaries = 64;
  auto known = std::ranges::find(recent_, strings->base, &Coded::entries);
  if (known == recent_.end()) {
    // Each task may have a dictionary of its own. One that nobody else holds cannot come again.
    std::erase_if(recent_, [](const Coded& coded) { return coded.entries.use_count() == 1; });
    if (recent_.size() == kMostDictionaries) recent_.erase(recent_.begin());
    known = recent_.insert(recent_.end(), {strings->base, codes_of(strings->base)});
  }
  return make_dictionary(known->codes, strings->values, strings->size);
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
