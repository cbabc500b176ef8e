#pragma once
#include <atomic>

#include "monitor/json_object.h"

namespace skiff {
enum class LogLevel : uint8_t { kInfo, kWarning, kOff };

/// A JSON object a line, on standard error. Safe to use from many threads.
class Log {
 public:
  explicit Log(LogLevel least) : least_(least) {}

  bool wants(LogLevel level) const { return level >= least_; }
  /// Drops the line rather than wait for a reader that is behind.
  void write(LogLevel level, std::string_view event, const JsonObject& fields = {});
  int64_t dropped_lines() const { return dropped_lines_; }

 private:
  const LogLevel least_;
  std::atomic<int64_t> dropped_lines_{0};
};

/// By the wall clock.
int64_t epoch_millis();
}  // namespace skiff
