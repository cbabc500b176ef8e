#include "cli/progress_bar.h"

#include <unistd.h>

#include <chrono>
#include <iostream>

#include "monitor/query_record.h"

namespace skiff {
namespace {
constexpr std::chrono::milliseconds kFirstDelay(500);
constexpr std::chrono::milliseconds kRedrawEvery(100);
constexpr size_t kBarWidth = 40;
constexpr std::string_view kWipeLine = "\r\033[K";
}  // namespace

ProgressBar::ProgressBar(std::shared_ptr<const QueryRecord> record) {
  if (isatty(STDERR_FILENO)) thread_ = std::thread([this, record = std::move(record)] { draw(*record); });
}

void ProgressBar::stop() {
  if (!thread_.joinable()) return;
  {
    const std::scoped_lock lock(mutex_);
    stopped_ = true;
  }
  wake_.notify_all();
  thread_.join();
}

void ProgressBar::draw(const QueryRecord& record) {
  const auto start = std::chrono::steady_clock::now();
  std::unique_lock lock(mutex_);
  const auto stops_within = [&](auto time) { return wake_.wait_for(lock, time, [&] { return stopped_; }); };
  if (stops_within(kFirstDelay)) return;
  do {
    const Progress progress = progress_of(record.latest());
    const double share =
        static_cast<double>(progress.done) / static_cast<double>(std::max<int64_t>(progress.total, 1));
    const auto filled = static_cast<size_t>(share * kBarWidth);
    std::cerr << str_cat(kWipeLine, '[', std::string(filled, '='), std::string(kBarWidth - filled, ' '), "] ",
                         static_cast<int>(share * 100), "%  ",
                         (std::chrono::steady_clock::now() - start) / std::chrono::seconds(1), " s");
  } while (!stops_within(kRedrawEvery));
  std::cerr << kWipeLine;
}
}  // namespace skiff
