#include "functions/sketch/item_hash.h"

#include <bit>
#include <cmath>

#include "functions/aggregate/group_state.h"
#include "types/collation.h"

namespace skiff {
namespace {
using enum TypeId;

std::array<uint64_t, 2> murmur3_128(std::string_view bytes) {
  constexpr uint64_t kSeed = 9001;
  constexpr uint64_t kFirst = 0x87c37b91114253d5ULL;
  constexpr uint64_t kSecond = 0x4cf5ad432745937fULL;
  uint64_t low = kSeed;
  uint64_t high = kSeed;
  for (size_t offset = 0; offset < bytes.size(); offset += 16) {
    std::array<uint64_t, 2> words{};
    const bool whole = bytes.copy(reinterpret_cast<char*>(words.data()), 16, offset) == 16;
    low ^= std::rotl(words[0] * kFirst, 31) * kSecond;
    if (whole) low = ((std::rotl(low, 27) + high) * 5) + 0x52dce729;
    high ^= std::rotl(words[1] * kSecond, 33) * kFirst;
    if (whole) high = ((std::rotl(high, 31) + low) * 5) + 0x38495ab5;
  }
  low ^= bytes.size();
  high ^= bytes.size();
  low += high;
  high = avalanche(high + low);
  low = avalanche(low) + high;
  return {low, high + low};
}
}  // namespace

std::optional<std::array<uint64_t, 2>> sketch_hash(const Cell& item) {
  const Physical physical = item.vector->physical;
  std::string buffer;
  if (physical == Physical::kInt32 || physical == Physical::kInt64) {
    put_bytes(buffer, physical == Physical::kInt32 ? item.slot<int32_t>() : item.slot<int64_t>());
  } else if (physical == Physical::kList) {
    for (const Cell element : item.list()) {
      const size_t width = slot_bytes(element.vector->physical);
      buffer.append(
          element.is_null() ? "\0\0\0\0\0\0\0" : element.vector->data<char>() + (element.row * width), width);
    }
  } else if (physical != Physical::kString) {
    const double value = real_of(item);
    put_bytes(buffer, std::isnan(value) ? double{NAN} : value + 0.0);
  }
  const CollationId collation = item.vector->type.collation();
  const bool keyed = is_collated(item.vector->type);
  if (keyed && compare_collated(item.text(), "", collation) != 0)
    buffer = collation_key(item.text(), collation);
  const std::string_view bytes = physical == Physical::kString && !keyed ? item.text() : buffer;
  return bytes.empty() ? std::nullopt : std::optional(murmur3_128(bytes));
}

void require_sketch_item(const CallSite& call, bool reals_and_arrays) {
  const auto is_integer = [](const Type& type) { return type.is(kInt) || type.is(kLong); };
  const Type& type = type_of(call, 0);
  if (is_integer(type) || type.is(kString) || type.is(kBinary) || type.is(kNull)) return;
  if (reals_and_arrays && (type.is_floating() || (type.is(kArray) && is_integer(type.element())))) return;
  throw_unexpected_type(call, 0,
                        reals_and_arrays ? "INT, BIGINT, an array of either, FLOAT, DOUBLE, STRING or BINARY"
                                         : "INT, BIGINT, STRING or BINARY");
}

void require_type(const CallSite& call, size_t index, TypeId wanted) {
  if (index < call.arguments.size() && !type_of(call, index).is(wanted) && !type_of(call, index).is(kNull))
    throw_unexpected_type(call, index, Type(wanted).sql());
}
}  // namespace skiff
