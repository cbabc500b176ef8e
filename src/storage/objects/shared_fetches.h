#pragma once
#include <future>

#include "errors/function_ref.h"
#include "storage/held_ranges.h"

namespace skiff {
/// Bytes of one version of an object, which have come or are on their way.
struct Fetch {
  ByteRange range;
  std::shared_future<Buffer> bytes;
};

/// A fetch that covers the range and that somebody still holds, or else a new one, which has been made.
/// Version 0 is never shared. Safe on many threads at once.
std::shared_ptr<const Fetch> shared_fetch(uint64_t version, ByteRange range, FunctionRef<Buffer()> fetch);
}  // namespace skiff
