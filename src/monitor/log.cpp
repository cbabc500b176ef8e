#include "monitor/log.h"

#include <poll.h>
#include <unistd.h>

#include <chrono>
#include <ctime>
#include <mutex>

#include "errors/str_cat.h"

namespace skiff {
namespace {
std::string utc_text(int64_t millis) {
  const time_t seconds = millis / 1000;
  tm parts{};
  char text[32] = {};
  strftime(text, sizeof(text), "%FT%T", gmtime_r(&seconds, &parts));
  return str_cat(text, '.', str_cat(1000 + (millis % 1000)).substr(1), 'Z');
}
}  // namespace

int64_t epoch_millis() {
  return std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
}

void Log::write(LogLevel level, std::string_view event, const JsonObject& fields) {
  if (!wants(level)) return;
  const std::string line = JsonObject()
                               .text("time", utc_text(epoch_millis()))
                               .text("level", level == LogLevel::kInfo ? "info" : "warning")
                               .text("event", event)
                               .append(fields)
                               .str() +
                           '\n';
  // A pipe that polls as writable takes a page at once. Callers keep their lines shorter.
  static std::mutex one_writer;
  const std::scoped_lock lock(one_writer);
  pollfd room{STDERR_FILENO, POLLOUT, 0};
  if (poll(&room, 1, 0) != 1 || room.revents != POLLOUT ||
      ::write(STDERR_FILENO, line.data(), line.size()) < 0)
    ++dropped_lines_;
}
}  // namespace skiff
