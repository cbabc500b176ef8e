#pragma once
#include "formats/parquet/spark_schema.h"
#include "types/time_zone.h"
#include "vector/vector.h"

namespace skiff::parquet {
/// The calendar in which old dates and timestamps are written.
struct WrittenCalendar {
  Rebase dates;
  Rebase timestamps;
  const TimeZone* zone;

  /// The vector with the numbers to store. Throws SparkError for an old value under Rebase::kException.
  VectorPtr rebase(const VectorPtr& vector) const;
};
}  // namespace skiff::parquet
