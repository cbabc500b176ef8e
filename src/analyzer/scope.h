#pragma once
#include <span>

#include "errors/spark_error.h"
#include "plan/expressions.h"
#include "plan/plans.h"
#include "types/sql_settings.h"

namespace skiff {
class Aggregation;
using NameParts = std::vector<std::string>;

/// A column as names see it.
struct Column {
  ExprPtr reference;                           ///< A ColumnRef.
  std::shared_ptr<const NameParts> qualifier;  ///< Its table or alias, or null.
  /// What `df.a` follows. It outlasts the new ids of a union or a grouping set, but not an alias.
  ColumnId identity;

  const Attribute& attribute() const { return reference->as<ColumnRef>()->column; }
  const std::string& name() const { return attribute().name; }
  NameParts qualified_name() const;
  /// The same column, now held in `holder`.
  Column moved_to(const Attribute& holder) const { return {make_column(holder), qualifier, identity}; }
};
using Columns = std::vector<Column>;

Column new_column(const Attribute& attribute);
Columns new_columns(const Attributes& attributes);
Exprs references(const Columns& columns);

struct Scope;
using ScopePtr = std::shared_ptr<const Scope>;

/// The names that a relation offers to the operator above it.
struct Scope {
  Columns columns;
  /// The two sides' keys of a USING join, which `*` leaves out.
  Columns hidden{};
  /// The input of a projection or an aggregation, which a sort or a filter may still use.
  ScopePtr below{};
  /// Set if `below` is an aggregation's input.
  std::shared_ptr<Aggregation> aggregation{};
  /// Set if the names of `below` are known but their columns are out of reach, as after an unpivot.
  bool seals_below = false;
};

/// A resolved relation. The plan gives all columns of the scope, hidden ones too, and may give more.
struct Relation {
  PlanPtr plan;
  ScopePtr scope;

  const Columns& columns() const { return scope->columns; }
  /// The plan with just the visible columns, in order and under their names.
  PlanPtr trimmed() const;
};
Relation make_relation(PlanPtr plan, Scope scope);
/// All of a plan's columns, without a qualifier.
Relation make_relation(const PlanPtr& plan);
/// The plan with further columns.
PlanPtr extend(const PlanPtr& plan, const NamedExprs& more);
/// A Project. Columns that are only appended join the projection below, if they need nothing that it
/// computes. A long chain of `withColumn` is then one node, and not a node for each step that lists every
/// column so far.
PlanPtr with_appended_columns(const PlanPtr& input, NamedExprs columns);

bool same_name(std::string_view left, std::string_view right, const SqlSettings& settings);
/// Whether `parts` are the last parts of the column's qualifier.
bool is_qualified_by(const Column& column, std::span<const std::string> parts, const SqlSettings& settings);

struct NameMatch {
  const Column* column = nullptr;  ///< Null if there is none.
  size_t used = 0;                 ///< The parts that name it; the others name fields within it.
};
/// Throws AMBIGUOUS_REFERENCE.
NameMatch find_column(const Columns& columns, const NameParts& parts, const SqlSettings& settings);

/// "`t`.`a`"
std::string quote_name(std::span<const std::string> parts);
[[noreturn]] void throw_analysis(std::string_view condition, std::string_view message,
                                 SparkError::Parameters parameters = {});
/// UNRESOLVED_COLUMN, with the nearest of `candidates`.
[[noreturn]] void throw_unresolved_column(const NameParts& parts, const Columns& candidates);
}  // namespace skiff
