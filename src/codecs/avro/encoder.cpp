#include "codecs/avro/encoder.h"

#include <algorithm>

#include "errors/spark_error.h"
#include "vector/builder.h"

namespace skiff {
namespace {
void require_avro(bool condition, const Type& type, const AvroSchema& schema) {
  if (condition) return;
  throw SparkError(ErrorKind::kSpark, "",
                   str_cat("A value of ", type.sql(), " does not suit its Avro type, which is for ",
                           schema.type.sql(), '.'));
}

void put_avro_null(const AvroSchema& schema, std::string& out) {
  if (!schema.nullable)
    throw SparkError(ErrorKind::kRuntime, "AVRO_CANNOT_WRITE_NULL_FIELD",
                     str_cat("The Avro type for ", schema.type.sql(), " takes no null."));
  if (schema.kind == AvroKind::kUnion)
    put_avro_long(
        std::ranges::find(schema.children, AvroKind::kNull, &AvroSchema::kind) - schema.children.begin(),
        out);
}

/// Big-endian, in at least `size` bytes.
std::string avro_decimal_bytes(Int128 value, size_t size) {
  std::string bytes;
  for (; bytes.empty() || bytes.size() < size || value != ((bytes.back() & 0x80) != 0 ? -1 : 0); value >>= 8)
    bytes += static_cast<char>(value);
  std::ranges::reverse(bytes);
  return bytes;
}

bool suits_avro_scalar(const Type& type, const AvroSchema& schema) {
  if (type.is(TypeId::kDecimal)) return type.same_shape(schema.type);
  if (type.id() == schema.type.id()) return true;
  if (schema.type.is(TypeId::kInt)) return type.physical() <= Physical::kInt32 && !type.is(TypeId::kBoolean);
  return schema.type.is(TypeId::kLong) && type.physical() == Physical::kInt64;
}

void put_avro_scalar(const Value& value, const AvroSchema& schema, std::string& out) {
  const auto put_real = [&](auto real) { out.append(reinterpret_cast<const char*>(&real), sizeof(real)); };
  const Type& type = value.type();
  require_avro(suits_avro_scalar(type, schema), type, schema);
  if (schema.kind == AvroKind::kFloat) return put_real(static_cast<float>(value.real()));
  if (schema.kind == AvroKind::kDouble) return put_real(value.real());
  if (schema.kind == AvroKind::kBoolean) return out.push_back(value.is_true() ? 1 : 0);
  if (schema.kind <= AvroKind::kLong)
    return put_avro_long((value.as_long() / schema.unit) - (value.as_long() % schema.unit < 0 ? 1 : 0), out);
  const std::string bytes =
      type.is(TypeId::kDecimal)
          ? avro_decimal_bytes(value.integer(), std::min<size_t>(schema.fixed_bytes, 1024))
          : value.bytes();
  if (schema.kind == AvroKind::kEnum) {
    const auto symbol = std::ranges::find(schema.symbols, bytes);
    if (symbol == schema.symbols.end())
      throw SparkError(ErrorKind::kSpark, "", str_cat("The Avro enum has no symbol '", bytes, "'."));
    return put_avro_long(symbol - schema.symbols.begin(), out);
  }
  if (schema.kind != AvroKind::kFixed) return put_avro_bytes(bytes, out);
  require_avro(bytes.size() == schema.fixed_bytes, type, schema);
  out += bytes;
}

void put_avro_union(const Vector& flat, RowIndex row, const Type& type, const AvroSchema& schema,
                    std::string& out) {
  const bool members = schema.has_members();
  require_avro(!members || (type.is(TypeId::kStruct) && type.fields().size() == schema.type.fields().size()),
               type, schema);
  size_t member = 0;
  for (const AvroSchema& branch : schema.children) {
    if (branch.kind == AvroKind::kNull) continue;
    const Vector& source = members ? *flat.children[member] : flat;
    const Type& source_type = members ? type.fields()[member++].type : type;
    if (members ? source.is_null(row)
                : schema.children.size() > (schema.nullable ? 2U : 1U) && branch.type != schema.type)
      continue;
    put_avro_long(&branch - schema.children.data(), out);
    return encode_avro(source, row, source_type, branch, out);
  }
  require_avro(members, type, schema);
  put_avro_null(schema, out);
}

void put_avro_record(const Vector& flat, RowIndex row, const Schema& fields, const AvroSchema& schema,
                     std::string& out) {
  size_t used = 0;
  for (size_t i = 0; i < schema.children.size(); ++i) {
    const std::string& name = schema.type.fields()[i].name;
    auto found = i < fields.size() && fields[i].name == name ? fields.begin() + static_cast<ptrdiff_t>(i)
                                                             : fields.end();
    if (found == fields.end())
      found = std::ranges::find(fields, ascii_lower(name),
                                [](const Field& field) { return ascii_lower(field.name); });
    if (found == fields.end()) {
      put_avro_null(schema.children[i], out);
      continue;
    }
    encode_avro(*flat.children[found - fields.begin()], row, found->type, schema.children[i], out);
    ++used;
  }
  if (used < fields.size()) require_avro(false, Type::structure(fields), schema);
}
}  // namespace

void put_avro_long(int64_t value, std::string& out) {
  uint64_t zigzag = (static_cast<uint64_t>(value) << 1) ^ static_cast<uint64_t>(value >> 63);
  for (; zigzag >= 0x80; zigzag >>= 7) out += static_cast<char>(zigzag | 0x80);
  out += static_cast<char>(zigzag);
}

void put_avro_bytes(std::string_view bytes, std::string& out) {
  put_avro_long(std::ssize(bytes), out);
  out += bytes;
}

void encode_avro(const Vector& flat, RowIndex row, const Type& type, const AvroSchema& schema,
                 std::string& out) {
  if (flat.is_null(row)) return put_avro_null(schema, out);
  if (schema.kind == AvroKind::kUnion) return put_avro_union(flat, row, type, schema, out);
  if (type.is(TypeId::kString) && schema.kind == AvroKind::kString)
    return put_avro_bytes(flat.data<StringView>()[row].view(), out);
  if (!type.is_nested()) return put_avro_scalar(value_at(flat, row), schema, out);
  const bool map = type.is(TypeId::kMap);
  require_avro(type.id() == schema.type.id() && (!map || type.fields()[0].type.is(TypeId::kString)), type,
               schema);
  if (type.is(TypeId::kStruct)) return put_avro_record(flat, row, type.fields(), schema, out);
  const Vector& items = *flat.children[0];
  const ListRange range = flat.data<ListRange>()[row];
  if (range.size > 0) put_avro_long(range.size, out);
  for (RowIndex i = range.offset; i < range.offset + range.size; ++i) {
    if (map) put_avro_bytes(items.children[0]->data<StringView>()[i].view(), out);
    encode_avro(map ? *items.children[1] : items, i, type.fields().back().type, schema.children[0], out);
  }
  put_avro_long(0, out);
}
}  // namespace skiff
