#include "eval/conditional_nodes.h"

#include "eval/predicates.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
class JunctionNode final : public EvalNode {
 public:
  JunctionNode(EvalNodes terms, bool deciding_value)
      : terms_(std::move(terms)), deciding_(deciding_value ? 1 : 0) {}

  VectorPtr compute(Frame& frame) override {
    const RowIndex rows = frame.rows();
    Buffer open = Buffer::filled(rows, 1);
    Buffer saw_null;
    for (EvalNode* term : terms_) {
      const Selection asked = term->is_cheap ? Selection{rows} : flagged_rows(open, rows);
      if (asked.size == 0) break;
      const VectorPtr value = flatten(asked.size == rows ? frame.get(*term) : Frame(frame, asked).get(*term));
      uint8_t* __restrict still_open = open.as();
      const auto* answers = value->data<uint8_t>();
      const uint8_t deciding = deciding_;
      if (asked.size == rows && !value->validity) {
        for (RowIndex row = 0; row < rows; ++row)
          still_open[row] &= static_cast<uint8_t>(answers[row] != deciding);
        continue;
      }
      if (value->validity && !saw_null) saw_null = Buffer::filled(rows, 0);
      for (RowIndex i = 0; i < asked.size; ++i) {
        if (value->is_null(i)) {
          saw_null.as()[asked[i]] = 1;
        } else {
          still_open[asked[i]] &= static_cast<uint8_t>(answers[i] != deciding);
        }
      }
    }
    auto result = boolean_vector(deciding_ == 1 ? inverted(open, rows) : open, rows);
    for (RowIndex row = 0; saw_null && row < rows; ++row) {
      if ((saw_null.as()[row] & open.as()[row]) != 0) result->set_null(row);
    }
    return result;
  }

 private:
  EvalNodes terms_;
  uint8_t deciding_;
};

/// Puts a result together from branches that each answer some of the rows still open.
class BranchMerger {
 public:
  BranchMerger(const Type& type, RowIndex rows)
      : type_(type), rows_(rows), open_{rows}, codes_(Buffer::of<RowIndex>(rows)) {}

  const Selection& open() const { return open_; }

  /// Closes the open rows that are flagged, and returns them.
  Selection close(const Buffer& flags) {
    Selection closed = among_open(flagged_rows(flags, open_.size));
    open_ = among_open(flagged_rows(inverted(flags, open_.size), open_.size));
    return closed;
  }

  void answer(const Selection& rows, const VectorPtr& values) {
    if (rows.size == 0) return;
    if (rows.size == rows_) whole_ = values;
    const RowIndex step = values->is_constant() ? 0 : 1;
    for (RowIndex i = 0; i < rows.size; ++i) codes_.as<RowIndex>()[rows[i]] = entries_ + (i * step);
    parts_.push_back(values->is_constant() ? slice_rows(values, 0, 1) : values);
    entries_ += parts_.back()->size;
  }

  VectorPtr finish() {
    return whole_ ? with_type(whole_, type_) : make_dictionary(concatenate(type_, parts_), codes_, rows_);
  }

 private:
  Selection among_open(Selection picked) const {
    if (picked.is_prefix()) return {picked.size, open_.rows};
    for (RowIndex i = 0; !open_.is_prefix() && i < picked.size; ++i)
      picked.rows.as<RowIndex>()[i] = open_[picked[i]];
    return picked;
  }

  const Type& type_;
  RowIndex rows_;
  Selection open_;
  Buffer codes_;
  std::vector<VectorPtr> parts_;
  RowIndex entries_ = 0;
  VectorPtr whole_;
};

class CaseNode final : public EvalNode {
 public:
  CaseNode(EvalNodes conditions, EvalNodes results)
      : conditions_(std::move(conditions)), results_(std::move(results)) {}

  VectorPtr compute(Frame& frame) override {
    BranchMerger merger(type, frame.rows());
    for (size_t i = 0; i < results_.size() && merger.open().size > 0; ++i) {
      const Selection rows =
          i == conditions_.size()
              ? merger.open()
              : merger.close(true_flags(*Frame(frame, merger.open()).get(*conditions_[i])));
      if (rows.size > 0) merger.answer(rows, Frame(frame, rows).get(*results_[i]));
    }
    return merger.finish();
  }

 private:
  EvalNodes conditions_;
  EvalNodes results_;
};

class CoalesceNode final : public EvalNode {
 public:
  explicit CoalesceNode(EvalNodes choices) : choices_(std::move(choices)) {}

  VectorPtr compute(Frame& frame) override {
    BranchMerger merger(type, frame.rows());
    for (size_t i = 0; i < choices_.size(); ++i) {
      const VectorPtr values = Frame(frame, merger.open()).get(*choices_[i]);
      if (i + 1 == choices_.size() || !values->may_have_nulls()) {
        merger.answer(merger.open(), values);
        break;
      }
      const Buffer present = inverted(null_flags(*values), values->size);
      merger.answer(merger.close(present), select_rows(values, flagged_rows(present, values->size)));
      if (merger.open().size == 0) break;
    }
    return merger.finish();
  }

 private:
  EvalNodes choices_;
};
}  // namespace

std::unique_ptr<EvalNode> make_junction_node(EvalNodes terms, bool deciding_value) {
  return std::make_unique<JunctionNode>(std::move(terms), deciding_value);
}

std::unique_ptr<EvalNode> make_case_node(EvalNodes conditions, EvalNodes results) {
  return std::make_unique<CaseNode>(std::move(conditions), std::move(results));
}

std::unique_ptr<EvalNode> make_coalesce_node(EvalNodes choices) {
  return std::make_unique<CoalesceNode>(std::move(choices));
}
}  // namespace skiff
