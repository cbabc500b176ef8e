#include <algorithm>
#include <cmath>

#include "functions/aggregate/collectors.h"
#include "functions/aggregate/families.h"
#include "functions/scalar.h"
#include "vector/builder.h"
#include "vector/compare.h"
#include "vector/rearrange.h"
#include "vector/sort.h"

// The aggregates that are read off a group's sorted values.
namespace skiff {
namespace {
/// Appends the result for a group's values, which are flat, sorted and not none.
using FromSorted = std::function<void(const Vector& sorted, VectorBuilder& out)>;

AggregateFunction of_sorted(Signature signature, FromSorted from_sorted) {
  const Type type = signature.type;
  return collecting(
      std::move(signature),
      [type, from_sorted = std::move(from_sorted)](const VectorPtr& lists) -> VectorPtr {
        VectorBuilder result(type);
        for (const ListRange range : std::span(lists->data<ListRange>(), lists->size)) {
          if (range.size == 0) {
            result.append_null();
            continue;
          }
          const VectorPtr values = slice_rows(lists->children[0], range.offset, range.size);
          const SortOrder ascending;
          from_sorted(*flatten(select_rows(values, sorted_rows({&values, 1}, {&ascending, 1}, range.size))),
                      result);
        }
        return result.finish();
      });
}

/// The percentages in the second argument: one, or an array.
std::vector<double> fractions_of(const CallSite& call) {
  const bool several = constant_argument(call, 1).type().is(TypeId::kArray);
  if (several && !type_of(call, 1).element().is_numeric()) throw_unexpected_type(call, 1, "ARRAY<DOUBLE>");
  const Value wanted =
      constant_as(call, 1,
                  several ? Type::array(TypeId::kDouble) : coerced_argument(call, 1, TypeId::kDouble))
          .value_or(Value());
  std::vector<double> fractions;
  for (const Value& value : several && !wanted.is_null() ? wanted.items() : std::vector{wanted}) {
    if (value.is_null()) throw_mismatch(call.name, "UNEXPECTED_NULL", "a percentage cannot be null");
    if (!(value.real() >= 0 && value.real() <= 1))
      throw_mismatch(call.name, "VALUE_OUT_OF_RANGE", "a percentage must lie between 0 and 1");
    fractions.push_back(value.real());
  }
  return fractions;
}

using AppendPercentile = std::function<void(const Vector& sorted, double fraction, VectorBuilder& out)>;

AggregateFunction percentiles(const CallSite& call, const Type& type, AppendPercentile append) {
  const bool several = call.arguments.size() > 1 && type_of(call, 1).is(TypeId::kArray);
  Signature signature{std::string(call.name), types_of(call), several ? Type::array(type, false) : type};
  signature.argument_types[0] = type;
  const std::vector<double> fractions = call.arguments.size() > 1 ? fractions_of(call) : std::vector{0.5};
  return of_sorted(std::move(signature), [several, fractions, append = std::move(append)](
                                             const Vector& sorted, VectorBuilder& out) {
    for (const double fraction : fractions) append(sorted, fraction, several ? out.child() : out);
    if (several) out.close_row();
  });
}

AggregateFunction bind_percentile(const CallSite& call) {
  const Type& input = type_of(call, 0);
  if (input.is(TypeId::kYearMonthInterval) || input.is(TypeId::kDayTimeInterval))
    throw unsupported("interpolated percentiles of intervals");
  if (call.arguments.size() > 2) throw unsupported("`percentile` with a frequency");
  return percentiles(
      call, coerced_argument(call, 0, TypeId::kDouble),
      [](const Vector& sorted, double fraction, VectorBuilder& out) {
        const double position = (sorted.size - 1) * fraction;
        const double below = std::floor(position);
        const double lower = sorted.data<double>()[static_cast<size_t>(below)];
        const double higher = sorted.data<double>()[static_cast<size_t>(std::ceil(position))];
        out.append_slot(position == below || higher == lower
                            ? lower
                            : ((below + 1 - position) * lower) + ((position - below) * higher));
      });
}

/// The exact answer lies within any accuracy. It is Spark's own while a group is small against the accuracy.
AggregateFunction bind_approx_percentile(const CallSite& call) {
  int64_t accuracy = 10'000;
  if (call.arguments.size() > 2) {
    if (!type_of(call, 2).is_integral()) throw_unexpected_type(call, 2, "INTEGRAL");
    accuracy = constant_argument(call, 2).as_long();
    if (accuracy <= 0 || accuracy > INT32_MAX)
      throw_mismatch(call.name, "VALUE_OUT_OF_RANGE", "the accuracy must be a positive int");
  }
  const Type& input = type_of(call, 0);
  const bool is_temporal = input.id() >= TypeId::kDate && input.id() <= TypeId::kDayTimeInterval;
  const Type type = input.is_numeric() || is_temporal ? input : coerced_argument(call, 0, TypeId::kDouble);
  return percentiles(call, type, [](const Vector& sorted, double fraction, VectorBuilder& out) {
    out.append(sorted, static_cast<RowIndex>(std::max(std::ceil(fraction * sorted.size), 1.0)) - 1);
  });
}

AggregateFunction bind_mode(const CallSite& call) {
  require_orderable(call.name, type_of(call, 0));
  if (call.arguments.size() > 1 && !constant_argument(call, 1).type().is(TypeId::kBoolean))
    throw_unexpected_type(call, 1, "BOOLEAN");
  return of_sorted({"mode", types_of(call), type_of(call, 0)}, [](const Vector& sorted, VectorBuilder& out) {
    RowIndex best = 0;
    for (RowIndex begin = 0, end = 1, most = 0; begin < sorted.size; begin = end++) {
      while (end < sorted.size && compare_rows(sorted, begin, sorted, end) == 0) ++end;
      if (end - begin > most) std::tie(best, most) = std::pair(begin, end - begin);
    }
    out.append(sorted, best);
  });
}
}  // namespace

void register_order_statistics(FunctionRegistry& registry) {
  registry.add({"percentile"}, {2, 3, "The exact percentile or percentiles, interpolated.", bind_percentile});
  registry.add({"median"}, {1, 1, "The exact median.", bind_percentile});
  registry.add({"percentile_approx", "approx_percentile"},
               {2, 3, "The value or values at these percentiles.", bind_approx_percentile});
  registry.add({"mode"}, {1, 2, "The commonest value; of several, the least.", bind_mode});
}
}  // namespace skiff
