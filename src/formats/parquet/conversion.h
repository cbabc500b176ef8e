#pragma once
#include <functional>

#include "formats/parquet/spark_schema.h"

namespace skiff::parquet {
/// How a leaf's stored values become slots of a Spark type.
struct Conversion {
  /// Converts `count` values that lie end to end, unaligned; byte arrays come as StringViews.
  /// Empty if they already are the slots. Throws for a value that has no counterpart.
  std::function<void(const uint8_t* stored, size_t count, void* slots)> apply{};
  bool keeps_order = true;  ///< Whether the stored bounds are bounds on the slots.
};

/// Empty if Spark does not read such a leaf as `type`.
std::optional<Conversion> find_conversion(const LeafType& leaf, const Type& type,
                                          const ReadSettings& settings);
}  // namespace skiff::parquet
