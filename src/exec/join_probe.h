#pragma once
#include <array>

#include "exec/join_table.h"
#include "exec/range_index.h"
#include "exec/row_operators.h"
#include "plan/join_keys.h"

namespace skiff {
/// What is known of a row's matches; it only ever grows.
enum class Match : uint8_t { kNone, kUnknown, kFound };

/// How a join compares rows, whichever side is built.
class JoinShape {
 public:
  explicit JoinShape(const Join& node);

  const Plan& side(Side which) const { return which == Side::kLeft ? *join.left : *join.right; }
  /// A side as it is kept in blocks.
  const KeyedColumns& columns(Side which) const { return columns_[which == Side::kLeft ? 0 : 1]; }
  const std::vector<size_t>& key_positions(Side which) const {
    return positions_[which == Side::kLeft ? 0 : 1];
  }
  /// Whether the output depends on which of the side's rows have a match.
  bool tracks(Side which) const {
    return is_existence(join.kind) ? which == Side::kLeft : keeps_unmatched(join.kind, which);
  }

  const Join& join;
  std::vector<JoinKey> keys;
  ExprPtr residual;    ///< Over the left columns, then the right. May be null.
  ExprPtr membership;  ///< The same.
  /// The one key is an IN's comparison, so a null on either side makes a miss unknown.
  bool null_aware = false;

 private:
  std::array<KeyedColumns, 2> columns_;
  std::array<std::vector<size_t>, 2> positions_;
};

/// What a null-aware join must know of its whole build side.
struct BuildFacts {
  bool has_rows = false;
  bool has_null_key = false;
};

/// A Match for each probe row, kept from one chunk of the build side to the next.
struct CarriedMatches {
  CarriedMatches(MemoryPoolPtr pool, size_t rows) : memory(std::move(pool)) {
    memory.resize(rows);
    matches.resize(rows);
  }
  Reservation memory;
  std::vector<Match> matches;
};

/// What the tasks that probe one table share.
struct JoinState {
  /// Makes the table from the blocks of the side `built`.
  JoinState(QueryContext& context, OperatorStats& stats, std::shared_ptr<const JoinShape> join_shape,
            Side built, Blocks blocks, double probe_rows, bool with_filters);

  std::shared_ptr<const JoinShape> shape;
  Side build;
  RowIndex batch_rows;
  JoinTable table;
  std::unique_ptr<const RangeIndex> ranges;  ///< If set, it finds the rows in place of the table.
  Buffer build_matches;                      ///< A Match for each build row, if the output depends on them.
  BuildFacts whole_build;
  /// If set, each probe batch has a further column: its rows' consecutive places among these.
  std::shared_ptr<CarriedMatches> carried;
  bool is_last_chunk = true;
};

/// Turns a stream of the probe side's rows into the join's: pairs, and either side's own where it keeps
/// those.
void add_probe(QueryContext& context, OperatorStats& stats, Stream& stream,
               const std::shared_ptr<JoinState>& state);
}  // namespace skiff
