#include "functions/hash/row_hashes.h"

#include <xxhash.h>

#include <algorithm>
#include <cmath>

#include "casts/narrow.h"
#include "functions/hash/family.h"
#include "functions/hash/murmur3.h"
#include "functions/scalar.h"
#include "types/collation.h"
#include "types/interval_text.h"

namespace skiff {
namespace {
constexpr int kSeed = 42;

struct XxHash64 {
  using Hash = uint64_t;
  static Hash of_int(uint32_t value, Hash seed) { return XXH64(&value, sizeof(value), seed); }
  static Hash of_long(uint64_t value, Hash seed) { return XXH64(&value, sizeof(value), seed); }
  static Hash of_bytes(std::string_view bytes, Hash seed) { return XXH64(bytes.data(), bytes.size(), seed); }
};

/// As Java's BigInteger.toByteArray.
std::string shortest_big_endian(Int128 value) {
  std::string bytes((magnitude_of(value) / 8) + 1, '\0');
  for (size_t i = bytes.size(); i-- > 0; value >>= 8) bytes[i] = static_cast<char>(value);
  return bytes;
}

/// One value for both zeros, and one for every NaN.
template <class Real>
Real normalized(Real value) {
  return std::isnan(value) ? std::numeric_limits<Real>::quiet_NaN() : value + Real{0};
}

/// Folds a row of a flat vector into `hash`; a null changes nothing.
template <class Hasher>
Hasher::Hash hash_value(const Vector& vector, RowIndex row, typename Hasher::Hash hash) {
  if (vector.is_null(row)) return hash;
  switch (vector.physical) {
    case Physical::kInt8:
      return Hasher::of_int(vector.data<int8_t>()[row], hash);
    case Physical::kInt16:
      return Hasher::of_int(vector.data<int16_t>()[row], hash);
    case Physical::kInt32:
      return Hasher::of_int(vector.data<int32_t>()[row], hash);
    case Physical::kInt64:
      return Hasher::of_long(vector.data<int64_t>()[row], hash);
    case Physical::kFloat:
      return Hasher::of_int(std::bit_cast<uint32_t>(normalized(vector.data<float>()[row])), hash);
    case Physical::kDouble:
      return Hasher::of_long(std::bit_cast<uint64_t>(normalized(vector.data<double>()[row])), hash);
    case Physical::kString:
      return Hasher::of_bytes(vector.data<StringView>()[row].view(), hash);
    case Physical::kInt128: {
      const Int128 slot = vector.data<Int128>()[row];
      if (vector.type.is(TypeId::kDecimal)) return Hasher::of_bytes(shortest_big_endian(slot), hash);
      const CalendarInterval interval = unpack_interval(slot);
      return Hasher::of_int(interval.months, Hasher::of_long(interval.microseconds, hash));
    }
    case Physical::kList: {
      const ListRange range = vector.data<ListRange>()[row];
      for (RowIndex i = 0; i < range.size; ++i)
        hash = hash_value<Hasher>(*vector.children[0], range.offset + i, hash);
      return hash;
    }
    default:
      for (const VectorPtr& field : vector.children) hash = hash_value<Hasher>(*field, row, hash);
      return hash;
  }
}

template <class Hasher>
VectorPtr hash_arguments(const KernelCall& call) {
  const MutableVectorPtr result = make_flat(call.type, call.rows);
  auto* hashes = result->data<typename Hasher::Hash>();
  std::fill_n(hashes, call.rows, kSeed);
  for (const VectorPtr& argument : call.arguments) {
    for (RowIndex row = 0; row < call.rows; ++row)
      hashes[row] = hash_value<Hasher>(argument->flat(), argument->flat_row(row), hashes[row]);
  }
  return result;
}

FunctionEntry row_hash(std::string_view description, TypeId type, VectorPtr (*kernel)(const KernelCall&)) {
  return overloaded(description, 1, FunctionEntry::kAnyNumber, [=](const CallSite& call) {
    for (const Argument& argument : call.arguments) {
      if (contains_type(argument.type, TypeId::kVariant))
        throw_mismatch(call.name, "HASH_VARIANT_TYPE", "equal variants need not hash alike");
      if (contains_type(argument.type, TypeId::kMap))
        throw_mismatch(call.name, "HASH_MAP_TYPE", "equal maps need not hash alike");
    }
    return bind_scalar(call, types_of(call), type, kernel, kNeverNull);
  });
}
}  // namespace

uint64_t xxhash64_of(const Vector& vector, RowIndex row) {
  if (is_collated(vector.type))
    return XxHash64::of_bytes(collation_key(vector.data<StringView>()[row].view(), vector.type.collation()),
                              kSeed);
  return hash_value<XxHash64>(vector, row, kSeed);
}

void register_row_hashes(FunctionRegistry& registry) {
  registry.add({"hash"},
               row_hash("The Murmur3 hash of the arguments.", TypeId::kInt, hash_arguments<Murmur3>));
  registry.add({"xxhash64"},
               row_hash("The 64-bit xxHash of the arguments.", TypeId::kLong, hash_arguments<XxHash64>));
}
}  // namespace skiff
