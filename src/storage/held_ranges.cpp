#include "storage/held_ranges.h"

#include <algorithm>
#include <cstring>
#include <future>

#include "storage/parallel_calls.h"

namespace skiff {
namespace {
/// To read past so many bytes costs less than another request.
constexpr uint64_t kLargestGap = 128 << 10;
constexpr uint64_t kLeastWindow = 64 << 10;

class HeldRanges final : public InputFile {
 public:
  HeldRanges(std::unique_ptr<InputFile> file, std::vector<ByteRange> ranges) : file_(std::move(file)) {
    const uint64_t size = file_->status().size;
    std::erase_if(ranges, [&](const ByteRange& range) { return range.offset >= size || range.size == 0; });
    uint64_t total = 0;
    for (ByteRange& range : ranges) total += range.size = std::min(range.size, size - range.offset);
    const double share = static_cast<double>(kMostHeldBytes) / static_cast<double>(total + 1);
    std::ranges::sort(ranges, {}, &ByteRange::offset);
    for (const auto [offset, bytes] : ranges) {
      if (share < 1) {
        const auto step = static_cast<uint64_t>(static_cast<double>(bytes) * share);
        windows_.push_back({offset, offset + bytes, std::max(step, kLeastWindow), offset});
      } else if (windows_.empty() || offset > windows_.back().end + kLargestGap) {
        windows_.push_back({offset, offset + bytes, UINT64_MAX, offset});
      } else {
        windows_.back().end = std::max(windows_.back().end, offset + bytes);
      }
    }
    call_in_parallel(windows_.size(), [&](size_t i) { fill(windows_[i], windows_[i].begin); }, true);
  }

  const FileStatus& status() const override { return file_->status(); }

  Buffer read(uint64_t offset, size_t bytes) const override {
    auto window = std::ranges::upper_bound(windows_, offset, {}, &Window::begin);
    if (window == windows_.begin()) return file_->read(offset, bytes);
    --window;
    if (offset < window->at || offset > window->end || bytes > window->end - offset)
      return file_->read(offset, bytes);
    while (offset + bytes > window->held_end()) advance(*window, offset);
    return window->held.slice(offset - window->at, bytes);
  }

 private:
  struct Window {
    uint64_t begin;
    uint64_t end;
    uint64_t step;
    uint64_t at;
    Buffer held{};
    std::future<Buffer> next{};  ///< What follows `held`.

    uint64_t held_end() const { return at + held.size(); }
  };

  Buffer read_step(const Window& window, uint64_t from) const {
    return file_->read(from, std::min(window.step, window.end - from));
  }

  void ask_for_next(Window& window) const {
    if (window.held_end() == window.end) return;
    window.next = std::async(std::launch::async,
                             [this, &window, from = window.held_end()] { return read_step(window, from); });
  }

  void fill(Window& window, uint64_t from) const {
    window.held = read_step(window, from);
    window.at = from;
    ask_for_next(window);
  }

  /// Keeps the bytes from `offset` on, and adds more.
  void advance(Window& window, uint64_t offset) const {
    const Buffer more = window.next.get();
    if (offset >= window.held_end() + more.size()) return fill(window, offset);
    const size_t kept = window.held_end() - std::min(offset, window.held_end());
    const Buffer joined = kept == 0 ? more : Buffer(kept + more.size());
    if (kept > 0) {
      std::memcpy(joined.as(), window.held.as() + (offset - window.at), kept);
      std::memcpy(joined.as() + kept, more.as(), more.size());
    }
    window.at = window.held_end() - kept;
    window.held = joined;
    ask_for_next(window);
  }

  std::unique_ptr<InputFile> file_;
  mutable std::vector<Window> windows_;
};
}  // namespace

std::unique_ptr<InputFile> holding_ranges(std::unique_ptr<InputFile> file, std::vector<ByteRange> ranges) {
  return std::make_unique<HeldRanges>(std::move(file), std::move(ranges));
}
}  // namespace skiff
