#pragma once
#include <memory>
#include <vector>

#include "connect/rpc.h"
#include "connect/server_context.h"
#include "monitor/reports.h"

namespace skiff {
/// Spark Connect's twelve calls. They run on threads that need large stacks, since plans are deep.
class Service {
 public:
  explicit Service(const ServerContext& context);
  /// Waits for the queries to end. Requires: no call is open.
  ~Service();

  std::vector<RpcMethod> methods();
  std::vector<SessionSummary> sessions() const;
  /// To be called a few times a second.
  void expire();
  /// Turns away new queries and sessions, with a status on which clients try again.
  void drain();
  /// Whether no client waits for a query's results.
  bool is_idle() const;
  void cancel_all();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};
}  // namespace skiff
