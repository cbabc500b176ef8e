#include "connect/session_registry.h"

#include "connect/memory_use.h"
#include "monitor/activity.h"

namespace skiff {
namespace {
constexpr std::chrono::seconds kDetachedTimeout = std::chrono::minutes(5);
constexpr size_t kMaxLoggedUserBytes = 64;

/// The id has a fixed length, so no two keys give one name.
std::string name_of(const SessionKey& key) {
  require_uuid(key.id);
  return key.id + key.user;
}
}  // namespace

void SessionRegistry::throw_if_draining() const {
  if (draining_)
    throw SparkError(ErrorKind::kSpark, kDrainingCondition, "The server is stopping, and takes no new work.");
}

void SessionRegistry::require_room() const {
  throw_if_draining();
  if (open_.size() < context_.max_sessions) return;
  throw SparkError(ErrorKind::kSpark, "LIMIT_EXCEEDED.SESSIONS",
                   str_cat("The server has ", context_.max_sessions,
                           " sessions open, which is its --max-sessions. spark.stop() closes one."));
}

void SessionRegistry::log(std::string_view event, const ClientSession& session) const {
  context_.log.write(LogLevel::kInfo, event,
                     JsonObject()
                         .text("session", session.label())
                         .text("user", shortened(session.user, kMaxLoggedUserBytes)));
}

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
  if (found == open_.end()) {
    require_room();
    found = open_.emplace(name, Entry{std::make_shared<ClientSession>(context_, key)}).first;
    log("session_opened", *found->second.session);
  }
  found->second.used_at = Clock::now();
  return found->second.session;
}

std::shared_ptr<ClientSession> SessionRegistry::clone(const ClientSession& source, const SessionKey& key) {
  const std::string name = name_of(key);
  auto copy = std::make_shared<ClientSession>(source, key);
  const std::scoped_lock lock(mutex_);
  require_room();
  if (closed_.find(name) || !open_.emplace(name, Entry{copy}).second) {
    throw SparkError(ErrorKind::kSpark, "INVALID_CLONE_SESSION_REQUEST.TARGET_SESSION_ID_ALREADY_EXISTS",
                     str_cat("The session id ", key.id, " has been used before."));
  }
  log("session_opened", *copy);
  return copy;
}

void SessionRegistry::close(const SessionKey& key, bool allow_reconnect) {
  const std::string name = name_of(key);
  std::unique_lock lock(mutex_);
  const auto entry = open_.extract(name);
  if (!allow_reconnect) closed_.put(name, true);
  lock.unlock();  // Removing a session's files and workers takes a while.
  if (!entry) return;
  const MemoryUse freeing(context_.runtime);
  entry.mapped().session->close();
  log("session_closed", *entry.mapped().session);
}

void SessionRegistry::close_all() {
  const std::scoped_lock lock(mutex_);
  for (const auto& entry : open_) entry.second.session->close();
}

void SessionRegistry::expire() {
  const auto now = Clock::now();
  std::optional<MemoryUse> freeing;
  std::vector<std::shared_ptr<ClientSession>> expired;  // They end after the lock does.
  const std::scoped_lock lock(mutex_);
  if (context_.activity.repack()) {
    freeing.emplace(context_.runtime);
    closed_ = Recent(closed_);
  }
  for (auto& [name, entry] : open_) {
    for (const auto& operation : entry.session->operations()) {
      const auto since = operation->detached_since();
      if (!since || now - *since <= std::min(kDetachedTimeout, context_.session_timeout)) continue;
      freeing.emplace(context_.runtime);
      entry.session->release(operation->id);
    }
    entry.session->cancel_calls(ClientSession::Calls::kAbandoned);
    // A call or a driver holds it.
    if (entry.session.use_count() > 1) entry.used_at = now;
    if (now - entry.used_at <= context_.session_timeout) continue;
    freeing.emplace(context_.runtime);
    closed_.put(name, true);
    log("session_expired", *entry.session);
    expired.push_back(std::move(entry.session));
  }
  std::erase_if(open_, [](const auto& named) { return !named.second.session; });
}

std::vector<SessionSummary> SessionRegistry::summaries() const {
  const std::scoped_lock lock(mutex_);
  std::vector<SessionSummary> all;
  for (const auto& [name, entry] : open_) {
    all.push_back(entry.session->summary());
    all.back().idle_millis = (Clock::now() - entry.used_at) / std::chrono::milliseconds(1);
  }
  return all;
}
}  // namespace skiff
