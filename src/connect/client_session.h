#pragma once
#include <map>
#include <memory>
#include <mutex>

#include "connect/client_operation.h"
#include "connect/recent.h"
#include "errors/spark_error.h"
#include "plan/table.h"
#include "session/session.h"

namespace skiff {
std::string random_uuid();
/// Throws INVALID_HANDLE.FORMAT.
void require_uuid(const std::string& handle);

/// A session with what the protocol adds to it. Safe to use from many threads.
class ClientSession {
 public:
  ClientSession(Runtime& runtime, std::string id);
  /// A clone: the settings, views and local data, but no operations.
  ClientSession(const ClientSession& other, std::string id);

  const std::string id;
  const std::string server_id = random_uuid();
  Session session;

  /// Throws if the id has been used, or the session is closed.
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
  mutable std::mutex mutex_;
  bool closed_ = false;
  std::map<std::string, std::shared_ptr<ClientOperation>> operations_;
  Recent<OperationState, 1000> released_;
  Recent<SparkError, 20> errors_;
  std::map<std::string, std::shared_ptr<const std::string>> local_data_;
  size_t local_bytes_ = 0;
  std::map<std::string, TablePtr> checkpoints_;
};

SparkError session_closed(const std::string& id);
}  // namespace skiff
