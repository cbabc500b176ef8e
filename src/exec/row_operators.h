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

/// The batch without its columns from `count` on.
Batch first_columns(Batch batch, size_t count);
}  // namespace skiff
