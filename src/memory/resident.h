#pragma once
#include <sys/types.h>

#include <cstdint>
#include <vector>

// The anonymous memory that processes have resident, as the kernel counts it.
namespace skiff {
/// 0 for a process that has ended.
int64_t resident_bytes(pid_t process);
/// The same with each page divided among the processes that share it. It takes milliseconds.
int64_t proportional_bytes(pid_t process);
/// This process's children, theirs, and so on.
std::vector<pid_t> descendants();
/// Hands the allocators' unused pages back to the kernel.
void return_free_memory();
/// Lets any thread return the pages that the allocator keeps for this one, which may now be idle for long.
void share_thread_memory();
/// Turns transparent huge pages off for this process and its descendants.
void use_small_pages();
}  // namespace skiff
