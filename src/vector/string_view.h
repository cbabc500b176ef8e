#pragma once
#include <cstdint>
#include <cstring>
#include <memory>
#include <string_view>
#include <vector>

#include "memory/buffer.h"

namespace skiff {
/// A string in 16 bytes: up to 12 bytes inline and zero-padded, else a 4-byte prefix and a pointer into a
/// StringHeap. `data()` of an inline string points into the view itself, so take views by reference.
class StringView {
 public:
  static constexpr uint32_t kInlineSize = 12;

  /// Uninitialized; `StringView{}` is the empty string.
  StringView() = default;
  /// Longer text is not copied.
  explicit StringView(std::string_view text) : size_(static_cast<uint32_t>(text.size())), bytes_{} {
    const char* data = text.data();
    if (size_ > kInlineSize) {
      std::memcpy(bytes_, data, 4);
      std::memcpy(bytes_ + 4, static_cast<const void*>(&data), 8);
    } else if (size_ > 0) {
      std::memcpy(bytes_, data, size_);
    }
  }
  /// The same without a branch on the size. Requires: 12 readable bytes at `data`, as inside any Buffer.
  static StringView padded(const char* data, uint32_t size) {
    uint32_t prefix;
    uint64_t rest;
    std::memcpy(&prefix, data, 4);
    std::memcpy(&rest, data + 4, 8);
    const uint32_t kept = size > kInlineSize ? kInlineSize : size;
    prefix &= static_cast<uint32_t>(kByteMasks[kept]);
    rest &= kByteMasks[kept < 4 ? 0 : kept - 4];
    if (size > kInlineSize) rest = reinterpret_cast<uint64_t>(data);
    const uint64_t words[2] = {size | (uint64_t{prefix} << 32), rest};
    StringView view;
    std::memcpy(static_cast<void*>(&view), words, sizeof(view));
    return view;
  }

  uint32_t size() const { return size_; }
  bool is_inline() const { return size_ <= kInlineSize; }
  const char* data() const { return is_inline() ? bytes_ : reinterpret_cast<const char*>(word(1)); }
  std::string_view view() const { return {data(), size_}; }
  /// Word 0 is the size and prefix; word 1 is the rest, or the pointer.
  uint64_t word(size_t index) const {
    uint64_t bits;
    std::memcpy(&bits, reinterpret_cast<const char*>(this) + (index * 8), 8);
    return bits;
  }

  bool operator==(const StringView& other) const {
    if (word(0) != other.word(0)) return false;
    return word(1) == other.word(1) || (!is_inline() && std::memcmp(data(), other.data(), size_) == 0);
  }
  auto operator<=>(const StringView& other) const {
    const auto mine = __builtin_bswap32(static_cast<uint32_t>(word(0) >> 32));
    const auto theirs = __builtin_bswap32(static_cast<uint32_t>(other.word(0) >> 32));
    return mine != theirs ? mine <=> theirs : view() <=> other.view();
  }

 private:
  static constexpr uint64_t kByteMasks[] = {
      0,     0xff,  0xffff, 0xffffff, 0xffffffff, 0xffffffffff, 0xffffffffffff, 0xffffffffffffff,
      ~0ULL, ~0ULL, ~0ULL,  ~0ULL,    ~0ULL};
  alignas(8) uint32_t size_;
  char bytes_[kInlineSize];
};

/// Keeps alive the bytes that string views point to, which always lie in Buffers and so are padded.
/// One thread fills it; bytes once written never move.
class StringHeap {
 public:
  /// Uninitialized room for `bytes`.
  char* allocate(size_t bytes) {
    if (bytes > room_ || !next_) add_chunk(bytes);
    char* start = next_;
    next_ += bytes;
    room_ -= bytes;
    return start;
  }
  /// A view of a copy of `text`.
  StringView add(std::string_view text) {
    if (text.size() <= StringView::kInlineSize) return StringView(text);
    char* copy = allocate(text.size());
    std::memcpy(copy, text.data(), text.size());
    return StringView({copy, text.size()});
  }
  void hold(Buffer buffer);
  /// Ignores null.
  void hold(const std::shared_ptr<const StringHeap>& heap);
  /// The bytes that it allocated or holds as buffers.
  size_t bytes() const { return bytes_; }

 private:
  void add_chunk(size_t bytes);

  std::vector<Buffer> buffers_;
  std::vector<std::shared_ptr<const StringHeap>> heaps_;
  char* next_ = nullptr;
  size_t room_ = 0;
  size_t bytes_ = 0;
};
}  // namespace skiff
