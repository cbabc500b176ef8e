#pragma once
#include "exec/join_table.h"
#include "exec/pipeline.h"
#include "exec/range_index.h"
#include "plan/join_keys.h"

namespace skiff {
/// What is known of a row's matches; it only ever grows.
enum class Match : uint8_t { kNone, kUnknown, kFound };

/// What the tasks that probe one join share.
struct JoinState {
  const Join& join;
  Side build;
  std::vector<JoinKey> keys;
  ExprPtr residual;    ///< Over the left columns, then the right. May be null.
  ExprPtr membership;  ///< The same.
  /// The one key is an IN's comparison, so a null on either side makes a miss unknown.
  bool null_aware;
  RowIndex batch_rows;
  std::unique_ptr<const JoinTable> table{};
  std::unique_ptr<const RangeIndex> ranges{};  ///< If set, it finds the rows in place of the table.
  Buffer build_matches{};                      ///< A Match for each build row, if the output depends on them.

  /// Makes the table, from blocks of the build side's columns and keys. On the driver thread.
  void load(QueryContext& context, OperatorStats& stats, Blocks blocks);
  const Plan& side(Side which) const { return which == Side::kLeft ? *join.left : *join.right; }
};

/// Gives the joined rows, and the probe side's own rows where the join keeps those.
std::shared_ptr<Operator> make_probe(std::shared_ptr<JoinState> state);

/// What the join gives for `rows` of `side`, which have `matches`, apart from pairs.
Batch rows_by_match(const JoinState& state, Side side, const Batch& rows, const Match* matches);
}  // namespace skiff
