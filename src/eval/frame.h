#pragma once
#include <unordered_map>

#include "vector/vector.h"

namespace skiff {
class Frame;

/// One step of a compiled expression.
class EvalNode {
 public:
  static constexpr int kNoColumn = -1;
  static constexpr int kManyColumns = -2;

  virtual ~EvalNode() = default;
  /// The value for every row of a frame that has some. Operands are fetched through the frame.
  virtual VectorPtr compute(Frame& frame) = 0;

  Type type;
  /// The one input column that it reads. A lambda's parameter or a row's place count as many.
  int sole_column = kNoColumn;
  bool is_leaf = false;
  bool is_shared = false;  ///< Several nodes use it, so frames remember its value.
  bool is_cheap = false;   ///< It cannot raise, and costs less on all rows than picking out some would.

 private:
  friend class Frame;
  VectorPtr dictionary_;  ///< The base that the sole column last had.
  VectorPtr per_entry_;   ///< The value for each of its entries, once that has paid.
  size_t rows_until_per_entry_ = 0;
};

using EvalNodes = std::vector<EvalNode*>;

/// The rows that an expression is computed on: a batch, or some rows of another frame.
class Frame {
 public:
  explicit Frame(const Batch& batch) : batch_(batch), rows_{batch.rows} {}
  /// `rows` may come in any order.
  Frame(Frame& parent, Selection rows) : batch_(parent.batch_), parent_(&parent), rows_(std::move(rows)) {}

  RowIndex rows() const { return rows_.size; }
  int32_t partition() const { return batch_.partition; }
  VectorPtr column(size_t index);
  /// The node's value, in any encoding.
  VectorPtr get(EvalNode& node);
  /// The node's value, flat or constant.
  VectorPtr get_plain(EvalNode& node);
  /// Gives a lambda's parameter its value.
  void bind(const EvalNode& node, VectorPtr value) { known_[&node] = std::move(value); }

 private:
  VectorPtr recall(const EvalNode& node);
  VectorPtr compute_per_entry(EvalNode& node);

  const Batch& batch_;
  Frame* parent_ = nullptr;
  Selection rows_;
  std::unordered_map<const EvalNode*, VectorPtr> known_;
  std::unordered_map<size_t, VectorPtr> columns_;
};
}  // namespace skiff
