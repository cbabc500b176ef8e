#include "functions/aggregate/phases.h"

#include "functions/aggregate/accumulator.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
Type state_type(const AggregateFunction& function) {
  std::vector<Field> fields;
  for (const VectorPtr& state : function.make_accumulator()->save())
    fields.push_back({std::to_string(fields.size()), state->type});
  return Type::structure(std::move(fields));
}

class Phase : public Accumulator {
 public:
  explicit Phase(const AggregateFunction& function) : whole_(function.make_accumulator()) {}

  void resize(RowIndex groups) override { whole_->resize(groups); }
  void add(const Vectors& arguments, const Groups& groups) override { whole_->add(arguments, groups); }
  Vectors save() override { return whole_->save(); }
  void merge(const Vectors& states, const Groups& groups) override { whole_->merge(states, groups); }
  VectorPtr finish(RowIndex count) override { return whole_->finish(count); }
  size_t bytes() const override { return whole_->bytes(); }

 private:
  std::unique_ptr<Accumulator> whole_;
};

class PartialPhase final : public Phase {
 public:
  PartialPhase(const AggregateFunction& function, Type state) : Phase(function), state_(std::move(state)) {}

  VectorPtr finish(RowIndex count) override {
    auto states = make_flat(state_, count);
    for (const VectorPtr& field : save())
      states->children.push_back(flatten_wide(slice_rows(field, 0, count)));
    return states;
  }

 private:
  Type state_;
};

class FinalPhase final : public Phase {
 public:
  using Phase::Phase;
  void add(const Vectors& arguments, const Groups& groups) override {
    const VectorPtr states = flatten(arguments[0]);
    if (!states->validity) return merge(states->children, groups);
    std::vector<RowIndex> rows;
    std::vector<RowIndex> ids;
    for_each_present(*states, [&](RowIndex row) {
      rows.push_back(row);
      ids.push_back(groups.ids[row]);
    });
    if (!rows.empty())
      merge(take(*states, rows)->children, {ids.data(), static_cast<RowIndex>(ids.size()), groups.count});
  }
};
}  // namespace

AggregateFunction partial_phase(const AggregateFunction& function) {
  AggregateFunction partial = function;
  partial.name = "partial_" + function.name;
  partial.type = state_type(function);
  partial.nullable = false;
  partial.make_accumulator = [function, state = partial.type] {
    return std::make_unique<PartialPhase>(function, state);
  };
  return partial;
}

AggregateFunction final_phase(const AggregateFunction& function) {
  AggregateFunction merging = function;
  merging.name = "final_" + function.name;
  merging.argument_types = {state_type(function)};
  merging.make_accumulator = [function] { return std::make_unique<FinalPhase>(function); };
  return merging;
}
}  // namespace skiff
