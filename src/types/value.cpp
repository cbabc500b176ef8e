#include "types/value.h"

#include <algorithm>
#include <bit>

#include "types/collation.h"

namespace skiff {
Value Value::of_integer(Type type, Int128 value) {
  Value result(std::move(type));
  result.null_ = false;
  result.integer_ = value;
  return result;
}

Value Value::of_real(Type type, double value) {
  Value result = of_integer(std::move(type), 0);
  result.real_ = result.type_.is(TypeId::kFloat) ? static_cast<float>(value) : value;
  return result;
}

Value Value::of_bytes(Type type, std::string bytes) {
  Value result = of_integer(std::move(type), 0);
  result.bytes_ = std::move(bytes);
  return result;
}

Value Value::of_items(Type type, std::vector<Value> items) {
  Value result = of_integer(std::move(type), 0);
  result.items_ = std::move(items);
  return result;
}

bool Value::operator==(const Value& other) const {
  return null_ == other.null_ && integer_ == other.integer_ &&
         std::bit_cast<uint64_t>(real_) == std::bit_cast<uint64_t>(other.real_) && bytes_ == other.bytes_ &&
         type_ == other.type_ && items_ == other.items_;
}

size_t Value::hash() const {
  size_t hash =
      std::hash<std::string>{}(bytes_) ^ static_cast<size_t>(integer_) ^ std::bit_cast<uint64_t>(real_);
  for (const Value& item : items_) hash = (hash * 31) + item.hash();
  return hash;
}

int compare_values(const Value& left, const Value& right) {
  if (left.is_null() || right.is_null())
    return static_cast<int>(right.is_null()) - static_cast<int>(left.is_null());
  if (left.integer() != right.integer()) return left.integer() < right.integer() ? -1 : 1;
  if (const int order = compare_reals(left.real(), right.real())) return order;
  if (is_collated(left.type())) return compare_collated(left.bytes(), right.bytes(), left.type().collation());
  if (const int order = left.bytes().compare(right.bytes())) return order < 0 ? -1 : 1;
  const size_t shared = std::min(left.items().size(), right.items().size());
  for (size_t i = 0; i < shared; ++i) {
    if (const int order = compare_values(left.items()[i], right.items()[i])) return order;
  }
  return static_cast<int>(left.items().size() > shared) - static_cast<int>(right.items().size() > shared);
}
}  // namespace skiff
