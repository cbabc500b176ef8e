#pragma once
#include <array>
#include <optional>

#include "functions/collection/rows.h"

namespace skiff {
/// MurmurHash3's last step.
inline uint64_t avalanche(uint64_t bits) {
  bits = (bits ^ (bits >> 33)) * 0xff51afd7ed558ccdULL;
  bits = (bits ^ (bits >> 33)) * 0xc4ceb9fe1a85ec53ULL;
  return bits ^ (bits >> 33);
}

/// The 128-bit MurmurHash3 that Apache DataSketches takes of an item: a number, a string, or an array of
/// integers. Empty for an empty string or array, which sketches do not count.
std::optional<std::array<uint64_t, 2>> sketch_hash(const Cell& item);
/// Refuses a first argument of any other type. Only Theta and Tuple sketches take `reals_and_arrays`.
void require_sketch_item(const CallSite& call, bool reals_and_arrays);
/// Refuses an argument that is not of this very type.
void require_type(const CallSite& call, size_t index, TypeId wanted);
}  // namespace skiff
