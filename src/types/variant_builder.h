#pragma once
#include <map>
#include <vector>

#include "types/variant.h"

namespace skiff {
/// Writes one variant after another, in the bytes that Spark would write.
class VariantBuilder {
 public:
  void append_null() { append_header(VariantPrimitive::kNull); }
  void append_long(int64_t value);
  void append_string(std::string_view text);
  /// A boolean, number, string, binary, date, timestamp, or a null of any type.
  void append_scalar(const Value& value);
  void append(const Variant& variant);

  /// An array or object that is being written.
  struct Open {
    size_t first_byte;
    size_t first_item;
  };
  Open open() const { return {value_.size(), items_.size()}; }
  /// One of these comes before each element or member.
  void start_element() { items_.push_back({nullptr, value_.size()}); }
  void start_member(std::string_view key);
  void close_array(Open array) { close(array, false); }
  /// Of the members that share a key the last is kept, and then the result is false.
  bool close_object(Open object);

  /// The slot's bytes. The builder is then empty.
  std::string finish();

 private:
  using Keys = std::map<std::string, size_t, std::less<>>;
  struct Item {
    const Keys::value_type* key;
    size_t offset;
  };

  void append_header(VariantPrimitive primitive) {
    value_ += static_cast<char>(static_cast<int>(primitive) << 2);
  }
  void append_primitive(VariantPrimitive primitive, Int128 bits, size_t width);
  void close(Open opened, bool object);

  std::string value_;
  Keys ids_;
  std::vector<Item> items_;
};
}  // namespace skiff
