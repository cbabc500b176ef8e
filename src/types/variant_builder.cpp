#include "types/variant_builder.h"

#include <algorithm>
#include <bit>
#include <span>

#include "errors/spark_error.h"
#include "types/decimal.h"

namespace skiff {
namespace {
constexpr size_t kMaxVariantBytes = 128 << 20;

size_t width_for(size_t number) { return std::max<size_t>((std::bit_width(number) + 7) / 8, 1); }

void append_little_endian(std::string& out, Int128 bits, size_t width) {
  out.append(reinterpret_cast<const char*>(&bits), width);
}

void check_variant_size(size_t bytes) {
  if (bytes > kMaxVariantBytes)
    throw SparkError(ErrorKind::kRuntime, "VARIANT_SIZE_LIMIT", "A variant holds at most 128 MiB.");
}
}  // namespace

void VariantBuilder::append_primitive(VariantPrimitive primitive, Int128 bits, size_t width) {
  append_header(primitive);
  append_little_endian(value_, bits, width);
}

void VariantBuilder::append_long(int64_t value) {
  using enum VariantPrimitive;
  if (value == static_cast<int8_t>(value)) return append_primitive(kInt8, value, 1);
  if (value == static_cast<int16_t>(value)) return append_primitive(kInt16, value, 2);
  if (value == static_cast<int32_t>(value)) return append_primitive(kInt32, value, 4);
  append_primitive(kInt64, value, 8);
}

void VariantBuilder::append_string(std::string_view text) {
  if (text.size() < 64) {
    value_ += static_cast<char>((text.size() << 2) | 1);
  } else {
    append_primitive(VariantPrimitive::kString, text.size(), 4);
  }
  value_ += text;
}

void VariantBuilder::append_scalar(const Value& value) {
  using enum VariantPrimitive;
  const Type& type = value.type();
  if (value.is_null()) return append_null();
  if (type.is_integral()) return append_long(value.as_long());
  switch (type.id()) {
    case TypeId::kBoolean:
      return append_header(value.is_true() ? kTrue : kFalse);
    case TypeId::kFloat:
      return append_primitive(kFloat, std::bit_cast<uint32_t>(static_cast<float>(value.real())), 4);
    case TypeId::kDouble:
      return append_primitive(kDouble, std::bit_cast<uint64_t>(value.real()), 8);
    case TypeId::kDecimal: {
      const int digits = std::max(count_digits(value.integer()), type.scale());
      const int step = static_cast<int>(digits > 9) + static_cast<int>(digits > 18);
      append_primitive(static_cast<VariantPrimitive>(static_cast<int>(kDecimal4) + step), type.scale(), 1);
      return append_little_endian(value_, value.integer(), 4 << step);
    }
    case TypeId::kString:
      return append_string(value.bytes());
    case TypeId::kBinary:
      append_primitive(kBinary, value.bytes().size(), 4);
      value_ += value.bytes();
      return;
    case TypeId::kDate:
      return append_primitive(kDate, value.integer(), 4);
    case TypeId::kTimestamp:
    case TypeId::kTimestampNtz:
      return append_primitive(type.is(TypeId::kTimestamp) ? kTimestamp : kTimestampNtz, value.integer(), 8);
    default:
      throw unsupported(str_cat("a variant of ", type.sql()));
  }
}

void VariantBuilder::append(const Variant& variant) {
  check_variant_size(value_.size());
  if (variant.kind() < VariantKind::kArray) {
    value_ += variant.value();
    return;
  }
  const bool object = variant.kind() == VariantKind::kObject;
  const Open opened = open();
  for (size_t i = 0, count = variant.size(); i < count; ++i) {
    object ? start_member(variant.key(i)) : start_element();
    append(variant.item(i));
  }
  if (!object) return close_array(opened);
  close_object(opened);
}

void VariantBuilder::start_member(std::string_view key) {
  auto place = ids_.lower_bound(key);
  if (place == ids_.end() || place->first != key) place = ids_.emplace_hint(place, key, ids_.size());
  items_.push_back({&*place, value_.size()});
}

bool VariantBuilder::close_object(Open object) {
  const std::span members = std::span(items_).subspan(object.first_item);
  std::ranges::sort(members, [](const Item& left, const Item& right) {
    return left.key == right.key ? left.offset > right.offset : left.key->first < right.key->first;
  });
  const size_t repeats = std::ranges::unique(members, {}, &Item::key).size();
  items_.resize(items_.size() - repeats);
  close(object, true);
  return repeats == 0;
}

void VariantBuilder::close(Open opened, bool object) {
  check_variant_size(value_.size());
  const std::span items = std::span(items_).subspan(opened.first_item);
  const size_t bytes = value_.size() - opened.first_byte;
  const size_t offset_width = width_for(bytes);
  size_t id_width = object ? 1 : 0;
  for (const Item& item : items) id_width = object ? std::max(id_width, width_for(item.key->second)) : 0;
  const size_t large = items.size() > UINT8_MAX ? 1 : 0;
  const size_t kind = object ? (large << 6) | ((id_width - 1) << 4) | 2 : (large << 4) | 3;
  std::string header(1, static_cast<char>(kind | ((offset_width - 1) << 2)));
  append_little_endian(header, items.size(), large != 0 ? 4 : 1);
  for (const Item& item : items) append_little_endian(header, object ? item.key->second : 0, id_width);
  for (const Item& item : items) append_little_endian(header, item.offset - opened.first_byte, offset_width);
  append_little_endian(header, bytes, offset_width);
  value_.insert(opened.first_byte, header);
  items_.resize(opened.first_item);
}

std::string VariantBuilder::finish() {
  std::vector<std::string_view> keys(ids_.size());
  size_t bytes = 0;
  for (const auto& [key, id] : ids_) {
    keys[id] = key;
    bytes += key.size();
  }
  check_variant_size(std::max(bytes, value_.size()));
  const size_t width = width_for(std::max(bytes, keys.size()));
  std::string slot(1, static_cast<char>(1 | ((width - 1) << 6)));
  append_little_endian(slot, keys.size(), width);
  size_t offset = 0;
  append_little_endian(slot, offset, width);
  for (const std::string_view key : keys) append_little_endian(slot, offset += key.size(), width);
  for (const std::string_view key : keys) slot += key;
  slot += value_;
  value_.clear();
  ids_.clear();
  items_.clear();
  return slot;
}
}  // namespace skiff
