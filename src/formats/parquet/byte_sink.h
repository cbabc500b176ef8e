#pragma once
#include <algorithm>
#include <cstring>
#include <span>
#include <string_view>

#include "memory/buffer.h"

namespace skiff::parquet {
/// Bytes that grow at their end.
class ByteSink {
 public:
  size_t size() const { return size_; }
  std::span<uint8_t> bytes() const { return {buffer_.as(), size_}; }
  void clear() { size_ = 0; }

  /// Adds uninitialized bytes, after which a Buffer's padding may be overwritten too.
  uint8_t* extend(size_t count) {
    if (!buffer_ || size_ + count > buffer_.size()) {
      const Buffer old = std::exchange(buffer_, Buffer(std::max<size_t>({size_ + count, 2 * size_, 256})));
      if (size_ > 0) std::memcpy(buffer_.as(), old.as(), size_);
    }
    return buffer_.as() + std::exchange(size_, size_ + count);
  }
  void append(std::span<const uint8_t> more) { std::ranges::copy(more, extend(more.size())); }
  void append(std::string_view more) { append({reinterpret_cast<const uint8_t*>(more.data()), more.size()}); }
  template <class T>
  void put(T value) {
    std::memcpy(extend(sizeof value), &value, sizeof value);
  }
  void varint(uint64_t value) {
    uint8_t* next = extend(1);  // The rest fits the padding.
    const uint8_t* first = next;
    for (; value >= 0x80; value >>= 7) *next++ = value | 0x80;
    *next = value;
    size_ += next - first;
  }

 private:
  Buffer buffer_;
  size_t size_ = 0;
};
}  // namespace skiff::parquet
