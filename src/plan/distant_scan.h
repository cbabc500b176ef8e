#pragma once
#include "plan/table.h"

// Rows that come over a network. The engine opens their splits ahead of time, on threads that may wait.
namespace skiff {
class DistantScan : public TableScan {
 public:
  /// How many splits may be open ahead of their turn; 0 if they open without waiting after all.
  virtual size_t most_ahead() const = 0;
  /// About the memory that an open split holds.
  virtual size_t fetched_bytes(size_t split) const = 0;
  /// No more rows are wanted, so what is waiting may fail at once. From any thread.
  virtual void abandon() const {}
};

/// A reader whose split comes in several pieces.
class FetchingReader : public SplitReader {
 public:
  /// Whether `next_window` would have to `fetch`.
  virtual bool needs_fetch() const = 0;
  virtual void fetch() = 0;
};
}  // namespace skiff
