#include <algorithm>
#include <numeric>

#include "casts/cast.h"
#include "functions/collection/family.h"
#include "functions/collection/maps.h"
#include "functions/collection/rows.h"
#include "functions/collection/sorting.h"
#include "vector/dense_list.h"
#include "vector/rearrange.h"

// The functions that take lambdas. Each runs its lambda on the elements of a whole batch at once.
namespace skiff {
namespace {
using enum TypeId;

Argument bind_lambda(const CallSite& call, size_t index, const Schema& parameters) {
  return call.arguments[index].bind_lambda(parameters);
}

/// A lambda that gives null does not make the result null.
ScalarFunction bind_mapper(const CallSite& call, std::vector<Type> parameters, Type type, Kernel kernel,
                           Trait traits = kPlain) {
  return bind_scalar(call, std::move(parameters), std::move(type), std::move(kernel), traits | kSeesNulls);
}

/// An array's element and its index, which a lambda may leave out; or a map's key and value.
Schema element_parameters(const Type& list) {
  if (list.is(kMap)) return list.fields();
  return {list.fields()[0], {"index", kInt, false}};
}

VectorPtr run_lambda(const LambdaCall& lambda, const std::vector<VectorPtr>& parameters,
                     const Selection& rows, const Type& type) {
  return rows.size == 0 ? VectorBuilder(type).finish() : flatten_wide(lambda(parameters, rows));
}

/// Runs a lambda of `element_parameters`.
VectorPtr map_elements(const DenseList& list, const LambdaCall& lambda, const Type& type) {
  if (list.list->type.is(kMap)) return run_lambda(lambda, list.elements->children, list.owners(), type);
  const MutableVectorPtr indexes = make_flat(kInt, list.elements->size);
  for (RowIndex row = 0; row < list.rows(); ++row)
    std::ranges::iota(std::span(indexes->data<int32_t>() + list.range(row).offset, list.range(row).size), 0);
  return run_lambda(lambda, {list.elements, indexes}, list.owners(), type);
}

/// Builds a result for each list that is not null.
VectorPtr for_each_list(const DenseList& list, const Type& type,
                        const std::function<void(RowIndex, VectorBuilder&)>& build) {
  VectorBuilder out(type, list.rows());
  for (RowIndex row = 0; row < list.rows(); ++row) {
    if (list.is_null(row)) {
      out.append_null();
    } else {
      build(row, out);
    }
  }
  return out.finish();
}

ScalarFunction bind_transform(const CallSite& call) {
  const Type array = array_type(call, 0);
  const Argument body = bind_lambda(call, 1, element_parameters(array));
  return bind_mapper(
      call, {array, body.type}, Type::array(body.type, body.nullable), [](const KernelCall& batch) {
        const DenseList list(batch.arguments[0]);
        return list.with_elements(batch.type, map_elements(list, batch.lambdas[0], batch.type.element()));
      });
}

ScalarFunction bind_transform_entries(const CallSite& call, size_t field) {
  const Type map = map_type(call, 0);
  const Argument body = bind_lambda(call, 1, map.fields());
  const Type type = field == 0 ? Type::map(body.type, map.fields()[1].type, contains_null(map))
                               : Type::map(map.fields()[0].type, body.type, body.nullable);
  ScalarFunction function = bind_mapper(call, {map, body.type}, type, [field](const KernelCall& batch) {
    const DenseList list(batch.arguments[0]);
    std::vector<VectorPtr> fields = list.elements->children;
    fields[field] = map_elements(list, batch.lambdas[0], batch.type.fields()[field].type);
    return list.with_elements(batch.type, make_struct(batch.type.element(), fields, list.elements->size));
  });
  return field == 0 ? with_checked_keys(call, std::move(function)) : function;
}

/// Returns whether the predicate is nullable.
bool bind_predicate(const CallSite& call, const Schema& parameters) {
  const Argument body = bind_lambda(call, 1, parameters);
  if (!body.type.is(kBoolean) && !body.type.is(kNull)) throw_unexpected_type(call, 1, "BOOLEAN");
  return body.nullable;
}

ScalarFunction bind_filter(const CallSite& call, const Type& type) {
  bind_predicate(call, element_parameters(type));
  return bind_mapper(call, {type, kBoolean}, type, [](const KernelCall& batch) {
    const DenseList list(batch.arguments[0]);
    const VectorPtr flags = map_elements(list, batch.lambdas[0], kBoolean);
    return for_each_list(list, batch.type, [&](RowIndex row, VectorBuilder& out) {
      for (const Cell flag : List(*flags, list.range(row))) {
        if (!flag.is_null() && flag.slot<bool>()) out.child().append(*list.elements, flag.row);
      }
      out.close_row();
    });
  });
}

/// `exists` is decided by a true element, and `forall` by a false one.
ScalarFunction bind_quantifier(const CallSite& call, bool decisive) {
  const Type array = array_type(call, 0);
  const bool nullable = bind_predicate(call, array.fields());
  const auto kernel = [decisive](const KernelCall& batch) {
    const DenseList list(batch.arguments[0]);
    const VectorPtr flags = run_lambda(batch.lambdas[0], {list.elements}, list.owners(), kBoolean);
    return for_each_list(list, kBoolean, [&](RowIndex row, VectorBuilder& out) {
      const List answers(*flags, list.range(row));
      for (const Cell answer : answers) {
        if (!answer.is_null() && answer.slot<bool>() == decisive) return out.append_slot(decisive);
      }
      if (answers.has_null()) return out.append_null();
      out.append_slot(!decisive);
    });
  };
  return bind_mapper(call, {array, kBoolean}, kBoolean, kernel, only_if(nullable, kNullable));
}

Selection selection_of(const std::vector<RowIndex>& rows) {
  Selection selection{static_cast<RowIndex>(rows.size()), Buffer::of<RowIndex>(rows.size())};
  std::ranges::copy(rows, selection.rows.as<RowIndex>());
  return selection;
}

/// Folds the n-th elements of all lists in one step. A list that has ended leaves its state in `finished`.
VectorPtr fold_lists(const KernelCall& batch, const Type& state_type) {
  const DenseList list(batch.arguments[0]);
  std::vector<RowIndex> active;
  for (RowIndex row = 0; row < list.rows(); ++row) {
    if (!list.is_null(row)) active.push_back(row);
  }
  VectorPtr states = take(*batch.arguments[1], active);
  VectorBuilder finished(state_type);
  std::vector<RowIndex> owners;
  std::vector<RowIndex> places(list.rows(), kNoRow);
  for (RowIndex step = 0; !active.empty(); ++step) {
    std::vector<RowIndex> going_on;
    std::vector<RowIndex> elements;
    for (RowIndex i = 0; i < active.size(); ++i) {
      const RowIndex row = active[i];
      if (step < list.range(row).size) {
        active[going_on.size()] = row;
        going_on.push_back(i);
        elements.push_back(list.range(row).offset + step);
      } else {
        places[row] = finished.size();
        owners.push_back(row);
        finished.append(*states, i);
      }
    }
    active.resize(going_on.size());
    states = run_lambda(batch.lambdas[0], {take(*states, going_on), take(*list.elements, elements)},
                        selection_of(active), state_type);
  }
  VectorPtr results = finished.finish();
  if (batch.lambdas.size() > 1)
    results = run_lambda(batch.lambdas[1], {results}, selection_of(owners), batch.type);
  return take_or_null(*results, places);
}

ScalarFunction bind_aggregate(const CallSite& call) {
  const Type array = array_type(call, 0);
  const Field state{"state", type_of(call, 1).as_nullable()};
  const Argument merged = bind_lambda(call, 2, {state, array.fields()[0]});
  if (!merged.type.same_shape(state.type)) throw_unexpected_type(call, 2, state.type.sql());
  const Type type = call.arguments.size() > 3 ? bind_lambda(call, 3, {state}).type : state.type;
  return bind_mapper(
      call, {array, state.type, state.type, type}, type,
      [state](const KernelCall& batch) { return fold_lists(batch, state.type); }, kNullable);
}

ScalarFunction bind_zip_with(const CallSite& call) {
  const Type left = array_type(call, 0);
  const Type right = array_type(call, 1);
  const Argument body = bind_lambda(call, 2, {{"left", left.element()}, {"right", right.element()}});
  const ScalarFunction zip = std::get<ScalarBinder>(FunctionRegistry::builtin().find("arrays_zip")->binder)(
      {call.name, call.arguments.first(2), call.settings});
  return bind_mapper(
      call, {left, right, body.type}, Type::array(body.type, body.nullable), [zip](const KernelCall& batch) {
        const DenseList pairs(zip.kernel({batch.arguments.first(2), batch.rows, zip.type}));
        return pairs.with_elements(batch.type, run_lambda(batch.lambdas[0], pairs.elements->children,
                                                          pairs.owners(), batch.type.element()));
      });
}

/// For each key of either map, in order, a struct of the key and its two values.
void zip_maps(const Row& row, VectorBuilder& out) {
  constexpr int64_t kFewEntries = 16;
  const List left = row[0].list();
  const List right = row[1].list();
  CellIndex places;
  for (int64_t i = 0; right.size() > kFewEntries && i < right.size(); ++i)
    places.emplace(right[i].field(0), i);
  const auto place_of = [&](const Cell& key) -> int64_t {
    if (!places.empty()) return places.contains(key) ? static_cast<int64_t>(places.at(key)) : right.size();
    int64_t place = 0;
    while (place < right.size() && compare(right[place].field(0), key) != 0) ++place;
    return place;
  };
  const auto add = [&](const Cell& key, const Cell* first, int64_t place) {
    append(out.child().child(0), key);
    first ? append(out.child().child(1), first->field(1)) : out.child().child(1).append_null();
    place < right.size() ? append(out.child().child(2), right[place].field(1))
                         : out.child().child(2).append_null();
    out.child().close_row();
  };
  thread_local std::vector<bool> paired;
  paired.assign(right.size() + 1, false);
  for (const Cell entry : left) {
    const int64_t place = place_of(entry.field(0));
    paired[place] = true;
    add(entry.field(0), &entry, place);
  }
  for (int64_t place = 0; place < right.size(); ++place) {
    if (!paired[place]) add(right[place].field(0), nullptr, place);
  }
  out.close_row();
}

ScalarFunction bind_map_zip_with(const CallSite& call) {
  const Schema left = map_type(call, 0).fields();
  const Schema right = map_type(call, 1).fields();
  const std::optional<Type> key = common_type(left[0].type, right[0].type, call.settings.ansi);
  if (!key || cast_may_give_null(left[0].type, *key) || cast_may_give_null(right[0].type, *key))
    throw_mismatch(call.name, "MAP_ZIP_WITH_DIFF_TYPES", "the maps' keys have no type in common");
  require_orderable(call.name, *key);
  const Schema parameters{{"key", *key, false}, {"left", left[1].type}, {"right", right[1].type}};
  const Argument body = bind_lambda(call, 2, parameters);
  const std::vector<Type> types{Type::map(*key, left[1].type, left[1].nullable),
                                Type::map(*key, right[1].type, right[1].nullable), body.type};
  const ScalarFunction zip =
      bind_rows({call.name, {}, call.settings}, {}, Type::array(Type::structure(parameters)), zip_maps);
  return bind_mapper(call, types, Type::map(*key, body.type, body.nullable), [zip](const KernelCall& batch) {
    const DenseList rows(zip.kernel({batch.arguments.first(2), batch.rows, zip.type}));
    const std::vector<VectorPtr>& fields = rows.elements->children;
    const VectorPtr values = run_lambda(batch.lambdas[0], fields, rows.owners(), batch.type.fields()[1].type);
    return rows.with_elements(batch.type,
                              make_struct(batch.type.element(), {fields[0], values}, rows.elements->size));
  });
}

/// Unlike the library's sorts, this stays in bounds under a comparator that contradicts itself.
void merge_sort(std::vector<RowIndex>& rows, const std::function<bool(RowIndex, RowIndex)>& before) {
  if (rows.size() < 2) return;
  std::vector<RowIndex> left(rows.begin(), rows.begin() + (std::ssize(rows) / 2));
  std::vector<RowIndex> right(rows.begin() + std::ssize(left), rows.end());
  merge_sort(left, before);
  merge_sort(right, before);
  std::ranges::merge(left, right, rows.begin(), before);
}

VectorPtr sort_lists(const KernelCall& batch) {
  const DenseList list(batch.arguments[0]);
  const Vector& elements = *list.elements;
  if (batch.lambdas.empty()) return list.with_elements(batch.type, sorted_elements(list, {true, false}));
  return for_each_list(list, batch.type, [&](RowIndex row, VectorBuilder& out) {
    std::vector<RowIndex> order(list.range(row).size);
    std::ranges::iota(order, list.range(row).offset);
    merge_sort(order, [&](RowIndex left, RowIndex right) {
      const VectorPtr sign =
          run_lambda(batch.lambdas[0], {take(elements, {&left, 1}), take(elements, {&right, 1})},
                     selection_of({row}), kInt);
      if (sign->is_null(0))
        throw SparkError(ErrorKind::kSpark, "COMPARATOR_RETURNS_NULL",
                         "The comparator of `array_sort` gave NULL.");
      return sign->data<int32_t>()[0] < 0;
    });
    out.child().append_rows(elements, order);
    out.close_row();
  });
}

ScalarFunction bind_sort(const CallSite& call) {
  const Type array = array_type(call, 0);
  if (call.arguments.size() == 1) {
    require_orderable(call.name, array);
  } else if (!bind_lambda(call, 1, {array.fields()[0], array.fields()[0]}).type.is(kInt)) {
    throw_mismatch(call.name, "UNEXPECTED_RETURN_TYPE", "the comparator must give an int");
  }
  return bind_mapper(call, {array, kInt}, array, sort_lists, kRaises);
}
}  // namespace

void register_higher_order(FunctionRegistry& registry) {
  using In = const CallSite&;
  registry.add({"transform"}, overloaded("The lambda's result for each element.", 2, 2, bind_transform));
  registry.add({"filter"}, overloaded("The elements for which the lambda is true.", 2, 2,
                                      [](In call) { return bind_filter(call, array_type(call, 0)); }));
  registry.add({"exists"}, overloaded("Whether the lambda is true for some element.", 2, 2,
                                      [](In call) { return bind_quantifier(call, true); }));
  registry.add({"forall"}, overloaded("Whether the lambda is true for every element.", 2, 2,
                                      [](In call) { return bind_quantifier(call, false); }));
  registry.add({"aggregate", "reduce"},
               overloaded("The elements folded into a start value, then finished.", 3, 4, bind_aggregate));
  registry.add({"zip_with"},
               overloaded("The lambda's result for each pair of two arrays' elements.", 3, 3, bind_zip_with));
  registry.add({"map_zip_with"},
               overloaded("A map of the lambda's result for each key of two maps and its two values.", 3, 3,
                          bind_map_zip_with));
  registry.add({"array_sort"},
               overloaded("The array sorted with nulls last, or by a comparator.", 1, 2, bind_sort));
  registry.add({"map_filter"}, overloaded("The entries for which the lambda is true.", 2, 2,
                                          [](In call) { return bind_filter(call, map_type(call, 0)); }));
  registry.add({"transform_keys"}, overloaded("The map with new keys from the lambda.", 2, 2,
                                              [](In call) { return bind_transform_entries(call, 0); }));
  registry.add({"transform_values"}, overloaded("The map with new values from the lambda.", 2, 2,
                                                [](In call) { return bind_transform_entries(call, 1); }));
}
}  // namespace skiff
