#include <algorithm>

#include "errors/spark_error.h"
#include "functions/registry.h"
#include "functions/window/window_input.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
/// A function whose value for a row is `value_of(input, row)`.
template <class T, class ValueOf>
WindowFunction ranking(std::string_view name, const ValueOf& value_of) {
  const Type type = std::is_same_v<T, double> ? TypeId::kDouble : TypeId::kInt;
  WindowFunction function{{std::string(name), {}, type, false}};
  function.kernel = [=](const WindowInput& input) -> VectorPtr {
    auto result = make_flat(type, input.rows());
    for (RowIndex row = 0; row < input.rows(); ++row)
      result->template data<T>()[row] = static_cast<T>(value_of(input, row));
    return result;
  };
  return function;
}

template <class T, class ValueOf>
void add_ranking(FunctionRegistry& registry, std::string_view name, std::string_view description,
                 ValueOf value_of) {
  registry.add({name}, {0, name.ends_with("rank") ? FunctionEntry::kAnyNumber : 0, description,
                        WindowBinder([=](const CallSite&) { return ranking<T>(name, value_of); })});
}

int64_t integer_argument(const CallSite& call, size_t index) {
  if (!call.arguments[index].type.is_integral()) throw_unexpected_type(call, index, "INT");
  return constant_argument(call, index).as_long();
}

int64_t positive_argument(const CallSite& call, size_t index) {
  const int64_t value = integer_argument(call, index);
  if (value <= 0) {
    throw SparkError(ErrorKind::kAnalysis, "DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE",
                     str_cat('`', call.name, "` needs a positive number, not ", value, '.'));
  }
  return value;
}

WindowFunction bind_ntile(const CallSite& call) {
  const int64_t tiles = call.arguments.empty() ? 1 : positive_argument(call, 0);
  WindowFunction function = ranking<int32_t>("ntile", [tiles](const WindowInput& input, RowIndex row) {
    const int64_t place = input.place(row);
    const int64_t small = input.partitions[row].size() / tiles;
    const int64_t large_tiles = input.partitions[row].size() % tiles;
    const int64_t in_large_tiles = large_tiles * (small + 1);
    return 1 +
           (place < in_large_tiles ? place / (small + 1) : large_tiles + ((place - in_large_tiles) / small));
  });
  function.argument_types.assign(call.arguments.size(), TypeId::kInt);
  return function;
}

WindowFunction bind_dense_rank(const CallSite& /*call*/) {
  WindowFunction function{{"dense_rank", {}, TypeId::kInt, false}};
  function.kernel = [](const WindowInput& input) -> VectorPtr {
    auto ranks = make_flat(TypeId::kInt, input.rows());
    RowIndex rank = input.carry.has_value() ? std::any_cast<RowIndex>(input.carry) : 0;
    for (RowIndex row = 0; row < input.rows(); ++row) {
      const auto leaves_ties = static_cast<RowIndex>(input.first_row + row == input.peers[row].begin);
      ranks->data<RowIndex>()[row] = rank = input.place(row) == 0 ? 1 : rank + leaves_ties;
    }
    input.carry = rank;
    return ranks;
  };
  return function;
}

/// The row `steps` after the first counted one from `start` on, if it lies `within`; else kNoRow.
RowIndex counted_row(WindowValues& values, bool skip_nulls, RowIndex start, int64_t steps, RowRange within) {
  if (skip_nulls) {
    start = values.present_before(start);
    within = {values.present_before(within.begin), values.present_before(within.end)};
  }
  const int64_t index = start + steps;
  if (index < within.begin || index >= within.end) return kNoRow;
  return skip_nulls ? values.present_row(static_cast<RowIndex>(index)) : static_cast<RowIndex>(index);
}

VectorPtr shifted(const WindowInput& input, int64_t distance, bool skip_nulls) {
  const RowIndex ahead = distance > 0 ? 1 : 0;
  std::vector<RowIndex> rows(input.rows());
  for (RowIndex row = 0; row < input.rows(); ++row) {
    rows[row] = counted_row(input.values, skip_nulls && distance != 0, input.first_row + row + ahead,
                            distance - ahead, input.partitions[row]);
  }
  VectorPtr found = input.values.take(rows);
  if (input.arguments.size() < 3) return found;
  for (RowIndex row = 0; row < input.rows(); ++row)
    rows[row] = rows[row] == kNoRow ? input.rows() + row : row;
  return take(*concatenate(found->type, std::vector{found, input.arguments[2]}), rows);
}

WindowFunction bind_offset(const CallSite& call) {
  const size_t count = call.arguments.size();
  const Type& type = call.arguments[0].type;
  const int64_t offset = count > 1 ? std::clamp<int64_t>(integer_argument(call, 1), INT32_MIN, INT32_MAX) : 1;
  const bool skip_nulls = call.ignore_nulls || (count > 3 && constant_argument(call, 3).is_true());
  const bool nullable = count < 3 || call.arguments[0].nullable || call.arguments[2].nullable;
  WindowFunction function{{std::string(call.name),
                           {type, TypeId::kInt, type, TypeId::kBoolean},
                           type,
                           nullable,
                           skip_nulls ? "ignore nulls" : ""}};
  function.argument_types.resize(count);
  function.kernel = [distance = call.name == "lag" ? -offset : offset, skip_nulls](const WindowInput& input) {
    return shifted(input, distance, skip_nulls);
  };
  return function;
}

WindowFunction bind_nth_value(const CallSite& call) {
  const Type& type = call.arguments[0].type;
  const int64_t steps = std::min<int64_t>(positive_argument(call, 1), INT32_MAX) - 1;
  const bool skip_nulls =
      call.ignore_nulls || (call.arguments.size() > 2 && constant_argument(call, 2).is_true());
  WindowFunction function{
      {"nth_value", {type, TypeId::kInt, TypeId::kBoolean}, type, true, skip_nulls ? "ignore nulls" : ""}};
  function.argument_types.resize(call.arguments.size());
  function.uses_frame = true;
  function.kernel = [=](const WindowInput& input) -> VectorPtr {
    std::vector<RowIndex> rows;
    for (const RowRange frame : input.frames)
      rows.push_back(counted_row(input.values, skip_nulls, frame.begin, steps, frame));
    return input.values.take(rows);
  };
  return function;
}
}  // namespace

void register_window_functions(FunctionRegistry& registry) {
  using In = const WindowInput&;
  add_ranking<int32_t>(registry, "row_number", "The row's place in its partition, from 1.",
                       [](In in, RowIndex row) { return in.place(row) + 1; });
  add_ranking<int32_t>(
      registry, "rank", "The place of the first row that ties with it.",
      [](In in, RowIndex row) { return in.peers[row].begin - in.partitions[row].begin + 1; });
  registry.add({"dense_rank"},
               {0, FunctionEntry::kAnyNumber, "The rank, without gaps after ties.", bind_dense_rank});
  add_ranking<double>(registry, "percent_rank", "The rank, scaled from 0 to 1.", [](In in, RowIndex row) {
    return (in.peers[row].begin - in.partitions[row].begin) / std::max(1.0, in.partitions[row].size() - 1.0);
  });
  add_ranking<double>(
      registry, "cume_dist", "The share of rows up to and with its ties.", [](In in, RowIndex row) {
        return static_cast<double>(in.peers[row].end - in.partitions[row].begin) / in.partitions[row].size();
      });
  registry.add({"ntile"}, {0, 1, "Which of n even parts of the partition the row is in.", bind_ntile});
  registry.add({"lag"}, {1, 4, "The value some rows before, or a default.", bind_offset});
  registry.add({"lead"}, {1, 4, "The value some rows after, or a default.", bind_offset});
  registry.add({"nth_value"}, {2, 3, "The value in the frame's nth row.", bind_nth_value});
}
}  // namespace skiff
