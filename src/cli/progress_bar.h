#pragma once
#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>

namespace skiff {
class QueryRecord;

/// Draws a statement's progress on standard error, if that is a terminal and the statement takes a while.
class ProgressBar {
 public:
  explicit ProgressBar(std::shared_ptr<const QueryRecord> record);
  ~ProgressBar() { stop(); }

  /// Wipes the bar, so that rows can be printed, and draws no more.
  void stop();

 private:
  void draw(const QueryRecord& record);

  std::mutex mutex_;
  std::condition_variable wake_;
  bool stopped_ = false;
  std::thread thread_;
};
}  // namespace skiff
