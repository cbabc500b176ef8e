#include "memory/buffer.h"

#include <cstring>
#include <new>

namespace skiff {
Buffer::Buffer(size_t bytes)
    : owner_(new (::operator new(sizeof(Owner) + bytes + kPadding)) Owner),
      data_(reinterpret_cast<uint8_t*>(owner_ + 1)),
      size_(bytes) {}

Buffer Buffer::filled(size_t bytes, uint8_t byte) {
  Buffer buffer(bytes);
  std::memset(buffer.data_, byte, bytes);
  return buffer;
}

void Buffer::release() noexcept {
  if (owner_->references.fetch_sub(1, std::memory_order_acq_rel) == 1) ::operator delete(owner_);
}
}  // namespace skiff
