#include "storage/parallel_calls.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <vector>

namespace skiff {
void call_in_parallel(size_t count, FunctionRef<void(size_t)> call, bool remote) {
  constexpr size_t kCallsForAThread = 64;
  constexpr size_t kMostThreads = 16;
  constexpr size_t kMostRequests = 32;
  static const size_t threads = std::min<size_t>(std::thread::hardware_concurrency(), kMostThreads);
  std::vector<std::exception_ptr> failures(count);
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t index = next++; index < count; index = next++) {
      try {
        call(index);
      } catch (...) {
        failures[index] = std::current_exception();
        next = count;
      }
    }
  };
  std::vector<std::jthread> others;
  const size_t wanted = remote ? std::min(count, kMostRequests) : std::min(count / kCallsForAThread, threads);
  while (others.size() + 1 < wanted) others.emplace_back(work);
  work();
  others.clear();
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}
}  // namespace skiff
