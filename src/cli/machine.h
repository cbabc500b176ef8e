#pragma once
#include <cstdint>

namespace skiff {
/// The cores that this process may use, by its affinity and its cgroup's quota.
int usable_cores();
/// The machine's memory, or the cgroup's limit if that is less.
int64_t usable_memory_bytes();
}  // namespace skiff
