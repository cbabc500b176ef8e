#pragma once
#include "exec/pipeline.h"
#include "plan/plans.h"

// The operators that look at one row at a time. `input` names the stream's columns.
namespace skiff {
void add_filter(Stream& stream, OperatorStats& stats, const ExprPtr& condition, const Attributes& input);
void add_projection(Stream& stream, OperatorStats& stats, const Exprs& exprs, const Attributes& input);
/// Keeps the stream's columns and adds the expressions'.
void add_columns(Stream& stream, OperatorStats& stats, const Exprs& exprs, const Attributes& input);
void add_expand(Stream& stream, OperatorStats& stats, const Expand& expand);
void add_explode(Stream& stream, OperatorStats& stats, const Explode& explode, RowIndex batch_rows);

/// An input's columns, then the keys that an operator computes from them.
class KeyedColumns {
 public:
  explicit KeyedColumns(const Attributes& input) : names_(input), inputs_(input.size()) {}

  /// Adds a column for the key, unless it is one.
  size_t position_of(const ExprPtr& key);
  const Attributes& names() const { return names_; }
  /// Gives a stream of the input the added columns.
  void add_to(Stream& stream, OperatorStats& stats) const;

 private:
  Attributes names_;
  size_t inputs_;
  Exprs added_;
};

/// The batch without its columns from `count` on.
Batch first_columns(Batch batch, size_t count);
}  // namespace skiff
