#pragma once
#include <span>

#include "vector/vector.h"

// Vectors as compressed bytes that this process reads back; not a stored format.
namespace skiff {
/// The vectors may have any encoding.
Buffer serialize(std::span<const VectorPtr> vectors);
/// Flat vectors. Where `wanted` is not empty, only those for which it is true; the rest are null.
std::vector<VectorPtr> deserialize(std::span<const Type> types, const Buffer& bytes,
                                   const std::vector<bool>& wanted = {});
}  // namespace skiff
