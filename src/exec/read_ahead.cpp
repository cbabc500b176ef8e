#include "exec/read_ahead.h"

#include <thread>

namespace skiff {
namespace {
constexpr size_t kMostBytesAhead = size_t{128} << 20;

ReadAhead::Arrival in_background(std::function<std::shared_ptr<SplitReader>()> work) {
  std::packaged_task task(std::move(work));
  ReadAhead::Arrival arrival = task.get_future();
  std::thread(std::move(task)).detach();
  return arrival;
}

FetchingReader* hungry(const std::shared_ptr<SplitReader>& reader) {
  auto* fetching = dynamic_cast<FetchingReader*>(reader.get());
  return fetching != nullptr && fetching->needs_fetch() ? fetching : nullptr;
}

std::shared_ptr<SplitReader> open_and_fetch(const std::shared_ptr<const DistantScan>& scan, size_t split) {
  const std::shared_ptr<SplitReader> reader(scan->open(split).release(),
                                            [scan](const SplitReader* done) { delete done; });
  if (FetchingReader* fetching = hungry(reader)) fetching->fetch();
  return reader;
}
}  // namespace

ReadAhead::ReadAhead(QueryContext& context, OperatorStats& stats, std::shared_ptr<const DistantScan> scan)
    : context_(context),
      scan_(std::move(scan)),
      most_bytes_(std::min(context.room() / 6, kMostBytesAhead)),
      memory_(stats.pool) {}

ReadAhead::Arrival ReadAhead::open(const std::shared_ptr<const DistantScan>& scan, size_t split) {
  return in_background([scan, split] { return open_and_fetch(scan, split); });
}

ReadAhead::Arrival ReadAhead::take(size_t split) {
  const std::scoped_lock lock(mutex_);
  const auto start_next = [&] {
    bytes_ += scan_->fetched_bytes(next_);
    memory_.resize(bytes_);
    started_[next_] = open(scan_, next_);
    ++next_;
  };
  while (next_ <= split) start_next();
  Arrival arrival = started_.extract(split).mapped();
  bytes_ -= scan_->fetched_bytes(split);
  while (next_ < scan_->split_count() && started_.size() < scan_->most_ahead() &&
         bytes_ + scan_->fetched_bytes(next_) <= most_bytes_)
    start_next();
  return arrival;
}

ReadAhead::Arrival ReadAhead::refill(const std::shared_ptr<SplitReader>& reader) {
  FetchingReader* fetching = hungry(reader);
  if (fetching == nullptr) return {};
  return in_background([reader, fetching] {
    fetching->fetch();
    return reader;
  });
}

void ReadAhead::post_after(Arrival arrival, Scheduler::Job resume) const {
  std::thread([&context = context_, arrival = std::move(arrival), resume = std::move(resume)] {
    arrival.wait_for(std::chrono::milliseconds(50));
    context.post(resume);
  }).detach();
}
}  // namespace skiff
