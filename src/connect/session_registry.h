#pragma once
#include "connect/client_session.h"

namespace skiff {
struct SessionKey {
  std::string user;
  std::string id;
};

/// The open sessions. Safe to use from many threads.
class SessionRegistry {
 public:
  SessionRegistry(Runtime& runtime, std::chrono::seconds idle_timeout);

  /// Opens the session on first sight. `observed_server_id` is the one that the client last saw, or empty.
  std::shared_ptr<ClientSession> open(const SessionKey& key, const std::string& observed_server_id);
  std::shared_ptr<ClientSession> clone(const ClientSession& source, const SessionKey& key);
  void close(const SessionKey& key, bool allow_reconnect);
  void close_all();
  /// Releases operations that no client has come back for, and closes sessions that have long been idle.
  void expire();

 private:
  struct Entry {
    std::shared_ptr<ClientSession> session;
    Clock::time_point used_at = Clock::now();
  };

  Runtime& runtime_;
  const std::chrono::seconds idle_timeout_;
  std::mutex mutex_;
  std::map<std::string, Entry> open_;
  Recent<bool, 1000> closed_;
};
}  // namespace skiff
