#pragma once
#include "connect/client_session.h"

namespace skiff {
/// The open sessions. Safe to use from many threads.
class SessionRegistry {
 public:
  explicit SessionRegistry(const ServerContext& context) : context_(context) {}

  /// Opens the session on first sight. `observed_server_id` is the one that the client last saw, or empty.
  std::shared_ptr<ClientSession> open(const SessionKey& key, const std::string& observed_server_id);
  std::shared_ptr<ClientSession> clone(const ClientSession& source, const SessionKey& key);
  void close(const SessionKey& key, bool allow_reconnect);
  void close_all();
  /// Ends the work that no client waits for, and closes sessions that have long been idle.
  void expire();
  std::vector<SessionSummary> summaries() const;

  /// From now on `open` makes no new session, and `throw_if_draining` throws.
  void drain() { draining_ = true; }
  void throw_if_draining() const;

 private:
  struct Entry {
    std::shared_ptr<ClientSession> session;
    Clock::time_point used_at = Clock::now();
  };

  /// Under the lock.
  void require_room() const;
  void log(std::string_view event, const ClientSession& session) const;

  const ServerContext& context_;
  std::atomic<bool> draining_{false};
  mutable std::mutex mutex_;
  std::map<std::string, Entry> open_;
  Recent<bool, 1000> closed_;
};
}  // namespace skiff
