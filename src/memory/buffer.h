#pragma once
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace skiff {
/// Shared bytes. Copies are cheap and may cross threads; write only before sharing.
/// An allocation is 16-byte aligned and has kPadding bytes past its end that may be read and overwritten.
class Buffer {
 public:
  static constexpr size_t kPadding = 64;

  Buffer() = default;
  /// Uninitialized bytes.
  explicit Buffer(size_t bytes);
  static Buffer filled(size_t bytes, uint8_t byte);
  template <class T>
  static Buffer of(size_t count) {
    return Buffer(count * sizeof(T));
  }

  Buffer(const Buffer& other) noexcept : owner_(other.owner_), data_(other.data_), size_(other.size_) {
    if (owner_) owner_->references.fetch_add(1, std::memory_order_relaxed);
  }
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer other) noexcept {
    swap(other);
    return *this;
  }
  ~Buffer() {
    if (owner_) release();
  }

  explicit operator bool() const { return data_ != nullptr; }
  size_t size() const { return size_; }
  template <class T = uint8_t>
  T* as() const {
    return reinterpret_cast<T*>(data_);
  }
  /// Shares the allocation. The caller sees to alignment.
  Buffer slice(size_t offset, size_t bytes) const {
    Buffer part = *this;
    part.data_ += offset;
    part.size_ = bytes;
    return part;
  }
  /// Whether nobody else holds the allocation, so that it may be written again.
  bool unique() const { return owner_ && owner_->references.load(std::memory_order_acquire) == 1; }

 private:
  struct alignas(16) Owner {
    std::atomic<uint32_t> references{1};
  };
  void swap(Buffer& other) noexcept {
    std::swap(owner_, other.owner_);
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
  }
  void release() noexcept;

  Owner* owner_ = nullptr;
  uint8_t* data_ = nullptr;
  size_t size_ = 0;
};
}  // namespace skiff
