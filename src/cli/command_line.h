#pragma once
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace skiff {
/// How the launcher tells the engine which sockets to accept from.
constexpr const char* kListenerVariable = "SKIFF_LISTENER_FD";
constexpr const char* kPageListenerVariable = "SKIFF_PAGE_LISTENER_FD";
/// Spark's name for the token that a server asks of its clients.
constexpr const char* kTokenVariable = "SPARK_CONNECT_AUTHENTICATE_TOKEN";

struct CommandLine {
  enum class Command : uint8_t { kServe, kPython, kSql };
  Command command = Command::kServe;

  int64_t memory_limit_bytes = 0;  ///< 0 for the default, here and below.
  int threads = 0;
  std::string spill_folder;
  bool no_page_cache = false;
  std::vector<std::string> native_libraries;
  std::map<std::string, std::string, std::less<>> settings;

  std::string host = "127.0.0.1";
  uint16_t port = 15002;
  bool page = true;
  std::optional<uint16_t> page_port;
  std::string token;  ///< If it was given as Spark's setting, which no session is shown.
  std::string token_file;
  std::string certificate_file;
  std::string key_file;
  int64_t session_timeout_seconds = 0;
  int64_t drain_timeout_seconds = 25;  ///< Kubernetes kills after 30.
  size_t max_sessions = 10'000;
  std::string log_level = "info";
  bool until_input_ends = false;

  std::string sql;
  std::string sql_file;
};

/// From the command line and the SKIFF_* variables. Ends the process on a mistake, and for --help.
CommandLine parse_command_line(int count, char** arguments);
}  // namespace skiff
