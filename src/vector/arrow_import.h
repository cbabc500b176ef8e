#pragma once
#include <span>
#include <string_view>

#include "vector/vector.h"

namespace arrow {
class Array;
}

namespace skiff {
struct LocalData {
  Schema schema;
  std::vector<Batch> batches;
};

/// Checks and copies Arrow IPC streams of one schema. A column takes its name from `declared`, which may be
/// empty, and also its type where Arrow's is stored alike; the caller casts the others.
LocalData decode_arrow(std::span<const std::string_view> streams, const Schema& declared);
/// Checks and copies an array of the Arrow type that stands for `type`.
VectorPtr import_column(const arrow::Array& array, const Type& type);
}  // namespace skiff
