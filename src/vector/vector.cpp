#include "vector/vector.h"

namespace skiff {
size_t slot_bytes(Physical physical) {
  static constexpr uint8_t kBytes[] = {1, 2, 4, 8, 16, 4, 8, sizeof(StringView), sizeof(ListRange), 0};
  return kBytes[static_cast<size_t>(physical)];
}

MutableVectorPtr make_flat(const Type& type, RowIndex size) { return make_flat(type, size, type.physical()); }

MutableVectorPtr make_flat(const Type& type, RowIndex size, Physical physical) {
  auto vector = std::make_shared<Vector>();
  vector->type = type;
  vector->physical = physical;
  vector->size = size;
  vector->values = Buffer(slot_bytes(physical) * size);
  return vector;
}

namespace {
VectorPtr make_wrapper(Encoding encoding, VectorPtr base, Buffer codes, RowIndex size) {
  auto vector = std::make_shared<Vector>();
  vector->type = base->type;
  vector->physical = base->physical;
  vector->encoding = encoding;
  vector->size = size;
  vector->values = std::move(codes);
  vector->base = std::move(base);
  return vector;
}
}  // namespace

VectorPtr make_constant(VectorPtr single, RowIndex size) {
  return make_wrapper(Encoding::kConstant, std::move(single), {}, size);
}

VectorPtr make_dictionary(VectorPtr base, Buffer codes, RowIndex size) {
  return make_wrapper(Encoding::kDictionary, std::move(base), std::move(codes), size);
}
}  // namespace skiff
