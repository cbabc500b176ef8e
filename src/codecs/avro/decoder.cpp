#include "codecs/avro/decoder.h"

#include <algorithm>

#include "types/decimal.h"

namespace skiff {
namespace {
/// A builder cannot take rows back, so a value is first read without one, to check it.
class AvroReading {
 public:
  explicit AvroReading(std::string_view bytes) : rest_(bytes), items_left_(bytes.size() + kMaxEmptyItems) {}

  bool is_good() const { return good_; }
  std::string_view rest() const { return rest_; }

  /// `type` is the builder's, which for a branch of a union may be wider than the schema's.
  void read(const AvroSchema& schema, const Type& type, VectorBuilder* out) {
    switch (schema.kind) {
      case AvroKind::kUnion:
        return read_union(schema, out);
      case AvroKind::kArray:
      case AvroKind::kMap:
        read_blocks(schema, out ? &out->child() : nullptr);
        break;
      case AvroKind::kRecord:
        for (size_t i = 0; i < schema.children.size(); ++i)
          read(schema.children[i], schema.children[i].type, out ? &out->child(i) : nullptr);
        break;
      default:
        return read_scalar(schema, type, out);
    }
    if (out) out->close_row();
  }

 private:
  /// A null takes no bytes, so a count of them has no other bound.
  static constexpr uint64_t kMaxEmptyItems = 1 << 20;

  bool require(bool condition) { return good_ = good_ && condition; }

  std::string_view take(uint64_t size) {
    if (!require(size <= rest_.size())) return {};
    const std::string_view bytes = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return bytes;
  }

  template <class T>
  T take_fixed() {
    T value{};
    if (const std::string_view bytes = take(sizeof(T)); good_) std::memcpy(&value, bytes.data(), sizeof(T));
    return value;
  }

  int64_t take_long() {
    int64_t value = 0;
    require(take_avro_long(rest_, value));
    return value;
  }

  void read_integer(const AvroSchema& schema, const Type& type, VectorBuilder* out) {
    int64_t value = take_long();
    require(schema.kind == AvroKind::kLong ? !__builtin_mul_overflow(value, schema.unit, &value)
                                           : value == static_cast<int32_t>(value));
    if (out)
      type.physical() == Physical::kInt64 ? out->append_slot(value)
                                          : out->append_slot(static_cast<int32_t>(value));
  }

  void read_bytes(std::string_view bytes, const Type& type, VectorBuilder* out) {
    if (!type.is(TypeId::kDecimal)) return out ? out->append_string(bytes) : void();
    Int128 value = !bytes.empty() && (bytes[0] & 0x80) != 0 ? -1 : 0;
    for (const unsigned char byte : bytes)
      require(!__builtin_mul_overflow(value, 256, &value) && !__builtin_add_overflow(value, byte, &value));
    if (!out) return;
    if (!fits_precision(value, type.precision())) return out->append_null();
    type.precision() <= Type::kMaxNarrowPrecision ? out->append_slot(static_cast<int64_t>(value))
                                                  : out->append_slot(value);
  }

  void read_scalar(const AvroSchema& schema, const Type& type, VectorBuilder* out) {
    using enum AvroKind;
    if (schema.kind == kInt || schema.kind == kLong) return read_integer(schema, type, out);
    if (schema.kind == kEnum) {
      const auto index = static_cast<uint64_t>(take_long());
      if (require(index < schema.symbols.size())) read_bytes(schema.symbols[index], type, out);
    } else if (schema.kind >= kBytes) {
      read_bytes(take(schema.kind == kFixed ? schema.fixed_bytes : take_long()), type, out);
    } else if (schema.kind >= kFloat) {
      const double value = schema.kind == kFloat ? take_fixed<float>() : take_fixed<double>();
      if (out)
        type.is(TypeId::kFloat) ? out->append_slot(static_cast<float>(value)) : out->append_slot(value);
    } else if (schema.kind == kBoolean) {
      const auto value = static_cast<int8_t>(take_fixed<uint8_t>() == 1);
      if (out) out->append_slot(value);
    } else if (out) {
      out->append_null();
    }
  }

  void read_blocks(const AvroSchema& schema, VectorBuilder* items) {
    const AvroSchema& item = schema.children[0];
    for (int64_t count = take_long(); good_ && count != 0; count = take_long()) {
      if (count < 0) take_long();  // The block's size in bytes.
      for (auto left = count < 0 ? 0 - static_cast<uint64_t>(count) : count;
           left > 0 && require(items_left_-- > 0); --left) {
        if (schema.kind == AvroKind::kArray) {
          read(item, item.type, items);
          continue;
        }
        read_bytes(take(take_long()), TypeId::kString, items ? &items->child(0) : nullptr);
        read(item, item.type, items ? &items->child(1) : nullptr);
        if (items) items->close_row();
      }
    }
  }

  void read_union(const AvroSchema& schema, VectorBuilder* out) {
    const auto index = static_cast<uint64_t>(take_long());
    if (!require(index < schema.children.size())) return;
    const AvroSchema& chosen = schema.children[index];
    if (!out) return read(chosen, chosen.type, out);
    if (chosen.kind == AvroKind::kNull || !schema.has_members()) return read(chosen, schema.type, out);
    size_t member = 0;
    for (const AvroSchema& branch : schema.children) {
      if (branch.kind == AvroKind::kNull) continue;
      VectorBuilder& field = out->child(member++);
      &branch == &chosen ? read(branch, branch.type, &field) : field.append_null();
    }
    out->close_row();
  }

  std::string_view rest_;
  uint64_t items_left_;
  bool good_ = true;
};
}  // namespace

bool decode_avro_records(std::string_view& bytes, const AvroSchema& record, size_t count,
                         std::span<std::optional<VectorBuilder>> fields) {
  AvroReading reading(bytes);
  for (size_t row = 0; row < count && reading.is_good(); ++row) {
    for (size_t i = 0; i < fields.size(); ++i) {
      std::optional<VectorBuilder>& out = fields[i];
      reading.read(record.children[i], record.children[i].type, out ? &*out : nullptr);
    }
  }
  bytes = reading.rest();
  return reading.is_good();
}

bool decode_avro(std::string_view& bytes, const AvroSchema& schema, VectorBuilder& out) {
  AvroReading check(bytes);
  check.read(schema, schema.type, nullptr);
  if (!check.is_good()) return false;
  AvroReading(bytes).read(schema, schema.type, &out);
  bytes = check.rest();
  return true;
}
}  // namespace skiff
