#pragma once
#include <memory>
#include <vector>

#include "connect/rpc.h"

namespace skiff {
/// A gRPC server for connections that the caller accepts. Each call has a thread.
class Transport {
 public:
  /// With a `token`, every call must carry it as a bearer token.
  Transport(const std::vector<RpcMethod>& methods, const std::string& token);
  /// Cancels the calls that are open, and waits for their handlers.
  ~Transport();

  /// Takes over a connected, non-blocking socket.
  void adopt(int socket);

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};
}  // namespace skiff
