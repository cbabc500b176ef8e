#include "vector/string_view.h"

#include <algorithm>

namespace skiff {
void StringHeap::hold(Buffer buffer) {
  bytes_ += buffer.size();
  buffers_.push_back(std::move(buffer));
}

void StringHeap::hold(const std::shared_ptr<const StringHeap>& heap) {
  if (heap && (heaps_.empty() || heaps_.back() != heap)) heaps_.push_back(heap);
}

void StringHeap::add_chunk(size_t bytes) {
  constexpr size_t kSmallest = 256;
  constexpr size_t kLargest = size_t{256} << 10;
  room_ = std::max(bytes, std::clamp(bytes_, kSmallest, kLargest));
  hold(Buffer(room_));
  next_ = buffers_.back().as<char>();
}
}  // namespace skiff
