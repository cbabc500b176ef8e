#pragma once
#include <string>
#include <vector>

#include "types/type.h"

namespace skiff {
/// One typed value, for literals, statistics and cold paths.
class Value {
 public:
  /// A null of `type`.
  explicit Value(Type type = TypeId::kNull) : type_(std::move(type)) {}
  static Value of_boolean(bool value) { return of_integer(TypeId::kBoolean, value ? 1 : 0); }
  static Value of_int(int32_t value) { return of_integer(TypeId::kInt, value); }
  static Value of_long(int64_t value) { return of_integer(TypeId::kLong, value); }
  static Value of_string(std::string text) { return of_bytes(TypeId::kString, std::move(text)); }
  /// Any type that is stored as an integer: dates, intervals and unscaled decimals too.
  static Value of_integer(Type type, Int128 value);
  static Value of_real(Type type, double value);
  static Value of_bytes(Type type, std::string bytes);
  /// An array's elements, a struct's fields, or a map's entries as struct<key, value>.
  static Value of_items(Type type, std::vector<Value> items);

  const Type& type() const { return type_; }
  bool is_null() const { return null_; }
  Int128 integer() const { return integer_; }
  int64_t as_long() const { return static_cast<int64_t>(integer_); }
  bool is_true() const { return !null_ && integer_ != 0; }
  double real() const { return real_; }
  const std::string& bytes() const { return bytes_; }
  const std::vector<Value>& items() const { return items_; }

  /// Identity of type and bits: null equals null, and 0.0 differs from -0.0.
  bool operator==(const Value& other) const;
  size_t hash() const;

 private:
  Type type_;
  bool null_ = true;
  double real_ = 0;
  Int128 integer_ = 0;
  std::string bytes_;
  std::vector<Value> items_;
};

/// Spark's order of two values of one type, as a sign: null first, NaN last, -0.0 equal to 0.0.
int compare_values(const Value& left, const Value& right);

/// Spark's order of floating-point numbers, as a sign.
inline int compare_reals(double left, double right) {
  if (left < right) return -1;
  if (left > right) return 1;
  return static_cast<int>(left != left) - static_cast<int>(right != right);
}
}  // namespace skiff
