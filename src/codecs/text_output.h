#pragma once
#include <algorithm>
#include <string>

#include "codecs/byte_masks.h"

namespace skiff {
/// Appends to a string through a pointer. The string is valid again once this is destroyed.
class TextOutput {
 public:
  explicit TextOutput(std::string& out) : out_(out), next_(out.data() + out.size()), end_(next_) {}
  TextOutput(const TextOutput&) = delete;
  TextOutput& operator=(const TextOutput&) = delete;
  ~TextOutput() { out_.resize(size()); }

  size_t size() const { return next_ - out_.data(); }
  char& operator[](size_t place) { return out_[place]; }
  /// Where `bytes` may be written, and kSlack more. They count once `keep` is told their end.
  char* room(size_t bytes) {
    if (static_cast<size_t>(end_ - next_) < bytes + kSlack) grow(bytes + kSlack);
    return next_;
  }
  void keep(char* end) { next_ = end; }
  void append(std::string_view text) { keep(std::ranges::copy(text, room(text.size())).out); }

 private:
  static constexpr size_t kSlack = 64;

  void grow(size_t bytes) {
    const size_t kept = size();
    out_.resize(kept);
    const size_t room = std::max(kept + bytes, out_.capacity());
    out_.resize_and_overwrite(room, [room](char* /*data*/, size_t /*size*/) { return room; });
    next_ = out_.data() + kept;
    end_ = out_.data() + room;
  }

  std::string& out_;
  char* next_;
  char* end_;
};

/// A short text that is copied 16 bytes at a time.
class PaddedText {
 public:
  explicit PaddedText(std::string text = "") : size_(text.size()), bytes_(std::move(text)) {
    bytes_.resize(size_ + sizeof(Bytes16));
  }

  size_t size() const { return size_; }
  /// Returns the end, after which 16 more bytes may have been written.
  char* put(char* next) const {
    std::memcpy(next, bytes_.data(), sizeof(Bytes16));
    for (size_t at = sizeof(Bytes16); at < size_; at += sizeof(Bytes16))
      std::memcpy(next + at, bytes_.data() + at, sizeof(Bytes16));
    return next + size_;
  }

 private:
  size_t size_;
  std::string bytes_;
};

/// Copies text that has no control character and none of the letters; else returns false. Reads and writes up
/// to 15 bytes too many.
template <class... Letters>
bool put_plain_text(char* next, std::string_view text, Letters... letters) {
  for (size_t at = 0; at < text.size(); at += sizeof(Bytes16)) {
    const Bytes16 bytes = load_bytes(text.data() + at);
    std::memcpy(next + at, &bytes, sizeof(bytes));
    const uint64_t special = top_bits(((bytes < ' ') | ... | (bytes == static_cast<uint8_t>(letters))));
    if (special != 0 && at + std::countr_zero(special) < text.size()) return false;
  }
  return true;
}
}  // namespace skiff
