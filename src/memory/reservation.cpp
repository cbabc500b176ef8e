#include "memory/reservation.h"

namespace skiff {
void Reservation::resize(size_t bytes) {
  const int64_t more = static_cast<int64_t>(bytes) - held_;
  if (more <= 0) return shrink_to(static_cast<int64_t>(bytes));
  pool_->manager.charge(more, hold_);
  const int64_t used = record(more);
  for (int64_t peak = pool_->peak; peak < used && !pool_->peak.compare_exchange_weak(peak, used);) {
  }
}

void Reservation::shrink_to(int64_t bytes) noexcept {
  if (bytes == held_) return;
  pool_->manager.release(held_ - bytes, hold_);
  record(bytes - held_);
}

int64_t Reservation::record(int64_t more) noexcept {
  held_ += more;
  if (hold_ == Hold::kPinned) *pool_->pinned_by_query += more;
  return pool_->used += more;
}
}  // namespace skiff
