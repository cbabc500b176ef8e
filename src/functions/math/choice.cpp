#include <algorithm>
#include <cmath>

#include "functions/collection/rows.h"
#include "functions/math/family.h"
#include "vector/rearrange.h"

// The functions that give one of their arguments.
namespace skiff {
namespace {
using enum TypeId;

ScalarFunction bind_extreme(const CallSite& call, int sign) {
  const auto type = common_type_without_strings(types_of(call), call.settings.ansi);
  if (!type) throw_mismatch(call.name, "DATA_DIFF_TYPES", "its inputs must be of one type");
  require_orderable(call.name, *type);
  const auto pick = [sign](const Row& row, VectorBuilder& out) {
    size_t best = 0;
    for (size_t i = 1; i < row.width(); ++i) {
      if (!row[i].is_null() && (row[best].is_null() || compare(row[i], row[best]) * sign > 0)) best = i;
    }
    append(out, row[best]);
  };
  ScalarFunction function = bind_rows(call, {*type}, *type, pick, kSeesNulls);
  if (type->physical() <= Physical::kInt64 || type->is(kDouble)) {
    const Kernel of_two = type->is(kDouble) ? lift([sign](double best, double next) {
      return compare_reals(next, best) == sign ? next : best;
    })
                                            : lift([sign](int64_t best, int64_t next) {
                                                return sign > 0 ? std::max(best, next) : std::min(best, next);
                                              });
    function.kernel = [of_two, general = function.kernel](const KernelCall& batch) {
      if (std::ranges::any_of(batch.arguments, &Vector::may_have_nulls)) return general(batch);
      VectorPtr best = flatten(batch.arguments[0]);
      for (const VectorPtr& next : batch.arguments.subspan(1))
        best = run_kernel(of_two, {best, next}, batch.type);
      return best;
    };
  }
  function.nullable = std::ranges::all_of(call.arguments, &Argument::nullable);
  return function;
}

bool is_nan(const Cell& cell) {
  return !cell.is_null() && (cell.vector->physical == Physical::kFloat ? std::isnan(cell.slot<float>())
                                                                       : std::isnan(cell.slot<double>()));
}

ScalarFunction bind_elt(const CallSite& call) {
  const bool binary = std::ranges::all_of(call.arguments.subspan(1),
                                          [](const Argument& argument) { return argument.type.is(kBinary); });
  const Type type = binary && !call.settings.flag("spark.sql.function.eltOutputAsString") ? kBinary : kString;
  const auto pick = [ansi = call.settings.ansi](const Row& row, VectorBuilder& out) {
    const int64_t index = row[0].slot<int32_t>();
    if (!row[0].is_null() && index >= 1 && std::cmp_less(index, row.width())) return append(out, row[index]);
    if (ansi && !row[0].is_null()) throw_bad_index("INVALID_ARRAY_INDEX", index, row.width() - 1);
    out.append_null();
  };
  return bind_rows(call, {kInt, type}, type, pick,
                   kSeesNulls | kNullable | only_if(call.settings.ansi, kRaises));
}
}  // namespace

void register_choice(FunctionRegistry& registry) {
  constexpr int kAny = FunctionEntry::kAnyNumber;
  registry.add({"greatest"}, overloaded("The greatest argument that is not null.", 2, kAny,
                                        [](const CallSite& call) { return bind_extreme(call, 1); }));
  registry.add({"least"}, overloaded("The least argument that is not null.", 2, kAny,
                                     [](const CallSite& call) { return bind_extreme(call, -1); }));
  registry.add({"isnan"},
               overloaded("Whether the value is NaN; false for null.", 1, 1, [](const CallSite& call) {
                 return bind_rows(
                     call, {kDouble}, kBoolean,
                     [](const Row& row, VectorBuilder& out) { out.append_slot(is_nan(row[0])); }, kNeverNull);
               }));
  registry.add({"elt"}, overloaded("The n-th of the arguments after the first.", 2, kAny, bind_elt));
}
}  // namespace skiff
