#pragma once
#include <deque>
#include <mutex>

#include "monitor/profile.h"
#include "monitor/secrets.h"

namespace skiff {
/// Over all the plans that a statement has run.
struct QueryTotals {
  int64_t runs = 0;
  int64_t nanos = 0;
  int64_t used_bytes = 0;
  int64_t peak_bytes = 0;  ///< The sum of the operators' peaks, in the run where that is largest.
  int64_t spilled_bytes = 0;
};

/// What one statement is doing and has done. A statement may run several plans, one after another: those
/// that fill caches, or a script's. Safe to use from many threads.
class QueryRecord {
 public:
  /// Shows a query for as long as this lives.
  class Run {
   public:
    Run(QueryRecord& record, const Query& query);
    Run(const Run&) = delete;
    ~Run();

   private:
    QueryRecord& record_;
  };

  /// Requires: no query is running.
  std::shared_ptr<QueryRecord> copy() const;
  /// Makes the profiles of ended runs keep their nodes' details.
  void keep_details();
  void note_secrets(const Secrets& more);
  Secrets secrets() const;

  /// Of the run under way, or else the last one; it may lack details. Empty before the first.
  Profile latest() const;
  /// The last few runs, oldest first, with details that are cut short and free of secrets.
  std::vector<Profile> runs() const;
  QueryTotals totals() const;
  /// About how much memory the profiles take.
  size_t byte_size() const;

 private:
  Profile described(const Query& query) const;

  mutable std::mutex mutex_;
  Secrets secrets_;
  bool keeps_details_ = false;
  const Query* running_ = nullptr;
  std::deque<Profile> ended_;
  QueryTotals totals_;
};

/// At most `bytes` of the text, cut between characters, with an ellipsis if there was more.
std::string shortened(std::string_view text, size_t bytes);
}  // namespace skiff
