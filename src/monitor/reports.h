#pragma once
#include "monitor/activity.h"

namespace skiff {
class Engine;

struct SessionSummary {
  std::string label;  ///< The start of its id. The whole would let another client join it.
  std::string user;
  std::string client;
  int64_t opened_millis = 0;
  int64_t idle_millis = 0;
  int64_t operations = 0;  ///< Over its life.
  int64_t running = 0;
  int64_t held_bytes = 0;  ///< Results that wait for the client, and the rows that it has sent.
};

/// What the page and the metrics tell of.
struct ServerView {
  Engine& engine;
  Activity& activity;
  const Log& log;
  std::function<std::vector<SessionSummary>()> sessions;
  int64_t started_millis = epoch_millis();
};

/// The server, its sessions and its queries.
std::string status_json(const ServerView& server);
/// One query, with its whole text and its plans.
std::string query_json(const QueryEntry& entry);
/// In Prometheus's text format.
std::string metrics_text(const ServerView& server);
}  // namespace skiff
