#pragma once
#include "optimizer/passes.h"

namespace skiff {
/// A plan that no longer reads the outer query, and the conditions under which its rows belong to an outer
/// row.
struct Decorrelated {
  PlanPtr plan;
  Exprs conditions;
};

/// Rewrites `inner`, which may read the columns of `outer`, to be computed once for all outer rows. It keeps
/// its columns and gains some.
///
/// Filters at its top simply move into the conditions. For the rest, every operator is made to work for each
/// *binding* of the outer columns apart (Neumann and Kemper, "Unnesting Arbitrary Queries"). The bindings
/// come from equalities in the query where there are such, else from the distinct values in a copy of
/// `outer`.
Decorrelated decorrelate(const PlanPtr& inner, const PlanPtr& outer, const SqlSettings& settings);

/// The same for an Aggregate without keys, but with no row where its input has none. `values` gives its
/// columns for use above a left join, with what they are for empty input.
Decorrelated decorrelate_total(const Aggregate& total, const PlanPtr& outer, const SqlSettings& settings,
                               Substitutions& values);

/// Whether `inner` reads a column of `outer`.
bool is_correlated(const PlanPtr& inner, const Plan& outer);
}  // namespace skiff
