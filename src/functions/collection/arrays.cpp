#include <algorithm>

#include "casts/cast.h"
#include "functions/collection/family.h"
#include "functions/collection/rows.h"
#include "functions/collection/sorting.h"
#include "functions/datetime/shift.h"
#include "vector/dense_list.h"
#include "vector/rearrange.h"

// The functions that build arrays and structs.
namespace skiff {
namespace {
using enum TypeId;

ScalarFunction bind_named_struct(const CallSite& call) {
  if (call.arguments.size() % 2 != 0)
    throw_argument_count(call.name, "an even number of", call.arguments.size());
  Schema fields;
  for (size_t i = 0; i < call.arguments.size(); i += 2) {
    const std::optional<Value>& name = call.arguments[i].constant;
    if (!name || !name->type().is(kString))
      throw_mismatch(call.name, "CREATE_NAMED_STRUCT_WITHOUT_FOLDABLE_STRING",
                     "a field's name must be a constant string");
    if (name->is_null()) throw_mismatch(call.name, "UNEXPECTED_NULL", "a field's name cannot be null");
    fields.push_back({name->bytes(), type_of(call, i + 1), call.arguments[i + 1].nullable});
  }
  const auto kernel = [](const KernelCall& batch) {
    std::vector<VectorPtr> values;
    for (size_t i = 1; i < batch.arguments.size(); i += 2) values.push_back(batch.arguments[i]);
    return make_struct(batch.type, values, batch.rows);
  };
  return bind_scalar(call, types_of(call), Type::structure(std::move(fields)), kernel, kNeverNull);
}

ScalarFunction bind_array(const CallSite& call) {
  const Type element = common_type_of(call, types_of(call));
  const bool nulls = std::ranges::any_of(call.arguments, [&](const Argument& argument) {
    return argument.nullable || cast_may_give_null(argument.type, element);
  });
  const auto interleave = [](const KernelCall& batch) -> VectorPtr {
    const auto width = static_cast<RowIndex>(batch.arguments.size());
    const MutableVectorPtr lists = make_flat(batch.type, batch.rows);
    std::vector<RowIndex> order(size_t{batch.rows} * width);
    for (RowIndex row = 0; row < batch.rows; ++row) {
      lists->data<ListRange>()[row] = {row * width, width};
      for (RowIndex i = 0; i < width; ++i) order[(row * width) + i] = (i * batch.rows) + row;
    }
    const Type type = batch.type.element();
    lists->children = {width == 0 ? VectorBuilder(type).finish()
                                  : take(*concatenate(type, batch.arguments), order)};
    return lists;
  };
  return bind_scalar(call, {element}, Type::array(element, nulls), interleave, kNeverNull);
}

ScalarFunction bind_repeat(const CallSite& call) {
  const auto build = [](const Row& row, VectorBuilder& out) {
    if (row[1].is_null()) return out.append_null();
    check_result_size("array_repeat", row[1].slot<int32_t>());
    for (int32_t i = 0; i < row[1].slot<int32_t>(); ++i) append(out.child(), row[0]);
    out.close_row();
  };
  ScalarFunction function =
      bind_rows(call, {type_of(call, 0), kInt}, Type::array(type_of(call, 0), call.arguments[0].nullable),
                build, kSeesNulls | kRaises);
  function.nullable = call.arguments[1].nullable;
  return function;
}

/// The type of an array argument once it can hold another argument.
Type widened_for(const CallSite& call, size_t element_index) {
  const Type array = array_type(call, 0);
  const auto element =
      common_type_without_strings({{array.element(), type_of(call, element_index)}}, call.settings.ansi);
  if (!element)
    throw_mismatch(call.name, "ARRAY_FUNCTION_DIFF_TYPES", "the value is not of the array's element type");
  return Type::array(*element);
}

/// Puts `value` at `place`, from 0, with nulls in any gap between it and the list.
void insert_at(const List& list, int64_t place, const Cell& value, VectorBuilder& out) {
  check_result_size("array_insert", std::abs(place));
  for (int64_t i = std::min<int64_t>(place, 0); i <= std::max(place, list.size()); ++i) {
    if (i == place) append(out.child(), value);
    if (i < std::max(place, list.size())) append_or_null(out.child(), list, i);
  }
  out.close_row();
}

ScalarFunction bind_end_insert(const CallSite& call, bool front) {
  const Type type = widened_for(call, 1);
  const auto build = [front](const Row& row, VectorBuilder& out) {
    if (row[0].is_null()) return out.append_null();
    insert_at(row[0].list(), front ? 0 : row[0].list().size(), row[1], out);
  };
  ScalarFunction function = bind_rows(call, {type, type.element()}, type, build, kSeesNulls);
  function.nullable = call.arguments[0].nullable;
  return function;
}

ScalarFunction bind_insert(const CallSite& call) {
  const Type type = widened_for(call, 2);
  const int after = call.settings.flag("spark.sql.legacy.negativeIndexInArrayInsert") ? 0 : 1;
  const auto build = [after](const Row& row, VectorBuilder& out) {
    if (row[0].is_null() || row[1].is_null()) return out.append_null();
    const int64_t position = row[1].slot<int32_t>();
    if (position == 0) throw_index_of_zero();
    insert_at(row[0].list(), position > 0 ? position - 1 : row[0].list().size() + position + after, row[2],
              out);
  };
  ScalarFunction function = bind_rows(call, {type, kInt, type.element()}, type, build, kSeesNulls | kRaises);
  function.nullable = call.arguments[0].nullable || call.arguments[1].nullable;
  return function;
}

ScalarFunction bind_slice(const CallSite& call) {
  const auto build = [](const Row& row, VectorBuilder& out) {
    const List list = row[0].list();
    const int64_t position = row[1].slot<int32_t>();
    const int64_t count = row[2].slot<int32_t>();
    if (position == 0) throw_bad_parameter("slice", "START", "positions count from 1, or back from -1");
    if (count < 0) throw_bad_parameter("slice", "LENGTH", "the length is negative");
    const int64_t start = position > 0 ? position - 1 : list.size() + position;
    for (int64_t i = start; start >= 0 && i < std::min(start + count, list.size()); ++i)
      append(out.child(), list[i]);
    out.close_row();
  };
  return bind_rows(call, {array_type(call, 0), kInt}, array_type(call, 0), build, kRaises);
}

ScalarFunction bind_flatten(const CallSite& call) {
  const Type type = array_type(call, 0);
  if (!type.element().is(kArray)) throw_unexpected_type(call, 0, "ARRAY of ARRAY");
  const auto build = [](const Row& row, VectorBuilder& out) {
    if (row[0].list().has_null()) return out.append_null();
    for (const Cell inner : row[0].list()) {
      for (const Cell element : inner.list()) append(out.child(), element);
    }
    out.close_row();
  };
  return bind_rows(call, {type}, type.element(), build, only_if(contains_null(type), kNullable));
}

ScalarFunction bind_zip(const CallSite& call) {
  std::vector<Type> types;
  Schema fields;
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    types.push_back(array_type(call, i));
    const std::string_view name = call.arguments[i].column_name;
    fields.push_back({name.empty() ? str_cat(i) : std::string(name), types[i].element()});
  }
  const auto build = [](const Row& row, VectorBuilder& out) {
    int64_t longest = 0;
    for (size_t i = 0; i < row.width(); ++i) longest = std::max(longest, row[i].list().size());
    for (int64_t place = 0; place < longest; ++place) {
      for (size_t i = 0; i < row.width(); ++i) append_or_null(out.child().child(i), row[i].list(), place);
      out.child().close_row();
    }
    out.close_row();
  };
  return bind_rows(call, types, Type::array(Type::structure(std::move(fields)), false), build);
}

ScalarFunction bind_sort(const CallSite& call) {
  const Type type = array_type(call, 0);
  require_orderable(call.name, type);
  if (call.arguments.size() > 1 && !type_of(call, 1).is(kBoolean) && !type_of(call, 1).is(kNull))
    throw_unexpected_type(call, 1, "BOOLEAN");
  const Value order = call.arguments.size() > 1 ? constant_argument(call, 1) : Value::of_boolean(true);
  const Kernel sort = [ascending = order.is_true()](const KernelCall& batch) {
    const DenseList list(batch.arguments[0]);
    return list.with_elements(batch.type, sorted_elements(list, {ascending, ascending}));
  };
  return bind_scalar(call, {type, kBoolean}, type, order.is_null() ? constant_kernel(Value(type)) : sort);
}

/// Whether a step leads over a span; throws if it does not, or needs too many elements.
void check_step(Int128 span, Int128 step) {
  if (span == 0) return;
  if (step == 0 || (span < 0) != (step < 0))
    throw SparkError(ErrorKind::kIllegalArgument, "_LEGACY_ERROR_TEMP_3243",
                     "The step of `sequence` does not lead from its start to its end.");
  check_result_size("sequence", span / step);
}

Int128 integer_of(const Cell& cell) { return value_at(*cell.vector, cell.row).integer(); }

void integer_sequence(const Row& row, VectorBuilder& out) {
  const Int128 start = integer_of(row[0]);
  const Int128 span = integer_of(row[1]) - start;
  const Int128 forward = span < 0 ? -1 : 1;
  const Int128 step = row.width() > 2 && span != 0 ? integer_of(row[2]) : forward;
  check_step(span, step);
  for (Int128 offset = 0; offset * forward <= span * forward; offset += step)
    out.child().append(Value::of_integer(row[0].vector->type, start + offset));
  out.close_row();
}

void datetime_sequence(const Row& row, const TimeZone& zone, VectorBuilder& out) {
  const Type& type = row[0].vector->type;
  const int64_t unit = type.is(kDate) ? kMicrosPerDay : 1;
  const auto start = static_cast<int64_t>(integer_of(row[0]) * unit);
  const auto stop = static_cast<int64_t>(integer_of(row[1]) * unit);
  const CalendarInterval step = row.width() > 2 ? as_calendar(integer_of(row[2]), row[2].vector->type.id(), 1)
                                                : CalendarInterval{0, stop < start ? -1 : 1, 0};
  check_step(Int128{stop} - start,
             (((Int128{step.months} * 28) + step.days) * kMicrosPerDay) + step.microseconds);
  for (int32_t i = 0; i == 0 || start != stop; ++i) {
    const auto next = shift_timestamp(start, {step.months * i, step.days * i, step.microseconds * i}, zone);
    if (!next || (stop < start ? *next < stop : *next > stop)) break;
    out.child().append(Value::of_integer(type, floor_div(*next, unit)));
  }
  out.close_row();
}

ScalarFunction bind_sequence(const CallSite& call) {
  std::vector<Type> types = types_of(call);
  const bool temporal = is_datetime(types[0]) || is_datetime(types[1]);
  const auto element = common_type(std::span(types).first(temporal ? 2 : types.size()), call.settings.ansi);
  const bool step_fits = types.size() < 3 || is_ansi_interval(types[2]) || types[2].is(kCalendarInterval);
  if (!element || (temporal ? !is_datetime(*element) || !step_fits : !element->is_integral()))
    throw_mismatch(call.name, "SEQUENCE_WRONG_INPUT_TYPES",
                   "it takes integers, or dates or timestamps and an interval");
  std::fill_n(types.begin(), temporal ? 2 : types.size(), *element);
  const auto build = [temporal, zone = &zone_for(call, *element)](const Row& row, VectorBuilder& out) {
    return temporal ? datetime_sequence(row, *zone, out) : integer_sequence(row, out);
  };
  return bind_rows(call, types, Type::array(*element, false), build, kRaises);
}
}  // namespace

void register_arrays(FunctionRegistry& registry) {
  constexpr int kAny = FunctionEntry::kAnyNumber;
  registry.add({"named_struct"},
               overloaded("A struct, from each field's name and value.", 0, kAny, bind_named_struct));
  registry.add({"array"}, overloaded("An array of the arguments.", 0, kAny, bind_array));
  registry.add({"array_repeat"}, overloaded("An array of a value so many times.", 2, 2, bind_repeat));
  registry.add({"array_append"},
               overloaded("The array with a value at its end.", 2, 2,
                          [](const CallSite& call) { return bind_end_insert(call, false); }));
  registry.add({"array_prepend"},
               overloaded("The array with a value at its start.", 2, 2,
                          [](const CallSite& call) { return bind_end_insert(call, true); }));
  registry.add({"array_insert"}, overloaded("The array with a value at a position.", 3, 3, bind_insert));
  registry.add({"slice"}, overloaded("So many elements from a position.", 3, 3, bind_slice));
  registry.add({"flatten"}, overloaded("The elements of an array's arrays.", 1, 1, bind_flatten));
  registry.add({"arrays_zip"},
               overloaded("An array of structs of the arrays' n-th elements.", 0, kAny, bind_zip));
  registry.add({"sort_array"}, overloaded("The array sorted, with nulls as the least.", 1, 2, bind_sort));
  registry.add({"sequence"},
               overloaded("The values from a start to an end, by a step.", 2, 3, bind_sequence));
}
}  // namespace skiff
