#pragma once
#include "formats/parquet/column_plan.h"
#include "plan/table.h"

namespace skiff::parquet {
/// What a writer's notes on `rows` rows of a top-level leaf say, in Spark's terms. Requires: `has_values`.
ColumnStatistics interpret_statistics(const StoredStatistics& stored, int64_t rows, const ColumnPlan& plan);

/// The same for any column in a row group.
ColumnStatistics row_group_statistics(const RowGroup& group, const ColumnPlan& plan);

/// The same for a whole file, with an estimate of the distinct values.
ColumnStatistics file_statistics(const InputFile& file, const Footer& footer, const ColumnPlan& plan);
}  // namespace skiff::parquet
