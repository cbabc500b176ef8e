#include "connect/session_registry.h"

namespace skiff {
namespace {
constexpr std::chrono::seconds kDetachedTimeout = std::chrono::minutes(5);

/// The id has a fixed length, so no two keys give one name.
std::string name_of(const SessionKey& key) {
  require_uuid(key.id);
  return key.id + key.user;
}
}  // namespace

SessionRegistry::SessionRegistry(Runtime& runtime, std::chrono::seconds idle_timeout)
    : runtime_(runtime), idle_timeout_(idle_timeout) {}

std::shared_ptr<ClientSession> SessionRegistry::open(const SessionKey& key,
                                                     const std::string& observed_server_id) {
  const std::string name = name_of(key);
  const std::scoped_lock lock(mutex_);
  if (closed_.find(name)) throw session_closed(key.id);
  auto found = open_.find(name);
  if (!observed_server_id.empty() &&
      (found == open_.end() || found->second.session->server_id != observed_server_id)) {
    throw SparkError(ErrorKind::kSpark, "INVALID_HANDLE.SESSION_CHANGED",
                     str_cat("The server no longer has the session ", key.id, ". Start a new one."));
  }
  if (found == open_.end())
    found = open_.emplace(name, Entry{std::make_shared<ClientSession>(runtime_, key.id)}).first;
  found->second.used_at = Clock::now();
  return found->second.session;
}

std::shared_ptr<ClientSession> SessionRegistry::clone(const ClientSession& source, const SessionKey& key) {
  const std::string name = name_of(key);
  auto copy = std::make_shared<ClientSession>(source, key.id);
  const std::scoped_lock lock(mutex_);
  if (closed_.find(name) || !open_.emplace(name, Entry{copy}).second) {
    throw SparkError(ErrorKind::kSpark, "INVALID_CLONE_SESSION_REQUEST.TARGET_SESSION_ID_ALREADY_EXISTS",
                     str_cat("The session id ", key.id, " has been used before."));
  }
  return copy;
}

void SessionRegistry::close(const SessionKey& key, bool allow_reconnect) {
  const std::string name = name_of(key);
  const std::scoped_lock lock(mutex_);
  if (const auto entry = open_.extract(name)) entry.mapped().session->close();
  if (!allow_reconnect) closed_.put(name, true);
}

void SessionRegistry::close_all() {
  const std::scoped_lock lock(mutex_);
  for (const auto& entry : open_) entry.second.session->close();
}

void SessionRegistry::expire() {
  const auto now = Clock::now();
  const std::scoped_lock lock(mutex_);
  for (auto& [name, entry] : open_) {
    for (const auto& operation : entry.session->operations()) {
      const auto since = operation->detached_since();
      if (since && now - *since > std::min(kDetachedTimeout, idle_timeout_))
        entry.session->release(operation->id);
    }
    // A call or a driver holds it.
    if (entry.session.use_count() > 1) entry.used_at = now;
  }
  std::erase_if(open_, [&](const auto& named) {
    const bool idle = now - named.second.used_at > idle_timeout_;
    if (idle) closed_.put(named.first, true);
    return idle;
  });
}
}  // namespace skiff
