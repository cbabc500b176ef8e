#pragma once
#include "analyzer/scope.h"
#include "plan/rewrite.h"

namespace skiff {
/// One GROUP BY. It gathers the aggregate calls of the SELECT, and of a later HAVING or ORDER BY.
class Aggregation {
 public:
  /// `keys` are resolved over `input`. `sets` are as in Grouping.
  Aggregation(const PlanPtr& input, const Exprs& keys, const std::vector<std::vector<size_t>>& sets,
              const SqlSettings& settings);

  bool is_key(const ExprPtr& expr) const { return find_key(expr).has_value(); }
  /// Turns an expression over the input into one over `plan()`. Calls `on_ungrouped`, which must throw, for
  /// an input column that is neither grouped nor aggregated.
  ExprPtr rewrite(const ExprPtr& expr, FunctionRef<void(const Attribute&)> on_ungrouped);
  /// The same, and throws MISSING_AGGREGATION.
  ExprPtr rewrite(const ExprPtr& expr);
  /// With the aggregates gathered so far.
  PlanPtr plan() const;

 private:
  void expand_sets(const std::vector<std::vector<size_t>>& sets);
  std::optional<size_t> find_key(const ExprPtr& expr) const;
  ExprPtr add_aggregate(const ExprPtr& call);
  ExprPtr rewrite_grouping(const ExprPtr& expr) const;

  const SqlSettings& settings_;
  PlanPtr input_;
  ColumnSet input_ids_;
  Exprs written_keys_;
  NamedExprs keys_;         ///< One for each written key, then those that tell grouping sets apart.
  ExprPtr grouping_id_;     ///< Null without grouping sets.
  Substitutions expanded_;  ///< The input columns as Expand gives them.
  NamedExprs aggregates_;
  std::unordered_multimap<size_t, size_t> aggregates_by_hash_;
};
}  // namespace skiff
