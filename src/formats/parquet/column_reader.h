#pragma once
#include "formats/parquet/leaf_reader.h"

namespace skiff::parquet {
/// Reads one top-level column of any type from a row group, forward only.
/// Everything passed to the constructor outlives it.
class ColumnReader {
 public:
  ColumnReader(const InputFile& file, const RowGroup& group, const ColumnPlan& plan);

  /// The rows `first_row + rows[i]`, in any encoding.
  VectorPtr read(int64_t first_row, const Selection& rows);

 private:
  void add_leaves(const InputFile& file, const RowGroup& group, const ColumnPlan& plan);

  const ColumnPlan* plan_;
  std::vector<LeafReader> leaves_;  ///< In the plan's order.
};
}  // namespace skiff::parquet
