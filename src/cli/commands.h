#pragma once
#include "cli/command_line.h"

namespace skiff {
struct Runtime;

/// Serves the connections of the launcher's sockets until SIGINT or SIGTERM, which every thread must have
/// blocked.
void serve(Runtime& runtime, const CommandLine& options);
/// Prints each row on a line, with tabs between its cells. Throws at the first statement that fails.
void run_sql(Runtime& runtime, const CommandLine& options);
/// Blocks the signals that `serve` waits for, in this thread and those that it starts.
void block_stop_signals();
}  // namespace skiff
