#pragma once
#include <chrono>
#include <memory>
#include <vector>

#include "connect/rpc.h"

namespace skiff {
struct Runtime;

/// Spark Connect's twelve calls. They run on threads that need large stacks, since plans are deep.
class Service {
 public:
  Service(Runtime& runtime, std::chrono::seconds session_timeout);
  /// Waits for the queries to end. Requires: no call is open.
  ~Service();

  std::vector<RpcMethod> methods();
  /// To be called every second or so.
  void expire();
  void cancel_all();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};
}  // namespace skiff
