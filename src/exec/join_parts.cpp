#include "exec/join_parts.h"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "exec/buckets.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
size_t table_share(const QueryContext& context) { return std::max(context.room() / 2, size_t{1} << 20); }

/// The rows of both sides that have some of the keys.
struct Part {
  Blocks left;
  Blocks right;
  Side build = Side::kRight;

  Blocks& of(Side side) { return side == Side::kLeft ? left : right; }
};

/// Each method runs on the driver thread, when the turn of its rows has come.
class PartedJoin : public std::enable_shared_from_this<PartedJoin> {
 public:
  PartedJoin(QueryContext& context, OperatorStats& stats, std::shared_ptr<const JoinShape> shape,
             const Blocks& right)
      : context_(context), stats_(stats), shape_(std::move(shape)) {
    if (!shape_->null_aware) return;
    const std::vector<size_t>& keys = shape_->key_positions(Side::kRight);
    const bool has_null = std::ranges::any_of(right, [&](const BlockPtr& block) {
      context.throw_if_cancelled();
      return has_nulls(*flatten(block->load(only_columns(keys)).columns[keys[0]]));
    });
    whole_build_ = {!right.empty(), has_null};
  }

  /// So many that each part's table suits the caches.
  size_t part_count(const Blocks& build) const {
    constexpr size_t kFewest = 4;
    const size_t part_bytes = std::min(size_t{24} << 20, context_.task_bytes());
    return std::clamp(working_bytes(build) / part_bytes, kFewest, kMostBuckets);
  }

  /// `whole_bytes` is of the build side before it was cut.
  Stream join_each(std::vector<Blocks> lefts, std::vector<Blocks> rights, int level, size_t whole_bytes) {
    std::vector<Pipeline> pipelines;
    for (size_t first = 0; first < lefts.size(); first += context_.threads()) {
      std::vector<Part> parts;
      for (size_t i = first; i < std::min(first + context_.threads(), lefts.size()); ++i)
        parts.push_back({std::move(lefts[i]), std::move(rights[i])});
      pipelines.push_back(later(std::move(parts), level, whole_bytes));
    }
    return Stream(std::move(pipelines));
  }

  Stream join(std::vector<Part> parts, int level, size_t whole_bytes) {
    Blocks builds;
    for (Part& part : parts) {
      if (may_swap(shape_->join) && working_bytes(part.left) < working_bytes(part.right))
        part.build = Side::kLeft;
      builds.append_range(part.of(part.build));
    }
    if (fits_in_table(context_, std::exchange(builds, {}))) return join_at_once(std::move(parts));
    if (parts.size() > 1) {
      std::vector<Pipeline> pipelines;
      for (Part& part : parts) pipelines.push_back(later({std::move(part)}, level, whole_bytes));
      return Stream(std::move(pipelines));
    }
    Part& part = parts[0];
    const size_t bytes = working_bytes(part.of(part.build));
    if (shape_->keys.empty() || bytes > whole_bytes / 4 * 3) return join_in_chunks(std::move(part));
    const size_t count = part_count(part.of(part.build));
    const auto cut = [&](Side side) {
      return distribute(context_, stats_, std::move(part.of(side)), count,
                        by_hash(shape_->key_positions(side), count, level + 1));
    };
    return join_each(cut(Side::kLeft), cut(Side::kRight), level + 1, bytes);
  }

 private:
  Pipeline later(std::vector<Part> parts, int level, size_t whole_bytes) {
    double rows = 0;
    for (const Part& part : parts)
      rows += static_cast<double>(std::max(total_rows(part.left), total_rows(part.right)));
    return later_pipeline(stats_, rows,
                          [self = shared_from_this(), parts = std::move(parts), level, whole_bytes] mutable {
                            return self->join(std::move(parts), level, whole_bytes);
                          });
  }

  std::shared_ptr<JoinState> load(Side build, Blocks blocks, const Blocks& probe) {
    auto state = std::make_shared<JoinState>(context_, stats_, shape_, build, std::move(blocks),
                                             static_cast<double>(total_rows(probe)), /*with_filters=*/false);
    if (shape_->null_aware) state->whole_build = whole_build_;
    return state;
  }

  /// One part's table is built by all threads, and those of several by one each.
  Stream join_at_once(std::vector<Part> parts) {
    std::vector<std::shared_ptr<JoinState>> states(parts.size());
    const auto build = [&](size_t i) {
      states[i] = load(parts[i].build, std::move(parts[i].of(parts[i].build)),
                       parts[i].of(other_side(parts[i].build)));
    };
    parts.size() == 1 ? build(0) : context_.parallel_for(parts.size(), stats_, build);
    std::vector<Pipeline> pipelines;
    for (size_t i = 0; i < parts.size(); ++i) {
      const Side side = other_side(parts[i].build);
      Stream stream(block_source(context_, stats_, std::move(parts[i].of(side))), stats_);
      stream.add_map(stats_, [columns = shape_->side(side).output.size()](const Batch& batch) {
        return Batch{first_columns(batch, columns).columns, batch.rows};
      });
      add_probe(context_, stats_, stream, states[i]);
      pipelines.append_range(std::views::as_rvalue(stream.pipelines));
    }
    return Stream(std::move(pipelines));
  }

  /// Where only the existence of a key matters, each block needs it once.
  Blocks without_repeated_keys(Blocks blocks) {
    std::vector<Blocks> runs = cut_into_runs(std::move(blocks), SIZE_MAX, context_.task_bytes() / 4);
    context_.parallel_for(runs.size(), stats_, [&](size_t i) {
      Reservation memory(stats_.pool);
      const Batch batch = load_together(std::exchange(runs[i], {}), memory);
      std::vector<Type> types;
      std::vector<VectorPtr> keys;
      for (const size_t position : shape_->key_positions(Side::kRight))
        types.push_back(keys.emplace_back(batch.columns[position])->type);
      Selection firsts{0, Buffer::of<RowIndex>(batch.rows)};
      RowIndex* ids = firsts.rows.as<RowIndex>();
      KeyTable(types).insert(keys, batch.rows, ids);
      // Ids are given in order of first appearance.
      for (RowIndex row = 0; row < batch.rows; ++row) {
        if (ids[row] == firsts.size) ids[firsts.size++] = row;
      }
      runs[i] = {make_block(context_, stats_, select_rows(batch, firsts))};
    });
    return {std::from_range, std::views::join(runs)};
  }

  /// Every chunk of the build side meets all of the probe side, whose rows keep their matches in between.
  Stream join_in_chunks(Part part) {
    if (is_existence(shape_->join.kind) && !shape_->keys.empty() && !shape_->residual &&
        !shape_->membership) {
      part.build = Side::kRight;
      part.right = without_repeated_keys(std::move(part.right));
    }
    const auto probe = std::make_shared<const Blocks>(std::move(part.of(other_side(part.build))));
    const auto carried = shape_->tracks(other_side(part.build))
                             ? std::make_shared<CarriedMatches>(stats_.pool, total_rows(*probe))
                             : nullptr;
    Blocks& build = part.of(part.build);
    const size_t chunk_count = (working_bytes(build) / table_share(context_)) + 2;
    const size_t rows = (total_rows(build) / chunk_count) + 1;
    const size_t bytes = (total_bytes(build) / chunk_count) + 1;
    std::vector<Blocks> chunks = cut_into_runs(std::move(build), rows, bytes);
    if (chunks.empty()) chunks.emplace_back();
    std::vector<Pipeline> pipelines;
    for (Blocks& chunk : chunks) {
      const auto plan = [self = shared_from_this(), side = part.build, chunk = std::exchange(chunk, {}),
                         probe, carried, last = &chunk == &chunks.back()] mutable {
        const std::shared_ptr<JoinState> state = self->load(side, std::move(chunk), *probe);
        state->carried = carried;
        state->is_last_chunk = last;
        return self->probe_chunk(state, probe);
      };
      pipelines.push_back(later_pipeline(stats_, static_cast<double>(total_rows(*probe)), plan));
    }
    return Stream(std::move(pipelines));
  }

  Stream probe_chunk(const std::shared_ptr<JoinState>& state, const std::shared_ptr<const Blocks>& probe) {
    std::vector<int64_t> first_rows{0};
    for (const BlockPtr& block : *probe) first_rows.push_back(first_rows.back() + block->rows());
    const auto read = [probe, first_rows, numbered = state->carried != nullptr,
                       columns = shape_->side(other_side(state->build)).output.size()](size_t morsel,
                                                                                       Reservation&) {
      Batch batch{first_columns((*probe)[morsel]->load(), columns).columns, (*probe)[morsel]->rows()};
      if (!numbered) return batch;
      const MutableVectorPtr numbers = make_flat(TypeId::kLong, batch.rows);
      std::iota(numbers->data<int64_t>(), numbers->data<int64_t>() + batch.rows, first_rows[morsel]);
      batch.columns.push_back(numbers);
      return batch;
    };
    Stream stream(
        computed_source(context_, stats_, probe->size(), static_cast<double>(first_rows.back()), read),
        stats_);
    add_probe(context_, stats_, stream, state);
    return stream;
  }

  QueryContext& context_;
  OperatorStats& stats_;
  std::shared_ptr<const JoinShape> shape_;
  BuildFacts whole_build_;
};
}  // namespace

bool fits_in_table(const QueryContext& context, const Blocks& build) {
  const size_t cramped_rows = std::max<size_t>(size_t{context.options().batch_rows} * 2, 16);
  return context.options().force_spill ? total_rows(build) <= cramped_rows
                                       : working_bytes(build) <= table_share(context);
}

Stream join_blocks(QueryContext& context, OperatorStats& stats, std::shared_ptr<const JoinShape> shape,
                   Blocks left, Blocks right) {
  const auto join = std::make_shared<PartedJoin>(context, stats, std::move(shape), right);
  std::vector<Part> whole;
  whole.push_back({std::move(left), std::move(right)});
  return join->join(std::move(whole), 0, SIZE_MAX);
}

Stream join_in_parts(QueryContext& context, OperatorStats& stats, std::shared_ptr<const JoinShape> shape,
                     Side build, Blocks blocks, FunctionRef<Stream()> plan_probe) {
  const auto join = std::make_shared<PartedJoin>(context, stats, shape, blocks);
  const size_t count = join->part_count(blocks);
  const size_t bytes = working_bytes(blocks);
  std::vector<Blocks> lefts =
      distribute(context, stats, std::move(blocks), count, by_hash(shape->key_positions(build), count));
  std::vector<Blocks> rights = distribute(context, stats, plan_probe(), count,
                                          by_hash(shape->key_positions(other_side(build)), count));
  if (build == Side::kRight) lefts.swap(rights);
  return join->join_each(std::move(lefts), std::move(rights), 0, bytes);
}
}  // namespace skiff
