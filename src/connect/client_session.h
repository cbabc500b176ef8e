#pragma once
#include <map>
#include <memory>
#include <mutex>

#include "connect/client_operation.h"
#include "connect/recent.h"
#include "connect/server_context.h"
#include "errors/spark_error.h"
#include "monitor/reports.h"
#include "plan/table.h"
#include "session/session.h"

namespace skiff {
std::string random_uuid();
/// Throws INVALID_HANDLE.FORMAT.
void require_uuid(const std::string& handle);

/// The one error on which a client is told to try again.
constexpr std::string_view kDrainingCondition = "SERVER_IS_STOPPING";

struct SessionKey {
  std::string user;
  std::string id;
  std::string client_type{};  ///< Only to be shown.
};

/// A session with what the protocol adds to it. Safe to use from many threads.
class ClientSession {
 public:
  ClientSession(const ServerContext& context, const SessionKey& key);
  /// A clone: the settings, views and local data, but no operations.
  ClientSession(const ClientSession& other, const SessionKey& key);

  const ServerContext& context;
  const std::string id;
  const std::string user;
  const std::string server_id = random_uuid();
  Session session;

  /// The start of the id, for the page and the log.
  std::string label() const { return id.substr(0, id.find('-')); }
  SessionSummary summary() const;

  /// Throws if the id has been used, the session is closed, or it has too many operations running.
  std::shared_ptr<ClientOperation> start(const std::string& operation_id, std::vector<std::string> tags,
                                         bool reattachable);
  /// Null if there is none, or it has been released.
  std::shared_ptr<ClientOperation> find_operation(const std::string& operation_id) const;
  std::vector<std::shared_ptr<ClientOperation>> operations() const;
  /// Cancels the operation and frees its responses.
  void release(const std::string& operation_id);
  /// Also of an operation that was released lately.
  std::optional<OperationState> state_of(const std::string& operation_id) const;
  void close();

  /// Does a call's work outside any operation. The statement is cancelled if the call or the session ends.
  void while_wanted(const RpcCall& call, Statement& statement, FunctionRef<void()> work);
  enum class Calls : uint8_t { kAll, kAbandoned };
  /// Cancels statements of `while_wanted`.
  void cancel_calls(Calls which);

  /// Gives an id by which the client can fetch it.
  std::string keep_error(const SparkError& error);
  std::optional<SparkError> find_error(const std::string& error_id) const;

  /// The pieces of a large `createDataFrame`, by their hashes. Throws past `max_local_bytes`.
  void keep_local_data(const std::string& hash, std::string bytes);
  std::shared_ptr<const std::string> find_local_data(const std::string& hash) const;
  size_t max_local_bytes() const;

  /// Gives the rows an id.
  std::string keep_checkpoint(TablePtr rows);
  /// Throws if there is none.
  TablePtr checkpoint(const std::string& checkpoint_id) const;
  void drop_checkpoint(const std::string& checkpoint_id);

 private:
  void make_room_for_operation();
  void release_locked(const std::string& operation_id);

  const std::string client_type_;
  const int64_t opened_millis_ = epoch_millis();
  mutable std::mutex mutex_;
  bool closed_ = false;
  std::map<std::string, std::shared_ptr<ClientOperation>> operations_;
  int64_t started_operations_ = 0;
  std::map<const RpcCall*, Statement*> calls_;
  Recent<OperationState, 1000> released_;
  Recent<SparkError, 20> errors_;
  std::map<std::string, std::shared_ptr<const std::string>> local_data_;
  size_t local_bytes_ = 0;
  std::map<std::string, TablePtr> checkpoints_;
};

SparkError session_closed(const std::string& id);
}  // namespace skiff
