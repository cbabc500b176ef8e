#include "connect/client_operation.h"

#include <algorithm>
#include <charconv>

#include "errors/spark_error.h"

namespace skiff {
namespace {
constexpr size_t kMaxUnsentBytes = 4 << 20;
/// Sent responses are kept to cover what gRPC and the network may have taken but not delivered.
constexpr int64_t kLeastSentBytes = 8 << 20;
constexpr int64_t kMostSentBytes = 32 << 20;
constexpr int64_t kSentShareOfMemory = 64;
/// gRPC tells a waiting handler nothing when its client goes.
constexpr auto kLookForClientEvery = std::chrono::milliseconds(100);

SparkError cursor_error(std::string_view reason, std::string_view message) {
  return {ErrorKind::kSpark, str_cat("INVALID_CURSOR.", reason), message};
}
}  // namespace

ClientOperation::ClientOperation(Session& session, std::string id, std::vector<std::string> tags,
                                 bool reattachable)
    : id(std::move(id)),
      tags(std::move(tags)),
      reattachable(reattachable),
      statement(session),
      max_sent_bytes_(std::clamp(session.runtime.options.memory_limit_bytes / kSentShareOfMemory,
                                 kLeastSentBytes, kMostSentBytes)) {}

std::string ClientOperation::response_id(size_t number) const { return str_cat(id, "/", number); }

size_t ClientOperation::count_through(const std::string& response_id) const {
  size_t count = SIZE_MAX;
  if (response_id.starts_with(id + "/")) {
    std::from_chars(response_id.data() + id.size() + 1, response_id.data() + response_id.size(), count);
  }
  if (count > sent_)
    throw cursor_error("POSITION_NOT_FOUND", str_cat("No response ", response_id, " was sent."));
  return count;
}

void ClientOperation::push(std::string response) {
  held_bytes_ += response.size();
  unsent_bytes_ += response.size();
  responses_.push_back(std::make_shared<const std::string>(std::move(response)));
}

void ClientOperation::drop_oldest() {
  held_bytes_ -= responses_.front()->size();
  responses_.pop_front();
  ++dropped_;
}

void ClientOperation::add(std::string response) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return cancelled_ || unsent_bytes_ < kMaxUnsentBytes; });
  if (cancelled_) throw operation_cancelled();
  push(std::move(response));
  changed_.notify_all();
}

void ClientOperation::succeed(std::vector<std::string> last_responses) {
  const std::scoped_lock lock(mutex_);
  for (std::string& response : last_responses) push(std::move(response));
  state_ = OperationState::kSucceeded;
  changed_.notify_all();
}

void ClientOperation::fail(RpcFailure failure) {
  const std::scoped_lock lock(mutex_);
  failure_ = std::move(failure);
  state_ = cancelled_ ? OperationState::kCancelled : OperationState::kFailed;
  if (cancelled_) {
    while (!responses_.empty()) drop_oldest();
  }
  changed_.notify_all();
}

void ClientOperation::send_to(RpcCall& call, const std::string& last_response_id,
                              const ProgressReports& progress) {
  std::unique_lock lock(mutex_);
  const size_t next = last_response_id.empty() ? 0 : count_through(last_response_id);
  attached_ = &call;
  changed_.notify_all();
  const auto detach = [&](const RpcCall* leaving) {
    if (attached_ != leaving) return;
    attached_ = nullptr;
    detached_at_ = Clock::now();
  };
  const std::unique_ptr<const RpcCall, decltype(detach)> until_done(&call, detach);
  send_from(next, call, progress, lock);
}

void ClientOperation::send_from(size_t next, RpcCall& call, const ProgressReports& progress,
                                std::unique_lock<std::mutex>& lock) {
  const bool reports = progress.interval.count() > 0;
  const auto wait = reports ? std::min(progress.interval, kLookForClientEvery) : kLookForClientEvery;
  auto report_at = Clock::now() + progress.interval;
  bool last_report_is_due = false;
  while (true) {
    if (state_ == OperationState::kCancelled) throw RpcFailure(failure_);
    if (attached_ != &call) throw cursor_error("DISCONNECTED", "Another call has attached to the operation.");
    if (next < dropped_) throw cursor_error("POSITION_NOT_AVAILABLE", "That response is no longer held.");
    const size_t added = dropped_ + responses_.size();
    const bool running = state_ == OperationState::kRunning;
    if (running ? reports && Clock::now() >= report_at : last_report_is_due) {
      // Its id names the last real response too, so a client can resume or release by it.
      const std::string report_id = str_cat(response_id(next), "/progress/", ++reports_);
      lock.unlock();
      const bool delivered = call.write(progress.make(report_id), false);
      lock.lock();
      if (!delivered) return;
      report_at = Clock::now() + progress.interval;
      last_report_is_due = running;
    } else if (next == added) {
      if (state_ == OperationState::kSucceeded) return;
      if (!running) throw RpcFailure(failure_);
      const bool quiet = changed_.wait_for(lock, wait) == std::cv_status::timeout;
      if (quiet && call.is_cancelled()) return;
    } else if (!send_one(next++, call, lock)) {
      return;
    }
  }
}

bool ClientOperation::send_one(size_t index, RpcCall& call, std::unique_lock<std::mutex>& lock) {
  const auto response = responses_[index - dropped_];
  const bool last = index + 1 == dropped_ + responses_.size() && state_ == OperationState::kSucceeded;
  if (index >= sent_) {
    sent_ = index + 1;
    unsent_bytes_ -= response->size();
    changed_.notify_all();
  }
  while (dropped_ < index && (!reattachable || held_bytes_ - unsent_bytes_ > max_sent_bytes_)) drop_oldest();
  lock.unlock();
  const bool delivered = call.write(*response, last);
  lock.lock();
  return delivered && !last;
}

void ClientOperation::release_until(const std::string& response_id) {
  const std::scoped_lock lock(mutex_);
  for (const size_t count = count_through(response_id); dropped_ < count;) drop_oldest();
}

bool ClientOperation::cancel() {
  {
    const std::scoped_lock lock(mutex_);
    if (cancelled_ || state_ != OperationState::kRunning) return false;
    cancelled_ = true;
    changed_.notify_all();
  }
  statement.cancel();
  return true;
}

OperationState ClientOperation::state() const {
  const std::scoped_lock lock(mutex_);
  return state_;
}

size_t ClientOperation::held_bytes() const {
  const std::scoped_lock lock(mutex_);
  return held_bytes_;
}

std::optional<Clock::time_point> ClientOperation::detached_since() const {
  const std::scoped_lock lock(mutex_);
  return attached_ ? std::nullopt : std::optional(detached_at_);
}
}  // namespace skiff
