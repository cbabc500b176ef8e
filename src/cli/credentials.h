#pragma once
#include "cli/command_line.h"

namespace skiff {
/// A whole file. Throws, naming it, if it cannot be read or is empty.
std::string read_credential(const std::string& path);
/// From `--token-file`, Spark's variable or Spark's setting, in that order. Empty for none.
std::string token_of(const CommandLine& options);
/// Whether a bound socket can be reached only from this machine.
bool is_on_loopback(int socket);
}  // namespace skiff
