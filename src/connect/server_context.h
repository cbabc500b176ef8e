#pragma once
#include <chrono>
#include <string>

namespace skiff {
class Activity;
class Log;
struct Runtime;

/// What the calls of all sessions share.
struct ServerContext {
  Runtime& runtime;
  Activity& activity;
  Log& log;
  std::string token;  ///< Only so that it can be kept out of what is shown.
  std::chrono::seconds session_timeout;
  size_t max_sessions;
};
}  // namespace skiff
