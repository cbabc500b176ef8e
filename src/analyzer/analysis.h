#pragma once
#include <unordered_map>
#include <unordered_set>

#include "analyzer/scope.h"
#include "catalog/name_rules.h"
#include "plan/unresolved_plans.h"

// The pass over a plan: its state, and a function for each kind of node.
namespace skiff {
class Catalog;
struct UnresolvedAsOfJoin;
struct UnresolvedNearestJoin;
struct UnresolvedObservation;
struct UnresolvedPythonRows;
struct UnresolvedPythonTable;
struct UnresolvedTableArgument;

struct Analysis {
  const Catalog& catalog;
  const SqlSettings& settings;
  /// The scopes of the enclosing queries and lateral joins, innermost last.
  std::vector<ScopePtr> outer{};
  /// The common tables in sight, innermost last.
  std::vector<std::pair<std::string, Relation>> tables{};
  int open_definitions = 0;  ///< How many common tables' definitions enclose the plan.
  /// Each use so far of an enclosing query's column, which shows in a subquery's name.
  NameParts outer_names{};
  /// The scope of each occurrence of a DataFrame so far, by plan id.
  std::unordered_multimap<int64_t, ScopePtr> frames{};
  /// The SQL views that are being resolved.
  std::vector<std::string> views{};
  NameRules names{};
  mutable std::unordered_set<const Plan*> used_tables{};  ///< The common tables that have been read.
};

Relation resolve(const PlanPtr& plan, Analysis& analysis);
/// Resolves a subquery or the right side of a lateral join, which may use the names of `outer`.
Relation resolve_within(const PlanPtr& plan, const ScopePtr& outer, Analysis& analysis);

// leaves.cpp
Relation resolve(const UnresolvedRelation& node, Analysis& analysis);
Relation resolve(const UnresolvedValues& node, Analysis& analysis);
/// A resolved plan under new column ids.
Relation reuse(const PlanPtr& plan);
/// What a SELECT without FROM reads.
Relation single_row();

// table_functions.cpp
Relation resolve(const UnresolvedTableFunction& node, Analysis& analysis);

// common_tables.cpp
Relation resolve(const UnresolvedWith& node, Analysis& analysis);
/// Under column ids of its own.
std::optional<Relation> find_common_table(const std::string& name, const Analysis& analysis);
/// What LIMIT ALL does.
PlanPtr without_recursion_row_limits(const PlanPtr& plan);

// select.cpp
Relation resolve(const UnresolvedSelect& node, Analysis& analysis);
/// Applies `written` to `input`, in place of its own.
Relation select_from(Relation input, const UnresolvedSelect& written, Analysis& analysis);
Relation resolve(const UnresolvedWithColumns& written, Analysis& analysis);

// renaming.cpp
Relation resolve(const UnresolvedRename& node, Analysis& analysis);
Relation resolve(const UnresolvedRenameColumns& node, Analysis& analysis);
Relation resolve(const UnresolvedDrop& node, Analysis& analysis);
/// Applies `node`'s names to `input`.
Relation rename(const Relation& input, const UnresolvedRename& node);

// row_operators.cpp
Relation resolve(const UnresolvedFilter& node, Analysis& analysis);
Relation resolve(const UnresolvedSort& node, Analysis& analysis);
Relation resolve(const UnresolvedLimit& node, Analysis& analysis);
Relation resolve(const UnresolvedTail& node, Analysis& analysis);
Relation resolve(const UnresolvedRepartition& node, Analysis& analysis);
Relation resolve(const UnresolvedSample& node, Analysis& analysis);
Relation resolve(const UnresolvedHint& node, Analysis& analysis);
/// A filter that may hold window functions.
Relation qualify(const Relation& input, const ExprPtr& condition, bool selects_windows, Analysis& analysis);

// python_calls.cpp
Relation resolve(const UnresolvedPythonRows& node, Analysis& analysis);

// python_tables.cpp
Relation resolve(const UnresolvedPythonTable& node, Analysis& analysis);
Relation resolve(const UnresolvedTableArgument& node, Analysis& analysis);

// observations.cpp
Relation resolve(const UnresolvedObservation& node, Analysis& analysis);

// joins.cpp
Relation resolve(const UnresolvedJoin& node, Analysis& analysis);
Relation resolve(const UnresolvedNearestJoin& node, Analysis& analysis);
Relation resolve(const UnresolvedAsOfJoin& node, Analysis& analysis);

// set_operations.cpp
Relation resolve(const UnresolvedSetOperation& node, Analysis& analysis);
Relation resolve(const UnresolvedDeduplicate& node, Analysis& analysis);
Relation distinct(const Relation& input);
}  // namespace skiff
