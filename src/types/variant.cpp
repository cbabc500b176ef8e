#include "types/variant.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "errors/spark_error.h"
#include "types/binary_text.h"
#include "types/datetime_text.h"
#include "types/decimal.h"
#include "types/json_string.h"
#include "types/real_text.h"
#include "types/value_text.h"

namespace skiff {
namespace {
enum BasicType : uint8_t { kPrimitive, kShortString, kObjectValue, kArrayValue };
constexpr int kMaxVariantDepth = 2000;

void require_variant(bool condition) {
  if (!condition)
    throw SparkError(ErrorKind::kRuntime, "MALFORMED_VARIANT", "A variant's bytes are damaged.");
}

std::string_view variant_bytes(std::string_view bytes, size_t offset, size_t size) {
  require_variant(offset <= bytes.size() && size <= bytes.size() - offset);
  return bytes.substr(offset, size);
}

uint64_t unsigned_at(std::string_view bytes, size_t offset, size_t width) {
  uint64_t value = 0;
  std::memcpy(&value, variant_bytes(bytes, offset, width).data(), width);
  return value;
}

Int128 signed_of(std::string_view bytes) {
  Int128 value = (bytes.back() & 0x80) != 0 ? -1 : 0;
  std::memcpy(&value, bytes.data(), bytes.size());
  return value;
}

struct KeyDictionary {
  explicit KeyDictionary(std::string_view metadata)
      : bytes(metadata),
        width((unsigned_at(metadata, 0, 1) >> 6) + 1),
        count(unsigned_at(metadata, 1, width)) {}
  /// Where a key starts, and so where the one before it ends.
  size_t start(size_t id) const {
    return 1 + ((count + 2) * width) + unsigned_at(bytes, 1 + ((id + 1) * width), width);
  }

  std::string_view bytes;
  size_t width;
  size_t count;
};

/// The bytes of a primitive or short string after its header and length.
std::string_view payload_of(std::string_view value) {
  constexpr uint8_t kSizes[] = {0, 0, 0, 1, 2, 4, 8, 8, 5, 9, 17, 4, 8, 8, 4};
  const size_t header = unsigned_at(value, 0, 1);
  const size_t info = header >> 2;
  if (header % 4 == kShortString) return variant_bytes(value, 1, info);
  if (info < std::size(kSizes)) return variant_bytes(value, 1, kSizes[info]);
  const auto primitive = static_cast<VariantPrimitive>(info);
  if (primitive == VariantPrimitive::kUuid) return variant_bytes(value, 1, 16);
  if (primitive > VariantPrimitive::kString) {
    throw SparkError(ErrorKind::kRuntime, "UNKNOWN_PRIMITIVE_TYPE_IN_VARIANT",
                     str_cat("A variant holds a value of the unknown type ", info, '.'));
  }
  return variant_bytes(value, 5, unsigned_at(value, 1, 4));
}

Value variant_decimal(std::string_view payload) {
  int scale = static_cast<uint8_t>(payload[0]);
  Int128 digits = signed_of(payload.substr(1));
  require_variant(scale <= Type::kMaxPrecision && fits_precision(digits, Type::kMaxPrecision));
  for (; scale > 0 && digits % 10 == 0; --scale) digits /= 10;
  return Value::of_integer(Type::decimal(std::max(count_digits(digits), scale), scale), digits);
}

std::string offset_text(int32_t seconds) {
  const int32_t minutes = std::abs(seconds) / 60;
  return str_cat(seconds < 0 ? '-' : '+', minutes / 600, minutes / 60 % 10, ':', minutes % 60 / 10,
                 minutes % 10);
}

std::string scalar_json(const Value& value, const TimeZone& zone) {
  const Type& type = value.type();
  if (type.is(TypeId::kString)) return json_string(value.bytes());
  if (type.is(TypeId::kBinary)) {
    std::string text;
    append_base64(text, value.bytes());
    return json_string(text);
  }
  if (type.is_floating()) {
    const std::string text =
        type.is(TypeId::kFloat) ? format_real(static_cast<float>(value.real())) : format_real(value.real());
    return std::isfinite(value.real()) ? text : json_string(text);
  }
  std::string text = format_integer_slot(value.integer(), type, zone);
  if (type.is(TypeId::kTimestamp)) text += offset_text(zone.offset_at(value.as_long()));
  return type.is_numeric() || type.is(TypeId::kBoolean) ? text : json_string(text);
}
}  // namespace

struct Variant::Layout {
  size_t count;
  size_t id_width;
  size_t offset_width;
  size_t ids;

  size_t offsets() const { return ids + (count * id_width); }
  size_t start(std::string_view value, size_t index) const {
    return offsets() + ((count + 1) * offset_width) +
           unsigned_at(value, offsets() + (index * offset_width), offset_width);
  }
};

Variant::Variant(std::string_view slot) : Variant(slot, {}) { value_ = slot.substr(metadata_.size()); }

Variant::Variant(std::string_view metadata, std::string_view value) : value_(value) {
  const KeyDictionary keys(metadata);
  require_variant((metadata[0] & 0xf) == 1);
  metadata_ = variant_bytes(metadata, 0, keys.start(keys.count));
}

Variant::Layout Variant::layout() const {
  const size_t header = unsigned_at(value_, 0, 1);
  const bool object = header % 4 == kObjectValue;
  const size_t count_width = (header & (object ? 0x40 : 0x10)) != 0 ? 4 : 1;
  const Layout result{unsigned_at(value_, 1, count_width), object ? ((header >> 4) & 3) + 1 : 0,
                      ((header >> 2) & 3) + 1, 1 + count_width};
  require_variant(result.count < value_.size());
  return result;
}

std::string_view Variant::value() const {
  if (kind() < VariantKind::kArray) return {value_.begin(), payload_of(value_).end()};
  return variant_bytes(value_, 0, layout().start(value_, size()));
}

VariantKind Variant::kind() const {
  const size_t header = unsigned_at(value_, 0, 1);
  if (header % 4 >= kObjectValue)
    return header % 4 == kObjectValue ? VariantKind::kObject : VariantKind::kArray;
  if (header == static_cast<size_t>(VariantPrimitive::kUuid) << 2) return VariantKind::kUuid;
  return header == 0 ? VariantKind::kNull : VariantKind::kScalar;
}

Value Variant::scalar() const {
  using enum VariantPrimitive;
  const std::string_view payload = payload_of(value_);
  const auto header = static_cast<uint8_t>(value_[0]);
  const auto primitive = header % 4 == kShortString ? kString : static_cast<VariantPrimitive>(header >> 2);
  switch (primitive) {
    case kNull:
      return Value();
    case kTrue:
    case kFalse:
      return Value::of_boolean(primitive == kTrue);
    case kDouble:
      return Value::of_real(TypeId::kDouble, std::bit_cast<double>(unsigned_at(payload, 0, 8)));
    case kFloat:
      return Value::of_real(TypeId::kFloat,
                            std::bit_cast<float>(static_cast<uint32_t>(unsigned_at(payload, 0, 4))));
    case kDecimal4:
    case kDecimal8:
    case kDecimal16:
      return variant_decimal(payload);
    case kDate:
      return Value::of_integer(TypeId::kDate, signed_of(payload));
    case kTimestamp:
    case kTimestampNtz:
      return Value::of_integer(primitive == kTimestamp ? TypeId::kTimestamp : TypeId::kTimestampNtz,
                               signed_of(payload));
    case kBinary:
    case kString:
      return Value::of_bytes(primitive == kString ? TypeId::kString : TypeId::kBinary, std::string(payload));
    case kUuid: {
      std::string text = ascii_lower(to_hex(payload));
      for (const size_t dash : {8, 13, 18, 23}) text.insert(dash, "-");
      return Value::of_string(text);
    }
    default:
      return Value::of_integer(TypeId::kLong, signed_of(payload));
  }
}

size_t Variant::size() const { return layout().count; }

Variant Variant::item(size_t index) const {
  const size_t start = layout().start(value_, index);
  require_variant(start < value_.size() && depth_ < kMaxVariantDepth);
  Variant child = *this;
  child.value_ = value_.substr(start);
  ++child.depth_;
  return child;
}

std::string_view Variant::key(size_t index) const {
  const Layout parts = layout();
  const size_t id = unsigned_at(value_, parts.ids + (index * parts.id_width), parts.id_width);
  const KeyDictionary keys(metadata_);
  require_variant(id < keys.count);
  return variant_bytes(metadata_, keys.start(id), keys.start(id + 1) - keys.start(id));
}

std::optional<Variant> Variant::find(std::string_view wanted) const {
  size_t low = 0;
  size_t high = size();
  // Writers sort by UTF-8 or by UTF-16, which agree only about the place of an ASCII key.
  const bool ascii = std::ranges::all_of(wanted, [](char letter) { return (letter & 0x80) == 0; });
  while (ascii && high - low > 32) {
    const size_t middle = (low + high) / 2;
    (wanted < key(middle) ? high : low) = middle;
  }
  for (; low < high; ++low) {
    if (key(low) == wanted) return item(low);
  }
  return std::nullopt;
}

void Variant::append_json(std::string& out, const TimeZone& zone) const {
  const VariantKind what = kind();
  if (what < VariantKind::kArray) {
    out += what == VariantKind::kNull ? "null" : scalar_json(scalar(), zone);
    return;
  }
  const bool object = what == VariantKind::kObject;
  out += object ? '{' : '[';
  for (size_t i = 0, count = size(); i < count; ++i) {
    if (i > 0) out += ',';
    if (object) out.append(json_string(key(i))) += ':';
    item(i).append_json(out, zone);
  }
  out += object ? '}' : ']';
}

std::string Variant::json(const TimeZone& zone) const {
  std::string text;
  append_json(text, zone);
  return text;
}
}  // namespace skiff
