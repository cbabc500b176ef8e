#include "functions/aggregate/group_state.h"

#include <limits>

#include "functions/aggregate/families.h"
#include "types/decimal.h"
#include "vector/dispatch.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
class StateAccumulator final : public Accumulator {
 public:
  using Make = std::function<std::unique_ptr<GroupState>()>;
  StateAccumulator(Type type, Make make) : type_(std::move(type)), make_(std::move(make)) {}

  void resize(RowIndex groups) override {
    while (states_.size() < groups) bytes_ += states_.emplace_back(make_())->bytes() + kOverhead;
  }
  void add(const Vectors& arguments, const Groups& groups) override {
    Vectors wide;
    for (const VectorPtr& argument : arguments)
      wide.push_back(argument->type.is(TypeId::kDecimal) ? flatten_wide(argument) : argument);
    for (Row row{wide, 0}; row.index < groups.rows; ++row.index) {
      GroupState& state = *states_[groups.ids[row.index]];
      if (row[0].is_null()) {
        state.add_null();
      } else {
        state.add(row);
      }
    }
    has_rows_ = true;
    count_bytes(groups.rows);
  }
  Vectors save() override {
    VectorBuilder saved(TypeId::kBinary);
    for (const auto& state : states_) saved.append_string(state->save());
    return {saved.finish()};
  }
  void merge(const Vectors& states, const Groups& groups) override {
    for (Row row{states, 0}; row.index < groups.rows; ++row.index)
      states_[groups.ids[row.index]]->merge(row[0].text());
    count_bytes(groups.rows);
  }
  VectorPtr finish(RowIndex count) override {
    VectorBuilder result(type_, count);
    for (const auto& state : std::span(states_).first(count)) {
      const std::unique_ptr<GroupState> merged = has_rows_ ? make_() : nullptr;
      if (merged) merged->merge(state->save());
      (merged ? merged : state)->finish(result);
    }
    return result.finish();
  }
  size_t bytes() const override { return bytes_; }

 private:
  static constexpr size_t kOverhead = 96;

  /// Measures all groups, but only so often that it costs little for each row.
  void count_bytes(RowIndex rows) {
    uncounted_rows_ += rows;
    if (uncounted_rows_ * 4 < states_.size()) return;
    uncounted_rows_ = 0;
    bytes_ = 0;
    for (const auto& state : states_) bytes_ += state->bytes() + kOverhead;
  }

  Type type_;
  Make make_;
  std::vector<std::unique_ptr<GroupState>> states_;
  bool has_rows_ = false;
  size_t uncounted_rows_ = 0;
  size_t bytes_ = 0;
};
}  // namespace

AggregateFunction aggregate_by_state(Signature signature, std::function<std::unique_ptr<GroupState>()> make) {
  const Type type = signature.type;
  return aggregate_of<StateAccumulator>(std::move(signature), type, std::move(make));
}

void StateReader::require(bool holds) const {
  if (!holds)
    throw SparkError(ErrorKind::kRuntime, condition_,
                     "The bytes are not a sketch of the kind that the function takes.");
}

std::string_view StateReader::take(size_t bytes) {
  require(bytes <= rest_.size());
  const std::string_view taken = rest_.substr(0, bytes);
  rest_.remove_prefix(bytes);
  return taken;
}

double real_of(const Cell& cell) {
  return dispatch_number(cell.vector->physical, [&]<class T>() {
    if (cell.vector->type.is(TypeId::kDecimal))
      return decimal_to_double(static_cast<Int128>(cell.slot<T>()), cell.vector->type.scale());
    return static_cast<double>(cell.slot<T>());
  });
}

void append_real(VectorBuilder& out, const Type& type, double value) {
  dispatch_number(type.physical(), [&]<class T>() {
    if (type.is(TypeId::kDecimal))
      return out.append_slot(static_cast<T>(double_to_decimal(value, type.scale()).value_or(0)));
    const bool too_great = !std::is_floating_point_v<T> && value >= 0x1p63;
    out.append_slot(too_great ? std::numeric_limits<T>::max() : static_cast<T>(value));
  });
}
}  // namespace skiff
