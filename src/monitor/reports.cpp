#include "monitor/reports.h"

#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <fstream>

#include "exec/engine.h"
#include "memory/memory_manager.h"
#include "scheduler/scheduler.h"

namespace skiff {
namespace {
constexpr size_t kMaxListedTextBytes = 300;
constexpr size_t kMaxListedSessions = 200;

int64_t resident_bytes() {
  int64_t mapped_pages = 0;
  int64_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * sysconf(_SC_PAGESIZE);
}

int64_t cpu_nanos() {
  timespec used{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
  return (used.tv_sec * 1'000'000'000) + used.tv_nsec;
}

template <class Items, class Fn>
std::string json_list(const Items& items, const Fn& json_of) {
  return str_cat('[', str_join(items, ",", json_of), ']');
}

JsonObject query_fields(const QueryEntry& entry) {
  const QueryTotals totals = entry.record->totals();
  JsonObject fields;
  fields.number("number", entry.number)
      .text("state", state_name(entry.state))
      .text("session", entry.session_label)
      .text("user", entry.user)
      .number("started_ms", entry.started_millis)
      .number("elapsed_us", entry.elapsed_nanos / 1000)
      .number("operator_us", totals.nanos / 1000)
      .number("used_bytes", totals.used_bytes)
      .number("peak_bytes", totals.peak_bytes)
      .number("spilled_bytes", totals.spilled_bytes);
  if (entry.state != QueryState::kRunning) return fields;
  const Progress progress = progress_of(entry.record->latest());
  return fields.number("tasks", progress.total).number("tasks_done", progress.done);
}

std::string operator_json(const OperatorProfile& node) {
  JsonObject fields;
  fields.text("kind", node.kind).text("details", node.details).number("parent", node.parent);
  if (!node.measured) return fields.str();
  return fields.number("rows", node.rows)
      .number("time_us", node.nanos / 1000)
      .number("peak_bytes", node.peak_bytes)
      .number("spilled_bytes", node.spilled_bytes)
      .str();
}

std::string session_json(const SessionSummary& session) {
  return JsonObject()
      .text("label", session.label)
      .text("user", shortened(session.user, kMaxListedTextBytes))
      .text("client", shortened(session.client, kMaxListedTextBytes))
      .number("opened_ms", session.opened_millis)
      .number("idle_ms", session.idle_millis)
      .number("operations", session.operations)
      .number("running", session.running)
      .number("held_bytes", session.held_bytes)
      .str();
}

std::string seconds_text(int64_t nanos) { return std::to_string(static_cast<double>(nanos) / 1e9); }
}  // namespace

std::string status_json(const ServerView& server) {
  const ActivityCounts counts = server.activity.counts();
  const auto listed = [](const QueryEntry& entry) {
    return query_fields(entry).text("text", shortened(entry.text, kMaxListedTextBytes)).str();
  };
  std::vector<SessionSummary> sessions = server.sessions();
  JsonObject fields;
  fields.number("session_count", std::ssize(sessions));
  std::ranges::sort(sessions, {}, &SessionSummary::idle_millis);
  sessions.resize(std::min(sessions.size(), kMaxListedSessions));
  for (size_t state = 0; state < counts.finished.size(); ++state)
    fields.number(state_name(static_cast<QueryState>(state)), counts.finished[state]);
  return fields.number("uptime_ms", epoch_millis() - server.started_millis)
      .number("threads", server.engine.scheduler().threads())
      .number("cpu_us", cpu_nanos() / 1000)
      .number("memory_limit_bytes", server.engine.memory().limit())
      .number("memory_used_bytes", server.engine.memory().used())
      .number("spilled_bytes", counts.spilled_bytes)
      .raw("sessions", json_list(sessions, session_json))
      .raw("queries", json_list(server.activity.entries(), listed))
      .str();
}

std::string query_json(const QueryEntry& entry) {
  const auto plan_json = [](const Profile& profile) { return json_list(profile, operator_json); };
  return query_fields(entry)
      .text("operation", entry.operation_id)
      .text("text", entry.text)
      .text("error", entry.error)
      .raw("plans", json_list(entry.record->runs(), plan_json))
      .str();
}

std::string metrics_text(const ServerView& server) {
  std::string out;
  const auto family = [&](std::string_view name, std::string_view type, std::string_view help) {
    out += str_cat("# HELP ", name, ' ', help, "\n# TYPE ", name, ' ', type, '\n');
  };
  const auto single = [&](std::string_view name, std::string_view help, const auto& value) {
    family(name, name.ends_with("_total") ? "counter" : "gauge", help);
    out += str_cat(name, ' ', value, '\n');
  };
  const ActivityCounts counts = server.activity.counts();
  const std::vector<SessionSummary> sessions = server.sessions();
  int64_t held_bytes = 0;
  for (const SessionSummary& session : sessions) held_bytes += session.held_bytes;

  int64_t finished = 0;
  family("skiff_queries_total", "counter", "Queries that have ended.");
  for (size_t state = 0; state < counts.finished.size(); ++state) {
    finished += counts.finished[state];
    out += str_cat("skiff_queries_total{state=\"", state_name(static_cast<QueryState>(state)), "\"} ",
                   counts.finished[state], '\n');
  }
  family("skiff_query_duration_seconds", "histogram", "From a query's arrival to its last row.");
  const auto bucket = [&](std::string_view bound, int64_t within) {
    out += str_cat("skiff_query_duration_seconds_bucket{le=\"", bound, "\"} ", within, '\n');
  };
  for (size_t i = 0; i < kDurationBoundsMillis.size(); ++i)
    bucket(seconds_text(kDurationBoundsMillis[i] * 1'000'000), counts.finished_within[i]);
  bucket("+Inf", finished);
  out += str_cat("skiff_query_duration_seconds_sum ", seconds_text(counts.elapsed_nanos),
                 "\nskiff_query_duration_seconds_count ", finished, '\n');

  single("skiff_queries_running", "Queries under way.", counts.running);
  single("skiff_sessions", "Open sessions.", sessions.size());
  single("skiff_threads", "Worker threads.", server.engine.scheduler().threads());
  single("skiff_operator_seconds_total", "Time in the operators of ended queries.",
         seconds_text(counts.operator_nanos));
  single("skiff_spilled_bytes_total", "What ended queries have spilled.", counts.spilled_bytes);
  single("skiff_memory_limit_bytes", "The memory limit.", server.engine.memory().limit());
  single("skiff_memory_used_bytes", "Memory counted against the limit.", server.engine.memory().used());
  if (const PageCache* pages = server.engine.memory().page_cache()) {
    single("skiff_page_cache_bytes", "Decompressed pages that are kept.", pages->bytes());
    single("skiff_page_cache_hits_total", "Pages that were found there.", pages->hits());
  }
  single("skiff_session_held_bytes", "Results and local data that sessions hold.", held_bytes);
  single("skiff_log_dropped_lines_total", "Log lines that had no reader.", server.log.dropped_lines());
  single("process_cpu_seconds_total", "User and system time.", seconds_text(cpu_nanos()));
  single("process_resident_memory_bytes", "Resident memory.", resident_bytes());
  single("process_start_time_seconds", "Since the Unix epoch.", server.started_millis / 1000);
  return out;
}
}  // namespace skiff
