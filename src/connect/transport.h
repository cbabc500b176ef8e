#pragma once
#include <memory>
#include <vector>

#include "connect/rpc.h"
#include "monitor/guard.h"

namespace skiff {
class Log;

/// A gRPC server for connections that the caller accepts. Each call has a thread. It also answers gRPC's
/// health checks, which need no token. A process has at most one.
class Transport {
 public:
  Transport(const std::vector<RpcMethod>& methods, const Guard& guard, Log& log);
  /// Cancels the calls that are open, and waits for their handlers.
  ~Transport();

  /// Takes over a connected, non-blocking socket.
  void adopt(int socket);
  /// Health checks answer NOT_SERVING from now on.
  void report_not_serving();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};
}  // namespace skiff
