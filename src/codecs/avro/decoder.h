#pragma once
#include <optional>

#include "codecs/avro/schema.h"
#include "vector/builder.h"

namespace skiff {
/// Appends the value at the front of `bytes`, which move past it, as `schema.type`. False, with nothing
/// appended, if it is malformed.
bool decode_avro(std::string_view& bytes, const AvroSchema& schema, VectorBuilder& out);
/// Appends `count` records to the builders of their fields, skipping a field that has none. After a malformed
/// one, which makes the result false, the builders are of no use.
bool decode_avro_records(std::string_view& bytes, const AvroSchema& record, size_t count,
                         std::span<std::optional<VectorBuilder>> fields);

/// False if the number at the front of `bytes` is cut short or too long.
inline bool take_avro_long(std::string_view& bytes, int64_t& value) {
  uint64_t zigzag = 0;
  for (size_t i = 0; i < 10 && i < bytes.size(); ++i) {
    zigzag |= uint64_t{bytes[i] & 0x7fU} << (7 * i);
    if ((bytes[i] & 0x80) != 0) continue;
    value = static_cast<int64_t>((zigzag >> 1) ^ (0 - (zigzag & 1)));
    bytes.remove_prefix(i + 1);
    return true;
  }
  return false;
}
}  // namespace skiff
