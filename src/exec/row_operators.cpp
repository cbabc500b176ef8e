#include "exec/row_operators.h"

#include <algorithm>
#include <numeric>

#include "eval/evaluator.h"
#include "plan/expressions.h"
#include "plan/rewrite.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
class FilterOperator final : public Operator {
 public:
  FilterOperator(const Exprs& terms, const Attributes& input) {
    for (const ExprPtr& term : terms) terms_.emplace_back(Exprs{term}, input);
  }
  Step push(const Batch& in, Batch& out) override {
    out = in;
    for (Evaluator& term : terms_) {
      const Selection kept = term.select(out);
      if (kept.size < out.rows) out = select_rows(out, kept);
    }
    return Step::kNeedsInput;
  }

 private:
  std::vector<Evaluator> terms_;
};

/// Gives one batch for each projection.
class ProjectOperator final : public Operator {
 public:
  ProjectOperator(const std::vector<Exprs>& projections, const Attributes& input) {
    for (const Exprs& exprs : projections) projections_.emplace_back(exprs, input);
  }
  Step push(const Batch& in, Batch& out) override {
    out = projections_[next_].evaluate(in);
    next_ = (next_ + 1) % projections_.size();
    return next_ == 0 ? Step::kNeedsInput : Step::kHasMore;
  }

 private:
  std::vector<Evaluator> projections_;
  size_t next_ = 0;
};

/// The input's last column is the list.
class ExplodeOperator final : public Operator {
 public:
  ExplodeOperator(bool outer, RowIndex batch_rows) : outer_(outer), batch_rows_(batch_rows) {}

  Step push(const Batch& in, Batch& out) override {
    const Vector& lists = *in.columns.back();
    const Vector& flat = lists.flat();
    Selection parents{0, Buffer::of<RowIndex>(batch_rows_)};
    auto positions = make_flat(TypeId::kInt, batch_rows_);
    const Buffer elements = Buffer::of<RowIndex>(batch_rows_);
    bool in_place = true;  // Whether the elements lie one after another.
    while (row_ < in.rows && parents.size < batch_rows_) {
      const RowIndex slot = lists.flat_row(row_);
      const ListRange range = flat.is_null(slot) ? ListRange{} : flat.data<ListRange>()[slot];
      const bool pads = range.size == 0 && outer_;
      const RowIndex count = pads ? 1 : std::min(range.size - position_, batch_rows_ - parents.size);
      const RowIndex first = pads ? kNoRow : range.offset + position_;
      if (pads) positions->set_null(parents.size);
      in_place = in_place && !pads &&
                 (count == 0 || parents.size == 0 || first == elements.as<RowIndex>()[0] + parents.size);
      // Eight at a time, into the buffers' padding, so that most lists take one step whatever their length.
      for (RowIndex done = 0; done < count; done += 8) {
        std::fill_n(parents.rows.as<RowIndex>() + parents.size + done, 8, row_);
        std::ranges::iota(std::span<RowIndex, 8>(positions->data<RowIndex>() + parents.size + done, 8),
                          position_ + done);
        std::ranges::iota(std::span<RowIndex, 8>(elements.as<RowIndex>() + parents.size + done, 8),
                          first + done);
      }
      parents.size += count;
      position_ += count;
      if (position_ >= range.size) {
        position_ = 0;
        ++row_;
      }
    }
    out = select_rows(first_columns(in, in.columns.size() - 1), parents);
    out.columns.push_back(slice_rows(positions, 0, parents.size));
    out.columns.push_back(in_place && parents.size > 0
                              ? slice_rows(flat.children[0], elements.as<RowIndex>()[0], parents.size)
                              : take_or_null(*flat.children[0], {elements.as<RowIndex>(), parents.size}));
    if (row_ < in.rows) return Step::kHasMore;
    row_ = 0;
    return Step::kNeedsInput;
  }

 private:
  bool outer_;
  RowIndex batch_rows_;
  RowIndex row_ = 0;
  RowIndex position_ = 0;
};

/// Gives an operator that makes one batch of each fewer rows at a time, when their values are long.
class PacedOperator final : public Operator {
 public:
  /// A `repeatable` operator is stopped when it allocates too much, and made anew. Any other starts slowly.
  PacedOperator(MakeOperator make, bool repeatable)
      : make_(std::move(make)),
        inner_(make_()),
        repeatable_(repeatable),
        rows_(repeatable ? kAll : kFirstRows) {}

  Step push(const Batch& in, Batch& out) override {
    const size_t most = allocation_share();
    const RowIndex rows = std::min(rows_, in.rows - offset_);
    try {
      const AllocationCap cap(repeatable_ && rows > 1 ? most : SIZE_MAX);
      inner_->push(rows == in.rows ? in : slice_rows(in, offset_, rows), out);
      if (rows_ != kAll) {
        const size_t affordable = most / 4 / ((cap.allocated() / rows) + 1);
        rows_ = static_cast<RowIndex>(
            std::clamp<size_t>(affordable, 1, std::min<size_t>(size_t{rows_} * kGrowth, kAll)));
      }
    } catch (const AllocationCap::Exceeded&) {
      inner_ = make_();
      rows_ = std::max<RowIndex>(rows / kGrowth, 1);
      out = {};
      return Step::kHasMore;
    }
    offset_ = (offset_ + rows) % in.rows;
    return offset_ == 0 ? Step::kNeedsInput : Step::kHasMore;
  }

 private:
  static constexpr RowIndex kAll = kNoRow;
  static constexpr RowIndex kFirstRows = 32;
  static constexpr RowIndex kGrowth = 16;

  MakeOperator make_;
  std::shared_ptr<Operator> inner_;
  bool repeatable_;
  RowIndex rows_;
  RowIndex offset_ = 0;
};

/// A function of a row's place must see all rows in order, so then one operator serves the whole stream.
void add_evaluating_stage(Stream& stream, OperatorStats& stats, const Exprs& exprs, MakeOperator make,
                          bool paced = true) {
  const bool repeatable = std::ranges::all_of(exprs, is_deterministic);
  if (paced) make = [make, repeatable] { return std::make_shared<PacedOperator>(make, repeatable); };
  if (repeatable) return stream.add_stage(stats, make);
  stream.make_serial();
  stream.add_stage(stats, [only = make()] { return only; });
}
}  // namespace

void add_filter(Stream& stream, OperatorStats& stats, const ExprPtr& condition, const Attributes& input) {
  add_evaluating_stage(stream, stats, {condition}, [terms = conjuncts(condition), input] {
    return std::make_shared<FilterOperator>(terms, input);
  });
}

void add_projection(Stream& stream, OperatorStats& stats, const Exprs& exprs, const Attributes& input) {
  add_evaluating_stage(stream, stats, exprs, [exprs, input] {
    return std::make_shared<ProjectOperator>(std::vector<Exprs>{exprs}, input);
  });
}

void add_columns(Stream& stream, OperatorStats& stats, const Exprs& exprs, const Attributes& input) {
  if (exprs.empty()) return;
  Exprs all = make_columns(input);
  all.insert(all.end(), exprs.begin(), exprs.end());
  add_projection(stream, stats, all, input);
}

void add_expand(Stream& stream, OperatorStats& stats, const Expand& expand) {
  for (size_t i = 0; i < expand.columns.size(); ++i) {
    const auto repeats = [&](const Exprs& row) {
      return row[i]->is<Literal>() || stream.is_repetitive(*row[i]);
    };
    if (std::ranges::all_of(expand.projections, repeats)) stream.repetitive.insert(expand.columns[i].id);
  }
  Exprs all;
  for (const Exprs& exprs : expand.projections) all.insert(all.end(), exprs.begin(), exprs.end());
  add_evaluating_stage(
      stream, stats, all,
      [&expand] { return std::make_shared<ProjectOperator>(expand.projections, expand.input->output); },
      /*paced=*/false);
}

void add_explode(Stream& stream, OperatorStats& stats, const Explode& explode, RowIndex batch_rows) {
  add_columns(stream, stats, {explode.list}, explode.input->output);
  stream.add_stage(stats, [outer = explode.outer, batch_rows] {
    return std::make_shared<ExplodeOperator>(outer, batch_rows);
  });
}

size_t KeyedColumns::position_of(const ExprPtr& key) {
  if (const auto* reference = key->as<ColumnRef>()) {
    const auto found = std::ranges::find(names_, reference->column.id, &Attribute::id);
    if (found != names_.end()) return static_cast<size_t>(found - names_.begin());
  }
  added_.push_back(key);
  names_.push_back(name_expr("key", key).column);
  return names_.size() - 1;
}

void KeyedColumns::add_to(Stream& stream, OperatorStats& stats) const {
  add_columns(stream, stats, added_, {std::from_range, std::span(names_).first(inputs_)});
}

Batch first_columns(Batch batch, size_t count) {
  batch.columns.resize(count);
  return batch;
}
}  // namespace skiff
