#pragma once
#include <optional>

#include "errors/str_cat.h"
#include "session/statement.h"
#include "vector/arrow_import.h"

namespace skiff {
bool is_command(const Plan& parsed);
/// Runs one of the commands of sql/commands.h and gives its result. Empty, with nothing done, for a query.
std::optional<LocalData> run_if_command(Statement& statement, const PlanPtr& parsed);

/// Without a format it reads the default one; without paths, the option `path`.
PlanPtr scan_files(const Statement& statement, FileRead read);
PlanPtr scan_local(const Statement& statement, LocalData data);

template <class Pairs>
SourceOptions source_options(const Pairs& pairs) {
  SourceOptions options;
  for (const auto& [key, value] : pairs) options[ascii_lower(key)] = value;
  return options;
}
}  // namespace skiff
