#include "memory/buffer.h"

#include <cstring>
#include <new>

#include "memory/allocation_watch.h"

namespace skiff {
Buffer::Buffer(size_t bytes) : size_(bytes) {
  note_allocation(bytes);
  void* start = ::operator new(sizeof(Owner) + bytes + kPadding, std::nothrow);  // Not noted again.
  if (start == nullptr) throw std::bad_alloc();
  owner_ = new (start) Owner;
  data_ = reinterpret_cast<uint8_t*>(owner_ + 1);
}

Buffer Buffer::filled(size_t bytes, uint8_t byte) {
  Buffer buffer(bytes);
  std::memset(buffer.data_, byte, bytes);
  return buffer;
}

void Buffer::release() noexcept {
  if (owner_->references.fetch_sub(1, std::memory_order_acq_rel) == 1) ::operator delete(owner_);
}
}  // namespace skiff
