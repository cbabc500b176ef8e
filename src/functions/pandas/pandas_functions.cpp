#include <algorithm>
#include <utility>

#include "functions/aggregate/collectors.h"
#include "functions/aggregate/families.h"
#include "functions/aggregate/group_state.h"
#include "functions/pandas/family.h"
#include "functions/window/window_input.h"
#include "types/calendar.h"
#include "vector/rearrange.h"

// What the DataFrame API and the pandas API on Spark call, and Spark does not list.
namespace skiff {
namespace {
using enum TypeId;

/// `product`, or `pandas_product`, which starts from 1 and may heed nulls.
class Product final : public GroupState {
 public:
  struct Options {
    bool of_longs;
    bool starts_null;
    bool heeds_nulls;
    bool checks_overflow;
  };
  explicit Product(Options options) : options_(options) {}

  void add(const Row& row) override {
    take(options_.of_longs ? Total{row[0].slot<int64_t>(), 1, 1} : Total{1, row[0].slot<double>(), 1});
  }
  void add_null() override { ++total_.nulls; }
  std::string save() override {
    std::string saved;
    put_bytes(saved, total_);
    return saved;
  }
  void merge(std::string_view saved) override { take(StateReader(saved).next<Total>()); }
  void finish(VectorBuilder& out) override {
    if ((options_.heeds_nulls && total_.nulls > 0) || (options_.starts_null && total_.values == 0))
      return out.append_null();
    options_.of_longs ? out.append_slot(total_.whole) : out.append_slot(total_.real);
  }
  size_t bytes() const override { return 0; }

 private:
  struct Total {
    int64_t whole = 1;
    double real = 1;
    int64_t values = 0;
    int64_t nulls = 0;
  };

  void take(const Total& other) {
    if (__builtin_mul_overflow(total_.whole, other.whole, &total_.whole) && options_.checks_overflow)
      throw_overflow("BIGINT");
    total_ = {total_.whole, total_.real * other.real, total_.values + other.values,
              total_.nulls + other.nulls};
  }

  Options options_;
  Total total_;
};

AggregateFunction bind_product(const CallSite& call) {
  const bool pandas = call.arguments.size() > 1;
  const Type type = coerced_argument(call, 0, pandas && type_of(call, 0).is_integral() ? kLong : kDouble);
  return aggregate_from({std::string(call.name), {type}, type},
                        Product({type.is(kLong), !pandas, pandas && !constant_argument(call, 1).is_true(),
                                 call.settings.ansi}));
}

AggregateFunction bind_all_modes(const CallSite& call) {
  const Type type = Type::array(type_of(call, 0));
  const FinishLists modes =
      [type, skips_nulls = constant_argument(call, 1).is_true()](const VectorPtr& lists) -> VectorPtr {
    VectorBuilder out(type);
    for (RowIndex group = 0; group < lists->size; ++group) {
      CellIndex counts;
      size_t most = 0;
      for (const Cell row : Cell{lists.get(), group}.list()) {
        if (!skips_nulls || !row.field(1).is_null()) most = std::max(most, ++counts[row.field(1)]);
      }
      for (const Cell row : Cell{lists.get(), group}.list()) {
        const auto found = counts.find(row.field(1));
        if (found != counts.end() && std::exchange(found->second, 0) == most)
          append(out.child(), row.field(1));
      }
      out.close_row();
    }
    return out.finish();
  };
  return collecting({"pandas_mode", types_of(call), type}, modes, {{1, 0}});
}

/// A function of the rows so far in each partition.
template <class State, class Step>
WindowFunction running(Signature signature, Step step) {
  const Type type = signature.type;
  return {std::move(signature), [type, step](const WindowInput& input) -> VectorPtr {
            VectorBuilder out(type, input.rows());
            if (!input.carry.has_value()) input.carry = State{};
            auto& state = std::any_cast<State&>(input.carry);
            for (Row row{input.arguments, 0}; row.index < input.rows(); ++row.index) {
              if (input.place(row.index) == 0) state = {};
              step(state, row[0], out);
            }
            return out.finish();
          }};
}

WindowFunction bind_ewm(const CallSite& call) {
  const double decay = 1 - constant_as(call, 1, kDouble).value_or(Value()).real();
  return running<std::pair<double, double>>(
      {"ewm", {kDouble}, kDouble}, [decay, skips_nulls = constant_argument(call, 2).is_true()](
                                       auto& state, const Cell& value, VectorBuilder& out) {
        auto& [sum, weight] = state;
        if (!value.is_null()) state = {(sum * decay) + value.slot<double>(), (weight * decay) + 1};
        if (value.is_null() && !skips_nulls) state = {sum * decay, weight * decay};
        weight == 0 ? out.append_null() : out.append_slot(sum / weight);
      });
}

WindowFunction bind_null_index(const CallSite& call) {
  return running<int32_t>({"null_index", types_of(call), kInt, false},
                          [](int32_t& nulls, const Cell& value, VectorBuilder& out) {
                            nulls = value.is_null() ? nulls + 1 : 0;
                            out.append_slot(nulls);
                          });
}

ScalarFunction bind_binary_search(const CallSite& call) {
  const Type element = common_type_of(call, {{array_type(call, 0).element(), type_of(call, 1)}});
  return bind_rows(call, {Type::array(element), element}, kInt, [](const Row& row, VectorBuilder& out) {
    int32_t low = 0;
    for (auto high = static_cast<int32_t>(row[0].list().size() - 1); low <= high;) {
      const int32_t middle = low + ((high - low) / 2);
      const int order = compare(row[0].list()[middle], row[1]);
      if (order == 0) return out.append_slot(middle);
      order < 0 ? low = middle + 1 : high = middle - 1;
    }
    out.append_slot(-low - 1);
  });
}

ScalarFunction bind_unwrap(const CallSite& call) {
  if (type_of(call, 0).user_type().empty()) throw_unexpected_type(call, 0, "a user-defined type");
  return bind_scalar(call, types_of(call), type_of(call, 0).with_user_type(""),
                     [](const KernelCall& batch) { return with_type(batch.arguments[0], batch.type); });
}
}  // namespace

void register_pandas_functions(FunctionRegistry& registry) {
  registry.add({"product"}, {1, 1, "", bind_product});
  registry.add({"pandas_product"}, {2, 2, "", bind_product});
  registry.add({"pandas_mode"}, {2, 2, "", bind_all_modes});
  registry.add({"ewm"}, {3, 3, "", bind_ewm});
  registry.add({"null_index"}, {1, 1, "", bind_null_index});
  registry.add({"array_binary_search"}, overloaded("", 2, 2, bind_binary_search));
  registry.add({"unwrap_udt"}, overloaded("", 1, 1, bind_unwrap));
  registry.add({"timestamp_ntz_to_long"}, fixed("", {kTimestampNtz}, kLong, lift([](int64_t micros) {
                                                  return floor_div(micros, kMicrosPerSecond);
                                                })));
}
}  // namespace skiff
