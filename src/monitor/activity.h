#pragma once
#include <array>
#include <functional>
#include <map>
#include <memory>

#include "monitor/log.h"
#include "monitor/query_record.h"

namespace skiff {
enum class QueryState : uint8_t { kSucceeded, kFailed, kCancelled, kRunning };
std::string_view state_name(QueryState state);

/// One request of a client. Its texts are cut short and free of secrets.
struct QueryEntry {
  int64_t number = 0;  ///< Counts up from 1.
  std::string operation_id;
  std::string session_label;
  std::string user;
  std::string text;
  std::shared_ptr<QueryRecord> record;
  std::function<void()> cancel{};  ///< Not called once the query has finished.
  QueryState state = QueryState::kRunning;
  int64_t started_millis = 0;  ///< By the wall clock.
  int64_t started_nanos = 0;
  int64_t elapsed_nanos = 0;
  std::string condition{};
  std::string error{};
};

/// The upper bounds of the histogram of queries' times.
constexpr std::array<int64_t, 8> kDurationBoundsMillis{10, 50, 250, 1000, 5000, 30'000, 120'000, 600'000};

/// Over the server's life.
struct ActivityCounts {
  int64_t running = 0;
  std::array<int64_t, 3> finished{};                                    ///< By QueryState.
  std::array<int64_t, kDurationBoundsMillis.size()> finished_within{};  ///< Each counts those before it too.
  int64_t elapsed_nanos = 0;
  int64_t operator_nanos = 0;
  int64_t spilled_bytes = 0;
};

/// The queries that are running and the last that have finished. Safe to use from many threads.
class Activity {
 public:
  /// Without `keeps_history` it only counts and logs.
  Activity(Log& log, bool keeps_history) : log_(log), keeps_history_(keeps_history) {}

  /// Hides the record's secrets in the text, and gives the query's number.
  int64_t start(QueryEntry entry);
  /// `error` is null for success, and free of secrets.
  void finish(int64_t number, const SparkError* error);
  /// Ends an entry as if it had never been, unless it has finished.
  void discard(int64_t number);
  /// False unless it is running.
  bool cancel(int64_t number);

  /// Call it now and then. Once a busy spell is over, it copies the history, whose small pieces would each
  /// keep a page of the allocator's from being returned. True if it did.
  bool repack();

  /// Newest first.
  std::vector<QueryEntry> entries() const;
  std::optional<QueryEntry> find(int64_t number) const;
  ActivityCounts counts() const;

 private:
  void log_end(const QueryEntry& entry, const QueryTotals& totals);

  Log& log_;
  const bool keeps_history_;
  mutable std::mutex mutex_;
  int64_t last_number_ = 0;
  int64_t number_last_seen_ = 0;  ///< By `repack`, as is the next.
  int64_t number_repacked_ = 0;
  std::map<int64_t, QueryEntry> entries_;
  std::deque<std::pair<int64_t, size_t>> finished_;  ///< Numbers and sizes, in the order of their ends.
  size_t finished_bytes_ = 0;
  ActivityCounts counts_;
};
}  // namespace skiff
