#pragma once
#include <optional>
#include <string>
#include <vector>

#include "session/statement.h"
#include "types/value.h"

namespace skiff {
/// DataFrame methods that are ordinary queries once their input's columns are known. Each gives an
/// unresolved plan over the unresolved input, so that the client's references into that input still resolve.
class FrameRewrites {
 public:
  using Names = std::vector<std::string>;

  FrameRewrites(Statement& statement, PlanPtr input);

  /// One value for all of `names`, or a value for each. No names stand for all columns, here and below.
  PlanPtr fill_nulls(const Names& names, const std::vector<Value>& values) const;
  PlanPtr drop_nulls(const Names& names, std::optional<int32_t> min_present) const;
  PlanPtr replace(const Names& names, const std::vector<std::pair<Value, Value>>& replacements) const;
  /// `df.to(schema)`
  PlanPtr conform(const Schema& schema) const;
  /// Each partition in an order that repeats, so that the parts of `randomSplit` do not overlap.
  PlanPtr in_fixed_order() const;
  /// Runs a query for the values of a pivot column, in order.
  std::vector<Value> distinct_values(const ExprPtr& column) const;

  // frame_statistics.cpp
  PlanPtr describe(const Names& names) const;
  /// Without `statistics`, those of `describe` and the quartiles.
  PlanPtr summary(Names statistics) const;
  PlanPtr correlation(const std::string& left, const std::string& right) const;
  PlanPtr covariance(const std::string& left, const std::string& right) const;
  /// One array, which holds an array of quantiles for each name.
  PlanPtr quantiles(const Names& names, const std::vector<double>& fractions, double relative_error) const;
  /// For each name, an array of its most frequent values: all with a share of `support`, and maybe rarer
  /// ones.
  PlanPtr frequent_items(const Names& names, double support) const;
  /// Keeps each row with the chance that `fractions` gives for its stratum.
  PlanPtr sample_by(const ExprPtr& stratum, const std::vector<std::pair<Value, double>>& fractions,
                    int64_t seed) const;
  /// Runs a query for the values of `across`.
  PlanPtr crosstab(const std::string& down, const std::string& across) const;

  // frame_transpose.cpp
  /// Runs the query. Without `indexes`, the first column gives the new columns' names.
  PlanPtr transpose(const Exprs& indexes) const;

 private:
  /// Whether `name` means the column.
  bool means(const std::string& name, const Attribute& column) const;
  /// For each column, the index of its name, or 0 if there are no names.
  std::vector<std::optional<size_t>> chosen(const Names& names) const;
  /// The input with each column for which `change` gives an expression replaced by it.
  PlanPtr with_changes(const Names& names, FunctionRef<ExprPtr(const Attribute&, size_t)> change) const;

  /// What selecting `items` from the input gives.
  Attributes columns_of(const Exprs& items) const;
  /// As a double. Throws unless it is numeric.
  ExprPtr numeric_column(const std::string& name) const;
  /// An aggregate of two numeric columns, in which a null counts as 0.
  PlanPtr of_pair(const std::string& function, const std::string& left, const std::string& right,
                  double if_undefined) const;

  Statement& statement_;
  PlanPtr input_;
  Attributes columns_;
};
}  // namespace skiff
