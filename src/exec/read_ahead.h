#pragma once
#include <future>
#include <map>

#include "exec/query_context.h"
#include "plan/distant_scan.h"

namespace skiff {
/// Opens a scan's splits before their turn, each on a thread of its own. Those threads keep the scan alive
/// and touch nothing else of the query, which therefore never waits for them to end. Safe on many threads at
/// once.
class ReadAhead {
 public:
  using Arrival = std::shared_future<std::shared_ptr<SplitReader>>;

  ReadAhead(QueryContext& context, OperatorStats& stats, std::shared_ptr<const DistantScan> scan);
  ReadAhead(const ReadAhead&) = delete;
  ~ReadAhead() { scan_->abandon(); }

  static Arrival open(const std::shared_ptr<const DistantScan>& scan, size_t split);
  /// Once for each split.
  Arrival take(size_t split);
  /// Fetches the reader's next piece, if it needs one; else the result is not valid.
  static Arrival refill(const std::shared_ptr<SplitReader>& reader);
  /// Posts `resume` once it has arrived, or soon, so that a task can see that it is to stop.
  void post_after(Arrival arrival, Scheduler::Job resume) const;

 private:
  QueryContext& context_;
  std::shared_ptr<const DistantScan> scan_;
  size_t most_bytes_;
  std::mutex mutex_;
  Reservation memory_;
  std::map<size_t, Arrival> started_;
  size_t next_ = 0;
  size_t bytes_ = 0;  ///< Of `started_`.
};
}  // namespace skiff
