#include "monitor/activity.h"

#include "scheduler/scheduler.h"

namespace skiff {
namespace {
constexpr size_t kMaxFinished = 200;
constexpr size_t kMaxFinishedBytes = 4 << 20;
constexpr size_t kMaxTextBytes = 16 << 10;
constexpr size_t kMaxUserBytes = 64;
/// Even if JSON spends six bytes on each, two of these fit in a line that a pipe takes at once.
constexpr size_t kMaxLoggedBytes = 256;
constexpr int64_t kNanosPerMilli = 1'000'000;

QueryEntry as_of_now(QueryEntry entry) {
  if (entry.state == QueryState::kRunning) entry.elapsed_nanos = now_nanos() - entry.started_nanos;
  entry.cancel = nullptr;
  return entry;
}

void count(ActivityCounts& counts, const QueryEntry& entry, const QueryTotals& totals) {
  --counts.running;
  ++counts.finished[static_cast<size_t>(entry.state)];
  for (size_t i = 0; i < kDurationBoundsMillis.size(); ++i)
    counts.finished_within[i] += entry.elapsed_nanos <= kDurationBoundsMillis[i] * kNanosPerMilli ? 1 : 0;
  counts.elapsed_nanos += entry.elapsed_nanos;
  counts.operator_nanos += totals.nanos;
  counts.spilled_bytes += totals.spilled_bytes;
}
}  // namespace

std::string_view state_name(QueryState state) {
  constexpr std::string_view kNames[] = {"succeeded", "failed", "cancelled", "running"};
  return kNames[static_cast<size_t>(state)];
}

int64_t Activity::start(QueryEntry entry) {
  if (keeps_history_) entry.record->keep_details();
  const bool shown = keeps_history_ || log_.wants(LogLevel::kInfo);
  entry.text = shown ? shortened(entry.record->secrets().hide(entry.text), kMaxTextBytes) : "";
  entry.user = shortened(entry.user, kMaxUserBytes);
  entry.started_millis = epoch_millis();
  entry.started_nanos = now_nanos();
  const std::scoped_lock lock(mutex_);
  entry.number = ++last_number_;
  entries_.emplace(last_number_, std::move(entry));
  ++counts_.running;
  return last_number_;
}

void Activity::discard(int64_t number) {
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(number);
  if (found == entries_.end() || found->second.state != QueryState::kRunning) return;
  entries_.erase(found);
  --counts_.running;
}

void Activity::finish(int64_t number, const SparkError* error) {
  std::unique_lock lock(mutex_);
  QueryEntry& entry = entries_.at(number);
  entry.cancel = nullptr;
  entry.elapsed_nanos = now_nanos() - entry.started_nanos;
  entry.state = QueryState::kSucceeded;
  if (error) {
    entry.state = error->condition() == "OPERATION_CANCELED" ? QueryState::kCancelled : QueryState::kFailed;
    entry.condition = shortened(error->condition(), kMaxUserBytes * 2);
    entry.error = shortened(error->what(), kMaxTextBytes);
  }
  const QueryTotals totals = entry.record->totals();
  count(counts_, entry, totals);
  const QueryEntry ended = entry;
  finished_.emplace_back(number, entry.record->byte_size() + entry.text.size() + entry.error.size());
  finished_bytes_ += finished_.back().second;
  const size_t wanted = keeps_history_ ? kMaxFinished : 0;
  while (finished_.size() > wanted || (finished_.size() > 1 && finished_bytes_ > kMaxFinishedBytes)) {
    entries_.erase(finished_.front().first);
    finished_bytes_ -= finished_.front().second;
    finished_.pop_front();
  }
  lock.unlock();
  log_end(ended, totals);
}

void Activity::log_end(const QueryEntry& entry, const QueryTotals& totals) {
  if (!log_.wants(LogLevel::kInfo)) return;
  JsonObject fields;
  fields.number("query", entry.number)
      .text("state", state_name(entry.state))
      .text("session", entry.session_label)
      .text("user", entry.user)
      .text("operation", entry.operation_id)
      .number("elapsed_ms", entry.elapsed_nanos / kNanosPerMilli)
      .number("operator_ms", totals.nanos / kNanosPerMilli)
      .number("peak_bytes", totals.peak_bytes)
      .number("spilled_bytes", totals.spilled_bytes)
      .text("text", shortened(entry.text, kMaxLoggedBytes));
  if (entry.state == QueryState::kFailed)
    fields.text("condition", entry.condition).text("error", shortened(entry.error, kMaxLoggedBytes));
  log_.write(LogLevel::kInfo, "query", fields);
}

bool Activity::cancel(int64_t number) {
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(number);
  if (found == entries_.end() || !found->second.cancel) return false;
  found->second.cancel();
  return true;
}

bool Activity::repack() {
  constexpr int64_t kBusyQueries = 32;
  const std::scoped_lock lock(mutex_);
  if (std::exchange(number_last_seen_, last_number_) != last_number_ || counts_.running > 0 ||
      last_number_ < number_repacked_ + kBusyQueries)
    return false;
  number_repacked_ = last_number_;
  entries_ = std::map(entries_);
  for (auto& [number, entry] : entries_) entry.record = entry.record->copy();
  return true;
}

std::vector<QueryEntry> Activity::entries() const {
  const std::scoped_lock lock(mutex_);
  std::vector<QueryEntry> all;
  for (auto entry = entries_.rbegin(); entry != entries_.rend(); ++entry)
    all.push_back(as_of_now(entry->second));
  return all;
}

std::optional<QueryEntry> Activity::find(int64_t number) const {
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(number);
  return found == entries_.end() ? std::nullopt : std::optional(as_of_now(found->second));
}

ActivityCounts Activity::counts() const {
  const std::scoped_lock lock(mutex_);
  return counts_;
}
}  // namespace skiff
