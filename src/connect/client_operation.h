#pragma once
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <vector>

#include "connect/rpc.h"
#include "session/statement.h"

namespace skiff {
using Clock = std::chrono::steady_clock;

enum class OperationState : uint8_t { kRunning, kSucceeded, kFailed, kCancelled };

/// Messages that a call sends between the responses, and that are not kept.
struct ProgressReports {
  std::chrono::milliseconds interval;  ///< 0 for none.
  std::function<std::string(const std::string& response_id)> make;
};

/// One ExecutePlan: a driver thread adds responses, and the call that is attached sends them. A client that
/// loses its call attaches another and goes on after the last response that it saw. Both the responses that
/// wait to be sent and those kept for such a return are bounded. Safe to use from many threads.
class ClientOperation {
 public:
  ClientOperation(Session& session, std::string id, std::vector<std::string> tags, bool reattachable);

  const std::string id;
  const std::vector<std::string> tags;
  const bool reattachable;
  Statement statement;

  // For the driver.
  /// Responses are numbered from 1.
  std::string response_id(size_t number) const;
  /// Waits while the client is behind. Throws once the operation is cancelled.
  void add(std::string response);
  /// Adds the last responses in one step, so that the call wakes once.
  void succeed(std::vector<std::string> last_responses);
  void fail(RpcFailure failure);

  /// Sends the responses after `last_response_id`, or all if it is empty, until the operation ends or the
  /// client goes. Takes over from an earlier call. Throws the operation's failure.
  void send_to(RpcCall& call, const std::string& last_response_id, const ProgressReports& progress);
  void release_until(const std::string& response_id);
  /// False if it had ended or was cancelled already.
  bool cancel();

  OperationState state() const;
  size_t held_bytes() const;
  /// When its last call ended; empty while one is attached.
  std::optional<Clock::time_point> detached_since() const;

 private:
  /// How many responses there are up to and including this one.
  size_t count_through(const std::string& response_id) const;
  void push(std::string response);
  void drop_oldest();
  /// False if the call is to send no more.
  bool send_one(size_t index, RpcCall& call, std::unique_lock<std::mutex>& lock);
  void send_from(size_t next, RpcCall& call, const ProgressReports& progress,
                 std::unique_lock<std::mutex>& lock);

  const size_t max_sent_bytes_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::shared_ptr<const std::string>> responses_;
  size_t dropped_ = 0;  ///< Responses before the first that is held.
  size_t sent_ = 0;     ///< Responses that some call has taken.
  size_t reports_ = 0;
  size_t held_bytes_ = 0;
  size_t unsent_bytes_ = 0;
  const RpcCall* attached_ = nullptr;
  Clock::time_point detached_at_ = Clock::now();
  OperationState state_ = OperationState::kRunning;
  bool cancelled_ = false;
  RpcFailure failure_;
};
}  // namespace skiff
