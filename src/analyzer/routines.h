#pragma once
#include "analyzer/analysis.h"
#include "sql/definitions.h"

// Functions that are written in SQL. A call is replaced by the function's body.
namespace skiff {
/// Of any kind. `name` is in lower case.
bool is_builtin_function(const std::string& name);
/// In order.
Names builtin_function_names();
/// Without `builtin.` or `system.builtin.`.
Names without_builtin_qualifier(Names parts);
/// Empty if the name is that of a built-in function, or of none.
std::optional<RoutineDefinition> find_routine(const Names& parts, const Catalog& catalog,
                                              const SqlSettings& settings,
                                              Temporaries temporaries = Temporaries::kVisible);
/// "spark_catalog.default.f", or "f" for a temporary one.
std::string routine_name(const RoutineDefinition& routine);
/// Checks its defaults and its body, and fills in its results, `deterministic` and `reads_data`.
void check_routine(RoutineDefinition& routine, const Catalog& catalog, const SqlSettings& settings);
/// Empty unless the function is written in SQL, or is a built-in one under a qualified name.
std::optional<Relation> resolve_table_routine(const UnresolvedTableFunction& call, Analysis& analysis);
}  // namespace skiff
