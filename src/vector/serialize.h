#pragma once
#include <string>

#include "vector/vector.h"

// Vectors as bytes that this process reads back; not a stored format.
namespace skiff {
/// Appends a vector of any encoding.
void serialize(const VectorPtr& vector, std::string& out);
/// The flat vector that starts at `offset`, which moves past it. It shares the memory of `bytes`.
VectorPtr deserialize(const Type& type, const Buffer& bytes, size_t& offset);
}  // namespace skiff
