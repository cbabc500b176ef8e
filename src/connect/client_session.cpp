#include "connect/client_session.h"

#include <sys/random.h>

#include <algorithm>
#include <cctype>

#include "plan/plans.h"
#include "types/value_text.h"

namespace skiff {
namespace {
constexpr std::string_view kUuidShape = "00000000-0000-0000-0000-000000000000";
constexpr size_t kMaxOperations = 256;
constexpr size_t kMaxClientTypeBytes = 300;
}  // namespace

std::string random_uuid() {
  std::string bytes(kUuidShape.size() / 2, '\0');
  SKIFF_CHECK(getrandom(bytes.data(), bytes.size(), 0) == std::ssize(bytes));
  std::string uuid = ascii_lower(to_hex(bytes));
  for (size_t i = 0; i < uuid.size(); ++i) {
    if (kUuidShape[i] == '-') uuid[i] = '-';
  }
  return uuid;
}

void require_uuid(const std::string& handle) {
  const auto fits = [](unsigned char letter, char shape) {
    return shape == '-' ? letter == '-' : std::isxdigit(letter) != 0;
  };
  if (std::ranges::equal(handle, kUuidShape, fits)) return;
  throw SparkError(ErrorKind::kSpark, "INVALID_HANDLE.FORMAT",
                   str_cat("The handle '", handle, "' is not a UUID."));
}

SparkError session_closed(const std::string& id) {
  return {ErrorKind::kSpark, "INVALID_HANDLE.SESSION_CLOSED",
          str_cat("The session ", id, " was closed or has expired.")};
}

ClientSession::ClientSession(const ServerContext& context, const SessionKey& key)
    : context(context),
      id(key.id),
      user(key.user),
      session(context.runtime),
      client_type_(Secrets().hide(shortened(key.client_type, kMaxClientTypeBytes))) {}

ClientSession::ClientSession(const ClientSession& other, const SessionKey& key)
    : context(other.context),
      id(key.id),
      user(key.user),
      session(other.session),
      client_type_(other.client_type_) {
  const std::scoped_lock lock(other.mutex_);
  local_data_ = other.local_data_;
  local_bytes_ = other.local_bytes_;
  checkpoints_ = other.checkpoints_;
}

SessionSummary ClientSession::summary() const {
  SessionSummary summary{label(), user, client_type_, opened_millis_};
  const std::scoped_lock lock(mutex_);
  summary.operations = started_operations_;
  summary.held_bytes = static_cast<int64_t>(local_bytes_);
  for (const auto& [operation_id, operation] : operations_) {
    summary.running += operation->state() == OperationState::kRunning ? 1 : 0;
    summary.held_bytes += static_cast<int64_t>(operation->held_bytes());
  }
  return summary;
}

// Some clients never release an operation, so the one that has long been over and unattended goes.
void ClientSession::make_room_for_operation() {
  if (operations_.size() < kMaxOperations) return;
  std::optional<std::pair<Clock::time_point, std::string>> oldest;
  for (const auto& [operation_id, operation] : operations_) {
    const auto since = operation->detached_since();
    if (since && operation->state() != OperationState::kRunning && (!oldest || *since < oldest->first))
      oldest.emplace(*since, operation_id);
  }
  if (oldest) return release_locked(oldest->second);
  throw SparkError(ErrorKind::kSpark, "LIMIT_EXCEEDED.OPERATIONS",
                   str_cat("A session runs at most ", kMaxOperations, " queries at once."));
}

std::shared_ptr<ClientOperation> ClientSession::start(const std::string& operation_id,
                                                      std::vector<std::string> tags, bool reattachable) {
  require_uuid(operation_id);
  const std::scoped_lock lock(mutex_);
  if (closed_) throw session_closed(id);
  if (operations_.contains(operation_id) || released_.find(operation_id)) {
    throw SparkError(ErrorKind::kSpark, "INVALID_HANDLE.OPERATION_ALREADY_EXISTS",
                     str_cat("The operation ", operation_id, " has been started before."));
  }
  make_room_for_operation();
  ++started_operations_;
  auto operation = std::make_shared<ClientOperation>(session, operation_id, std::move(tags), reattachable);
  operations_.emplace(operation_id, operation);
  return operation;
}

std::shared_ptr<ClientOperation> ClientSession::find_operation(const std::string& operation_id) const {
  const std::scoped_lock lock(mutex_);
  const auto found = operations_.find(operation_id);
  return found == operations_.end() ? nullptr : found->second;
}

std::vector<std::shared_ptr<ClientOperation>> ClientSession::operations() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::shared_ptr<ClientOperation>> all;
  for (const auto& entry : operations_) all.push_back(entry.second);
  return all;
}

void ClientSession::release(const std::string& operation_id) {
  const std::scoped_lock lock(mutex_);
  release_locked(operation_id);
}

void ClientSession::release_locked(const std::string& operation_id) {
  const auto entry = operations_.extract(operation_id);
  if (!entry) return;
  entry.mapped()->cancel();
  const OperationState state = entry.mapped()->state();
  released_.put(operation_id, state == OperationState::kRunning ? OperationState::kCancelled : state);
}

std::optional<OperationState> ClientSession::state_of(const std::string& operation_id) const {
  if (const auto operation = find_operation(operation_id)) return operation->state();
  const std::scoped_lock lock(mutex_);
  return released_.find(operation_id);
}

void ClientSession::close() {
  {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
  }
  for (const auto& operation : operations()) release(operation->id);
  cancel_calls(Calls::kAll);
}

void ClientSession::while_wanted(const RpcCall& call, Statement& statement, FunctionRef<void()> work) {
  {
    const std::scoped_lock lock(mutex_);
    if (closed_) throw session_closed(id);
    calls_.emplace(&call, &statement);
  }
  const auto forget = [&](const RpcCall* ended) {
    const std::scoped_lock lock(mutex_);
    calls_.erase(ended);
  };
  const std::unique_ptr<const RpcCall, decltype(forget)> until_done(&call, forget);
  work();
}

void ClientSession::cancel_calls(Calls which) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [call, statement] : calls_) {
    if (which == Calls::kAll || call->is_cancelled()) statement->cancel();
  }
}

std::string ClientSession::keep_error(const SparkError& error) {
  std::string error_id = random_uuid();
  const std::scoped_lock lock(mutex_);
  errors_.put(error_id, error);
  return error_id;
}

std::optional<SparkError> ClientSession::find_error(const std::string& error_id) const {
  const std::scoped_lock lock(mutex_);
  return errors_.find(error_id);
}

// A query holds the data once more, decoded.
size_t ClientSession::max_local_bytes() const { return session.runtime.options.memory_limit_bytes / 4; }

void ClientSession::keep_local_data(const std::string& hash, std::string bytes) {
  const std::scoped_lock lock(mutex_);
  if (local_data_.contains(hash)) return;
  if (bytes.size() > max_local_bytes() - local_bytes_) {
    throw SparkError(
        ErrorKind::kAnalysis, "LOCAL_RELATION_SIZE_LIMIT_EXCEEDED",
        str_cat("A session holds at most ", max_local_bytes(),
                " bytes of local data, a quarter of the memory limit. Keep the rows in files instead."));
  }
  local_bytes_ += bytes.size();
  local_data_.emplace(hash, std::make_shared<const std::string>(std::move(bytes)));
}

std::shared_ptr<const std::string> ClientSession::find_local_data(const std::string& hash) const {
  const std::scoped_lock lock(mutex_);
  const auto found = local_data_.find(hash);
  return found == local_data_.end() ? nullptr : found->second;
}

std::string ClientSession::keep_checkpoint(TablePtr rows) {
  std::string checkpoint_id = random_uuid();
  const std::scoped_lock lock(mutex_);
  checkpoints_.emplace(checkpoint_id, std::move(rows));
  return checkpoint_id;
}

TablePtr ClientSession::checkpoint(const std::string& checkpoint_id) const {
  const std::scoped_lock lock(mutex_);
  const auto found = checkpoints_.find(checkpoint_id);
  if (found != checkpoints_.end()) return found->second;
  throw SparkError(ErrorKind::kSpark, "CONNECT_INVALID_PLAN.DATAFRAME_NOT_FOUND",
                   str_cat("This session has no checkpoint ", checkpoint_id, "."));
}

void ClientSession::drop_checkpoint(const std::string& checkpoint_id) {
  const std::scoped_lock lock(mutex_);
  checkpoints_.erase(checkpoint_id);
}
}  // namespace skiff
