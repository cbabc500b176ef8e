#pragma once
#include "functions/registry.h"

namespace skiff {
/// Puts a function among the built-in ones. Requires: no other thread runs yet, and `name` is new, in lower
/// case, and lives as long as the process.
void add_function_at_start(std::string_view name, const FunctionEntry& entry);
}  // namespace skiff
