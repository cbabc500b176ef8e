#pragma once
#include "storage/storage.h"

namespace skiff {
struct ByteRange {
  uint64_t offset = 0;
  uint64_t size = 0;
};

/// Of a remote file, one reader holds about this much at a time, and as much again is on its way.
constexpr uint64_t kMostHeldBytes = 16 << 20;

/// The file with these ranges read already, in few requests. Of ranges that are too large together it holds a
/// window each, which moves on as it is read. The result is for one thread at a time.
std::unique_ptr<InputFile> holding_ranges(std::unique_ptr<InputFile> file, std::vector<ByteRange> ranges);
}  // namespace skiff
