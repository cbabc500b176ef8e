#include "eval/frame.h"

#include "errors/spark_error.h"
#include "vector/builder.h"
#include "vector/rearrange.h"

namespace skiff {
VectorPtr Frame::column(size_t index) {
  if (parent_ == nullptr) return batch_.columns[index];
  VectorPtr& selected = columns_[index];
  if (!selected) selected = select_rows(parent_->column(index), rows_);
  return selected;
}

VectorPtr Frame::recall(const EvalNode& node) {
  if (const auto found = known_.find(&node); found != known_.end()) return found->second;
  const VectorPtr outer = parent_ != nullptr ? parent_->recall(node) : nullptr;
  return outer ? select_rows(outer, rows_) : nullptr;
}

VectorPtr Frame::get(EvalNode& node) {
  if (rows() == 0) return VectorBuilder(node.type).finish();
  VectorPtr value = node.is_shared ? recall(node) : nullptr;
  if (value) return value;
  if (node.sole_column >= 0 && !node.is_leaf) value = compute_per_entry(node);
  if (!value) value = node.compute(*this);
  if (node.is_shared) known_[&node] = value;
  return value;
}

VectorPtr Frame::get_plain(EvalNode& node) {
  VectorPtr value = get(node);
  if (!value->is_dictionary()) return value;
  value = flatten(value);
  if (node.is_shared) known_[&node] = value;
  return value;
}

VectorPtr Frame::compute_per_entry(EvalNode& node) {
  const VectorPtr input = column(static_cast<size_t>(node.sole_column));
  if (!input->is_dictionary() || !input->base->reused) return nullptr;
  if (node.dictionary_ != input->base) {
    node.dictionary_ = input->base;
    node.per_entry_ = nullptr;
    node.rows_until_per_entry_ = input->base->size / 2;
  }
  if (!node.per_entry_) {
    if (node.rows_until_per_entry_ > rows()) {
      node.rows_until_per_entry_ -= rows();
      return nullptr;
    }
    Batch entries{std::vector<VectorPtr>(static_cast<size_t>(node.sole_column) + 1), input->base->size};
    entries.columns.back() = input->base;
    Frame frame(entries);
    try {
      auto values = std::make_shared<Vector>(*flatten(node.compute(frame)));
      values->reused = true;
      node.per_entry_ = std::move(values);
    } catch (const SparkError&) {
      // The bad entry may be one that no row uses, so only the rows can tell.
      node.rows_until_per_entry_ = SIZE_MAX;
      return nullptr;
    }
  }
  return make_dictionary(node.per_entry_, input->values, rows());
}
}  // namespace skiff
