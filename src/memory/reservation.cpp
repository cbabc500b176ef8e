#include "memory/reservation.h"

#include "memory/memory_manager.h"

namespace skiff {
void Reservation::resize(size_t bytes) {
  const int64_t more = static_cast<int64_t>(bytes) - held_;
  if (more <= 0) return shrink_to(static_cast<int64_t>(bytes));
  pool_->manager.charge(more);
  held_ += more;
  const int64_t used = pool_->used += more;
  for (int64_t peak = pool_->peak; peak < used && !pool_->peak.compare_exchange_weak(peak, used);) {
  }
}

void Reservation::shrink_to(int64_t bytes) noexcept {
  if (bytes == held_) return;
  pool_->manager.release(held_ - bytes);
  pool_->used -= held_ - bytes;
  held_ = bytes;
}
}  // namespace skiff
