#pragma once
#include <cmath>
#include <random>

#include "vector/builder.h"
#include "vector/rearrange.h"

namespace skiff {
/// Values from small domains, so that they repeat, with the awkward ones among them.
class RandomVectors {
 public:
  explicit RandomVectors(uint64_t seed) : random_(seed) {}

  size_t below(size_t bound) { return random_() % bound; }

  Type type() {
    const std::vector<Type> types{
        TypeId::kByte,
        TypeId::kInt,
        TypeId::kLong,
        TypeId::kDouble,
        TypeId::kString,
        Type::decimal(30, 2),
        Type::array(TypeId::kString),
        Type::structure({{"a", TypeId::kInt}, {"b", Type::array(TypeId::kDouble)}})};
    return types[below(types.size())];
  }

  Value value(const Type& type, size_t domain, bool nulls) {
    if (nulls && below(8) == 0) return Value(type);
    const auto number = static_cast<int64_t>(below(domain)) - 3;
    std::vector<Value> items;
    switch (type.id()) {
      case TypeId::kByte:
        return Value::of_integer(type, number % 100);
      case TypeId::kDouble:
        return Value::of_real(
            type, number == 1 ? NAN : static_cast<double>(number == 2 ? 0 : number) * (number == 2 ? -1 : 1));
      case TypeId::kString:
        return Value::of_string(std::string(below(3) * 7, 'x') + std::string(below(2), '\0') +
                                (number < 0 ? "" : std::to_string(number)));
      case TypeId::kDecimal:
        return Value::of_integer(type, Int128{number} * (Int128{1} << (below(2) * 70)));
      case TypeId::kArray:
        for (size_t i = below(3); i > 0; --i) items.push_back(value(type.element(), 5, nulls));
        return Value::of_items(type, items);
      case TypeId::kStruct:
        for (const Field& field : type.fields()) items.push_back(value(field.type, 5, nulls));
        return Value::of_items(type, items);
      default:
        return Value::of_integer(type, number);
    }
  }

  /// In any encoding.
  VectorPtr vector(const Type& type, RowIndex rows, size_t domain) {
    const bool nulls = below(3) == 0;
    if (below(10) == 0) return constant_of(value(type, domain, nulls), rows);
    std::vector<Value> values;
    const size_t repeats = below(2) == 0 ? 1 : 4;
    while (values.size() < rows) values.insert(values.end(), repeats, value(type, domain, nulls));
    VectorPtr flat = slice_rows(vector_of(type, values), 0, rows);
    if (below(2) == 0) return flat;
    auto base = std::make_shared<Vector>(*slice_rows(flat, 0, (rows / 8) + 1));
    base->reused = below(2) == 0;
    const Buffer codes = Buffer::of<RowIndex>(rows);
    for (RowIndex row = 0; row < rows; ++row)
      codes.as<RowIndex>()[row] = static_cast<RowIndex>(below(base->size));
    return make_dictionary(base, codes, rows);
  }

 private:
  std::mt19937_64 random_;
};
}  // namespace skiff
