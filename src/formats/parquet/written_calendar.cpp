#include "formats/parquet/written_calendar.h"

#include "errors/spark_error.h"
#include "formats/julian_calendar.h"
#include "vector/rearrange.h"

namespace skiff::parquet {
namespace {
template <class Slot, class ToJulian>
VectorPtr rebase_slots(const Vector& flat, Rebase mode, int64_t first_unchanged, ToJulian to_julian) {
  const MutableVectorPtr rebased = make_flat(flat.type, flat.size);
  rebased->validity = flat.validity;
  for (RowIndex row = 0; row < flat.size; ++row) {
    const Slot value = flat.data<Slot>()[row];
    const bool is_old = value < first_unchanged && !flat.is_null(row);
    if (is_old && mode == Rebase::kException) {
      throw SparkError(ErrorKind::kSpark, "TASK_WRITE_FAILED",
                       "Readers differ on dates before 1582-10-15 and timestamps before 1900. Set the rebase "
                       "mode for writing to LEGACY or CORRECTED.");
    }
    rebased->data<Slot>()[row] = is_old ? static_cast<Slot>(to_julian(value)) : value;
  }
  return rebased;
}

/// A list's child may hold elements of rows that were filtered out, which must not be refused.
VectorPtr rebase_own_rows(const VectorPtr& flat, const WrittenCalendar& calendar) {
  if (flat->type.is(TypeId::kDate) && calendar.dates != Rebase::kCorrected)
    return rebase_slots<int32_t>(*flat, calendar.dates, kFirstGregorianDay, day_to_julian);
  if (flat->type.is(TypeId::kTimestamp) && calendar.timestamps != Rebase::kCorrected) {
    return rebase_slots<int64_t>(*flat, calendar.timestamps, kFirstUnambiguousMicros,
                                 [&](int64_t micros) { return instant_to_julian(micros, *calendar.zone); });
  }
  const auto rebased = std::make_shared<Vector>(*flat);
  for (VectorPtr& child : rebased->children) child = rebase_own_rows(child, calendar);
  return rebased;
}
}  // namespace

VectorPtr WrittenCalendar::rebase(const VectorPtr& vector) const {
  if (dates == Rebase::kCorrected && timestamps == Rebase::kCorrected) return vector;
  return rebase_own_rows(flatten(compact(vector)), *this);
}
}  // namespace skiff::parquet
