#pragma once
#include <span>

#include "optimizer/passes.h"

namespace skiff {
struct ColumnEstimate {
  double distinct;  ///< Among the plan's rows.
  /// If the column was a key of its table, that table's rows: no column that is joined to it has more values.
  /// Else infinity.
  double key_rows;
  Value min{};
  Value max{};
};

struct Estimate {
  double rows = 1;
  double largest_table_rows = 1;
  std::unordered_map<ColumnId, ColumnEstimate> columns{};

  /// What is known of an expression's values.
  ColumnEstimate of(const ExprPtr& expr) const;
  /// Also caps the columns' distinct counts.
  void set_rows(double count);
};

/// The share of pairs that a join keeps for equalities whose sides have these numbers of distinct values.
/// Several keys are usually one composite key of the smaller table, and so not independent.
double key_selectivity(std::span<const std::pair<double, double>> distinct, double left_table_rows,
                       double right_table_rows);

/// The share of rows that a condition keeps, by statistics or else by a guess.
double selectivity(const ExprPtr& condition, const Estimate& input);

/// Estimates plans from their tables' statistics and from samples, each node once.
class Estimator {
 public:
  const Estimate& of(const PlanPtr& plan);

 private:
  Estimate compute(const PlanPtr& plan);
  Estimate of_filter(const Filter& filter);
  Estimate of_join(const Join& join);

  std::unordered_map<PlanPtr, Estimate> known_;
};
}  // namespace skiff
