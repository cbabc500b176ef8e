#include "functions/collection/maps.h"

#include "functions/collection/family.h"
#include "functions/collection/rows.h"
#include "types/value_text.h"
#include "vector/dense_list.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
using enum TypeId;

void append_entry(VectorBuilder& out, const Cell& key, const Cell& value) {
  append(out.child().child(0), key);
  append(out.child().child(1), value);
  out.child().close_row();
}

/// For each distinct key, in order of first appearance, the entry whose value counts.
std::vector<Cell> distinct_entries(const List& entries, bool last_wins) {
  std::vector<Cell> kept;
  CellIndex places;
  for (const Cell entry : entries) {
    const Cell key = entry.field(0);
    if (key.is_null()) throw SparkError(ErrorKind::kRuntime, "NULL_MAP_KEY", "A map's key cannot be null.");
    const auto [place, added] = places.emplace(key, kept.size());
    if (!added && !last_wins) {
      throw SparkError(ErrorKind::kRuntime, "DUPLICATED_MAP_KEY",
                       str_cat("The key ", to_sql(value_at(*key.vector, key.row)),
                               " occurs twice in a map. Set \"spark.sql.mapKeyDedupPolicy\" to LAST_WIN to "
                               "keep the last value."));
    }
    if (added) kept.push_back(entry);
    kept[place->second] = entry;
  }
  return kept;
}

ScalarFunction bind_map(const CallSite& call) {
  if (call.arguments.size() % 2 != 0)
    throw_argument_count(call.name, "an even number of", call.arguments.size());
  std::array<std::vector<Type>, 2> given;
  bool nulls = false;
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    given[i % 2].push_back(type_of(call, i));
    nulls = nulls || (i % 2 == 1 && call.arguments[i].nullable);
  }
  const auto key = common_type(given[0], call.settings.ansi);
  const auto value = common_type(given[1], call.settings.ansi);
  if (!key) throw_mismatch(call.name, "CREATE_MAP_KEY_DIFF_TYPES", "the keys are of different types");
  if (!value) throw_mismatch(call.name, "CREATE_MAP_VALUE_DIFF_TYPES", "the values are of different types");
  std::vector<Type> parameters;
  for (size_t i = 0; i < call.arguments.size(); ++i) parameters.push_back(i % 2 == 0 ? *key : *value);
  const auto build = [](const Row& row, VectorBuilder& out) {
    for (size_t i = 0; i < row.width(); i += 2) append_entry(out, row[i], row[i + 1]);
    out.close_row();
  };
  return with_checked_keys(call,
                           bind_rows(call, parameters, Type::map(*key, *value, nulls), build, kNeverNull));
}

ScalarFunction bind_from_arrays(const CallSite& call) {
  const Type keys = array_type(call, 0);
  const Type values = array_type(call, 1);
  const auto build = [](const Row& row, VectorBuilder& out) {
    if (row[0].list().size() != row[1].list().size())
      throw SparkError(ErrorKind::kRuntime, "_LEGACY_ERROR_TEMP_2128", "A map needs as many keys as values.");
    for (int64_t i = 0; i < row[0].list().size(); ++i) append_entry(out, row[0].list()[i], row[1].list()[i]);
    out.close_row();
  };
  return with_checked_keys(
      call, bind_rows(call, {keys, values},
                      Type::map(keys.element(), values.element(), contains_null(values)), build));
}

void join_entries(const Row& row, VectorBuilder& out) {
  if (row.width() > 0 && row[0].list().has_null()) return out.append_null();
  for (size_t i = 0; i < row.width(); ++i) {
    for (const Cell entry : row[i].list()) append(out.child(), entry);
  }
  out.close_row();
}

ScalarFunction bind_from_entries(const CallSite& call) {
  const Type array = array_type(call, 0);
  const Type entry = array.element();
  if (!entry.is(kStruct) || entry.fields().size() != 2)
    throw_unexpected_type(call, 0, "ARRAY of pair STRUCT");
  const Type type = Type::map(entry.fields()[0].type, entry.fields()[1].type, entry.fields()[1].nullable);
  return with_checked_keys(
      call, bind_rows(call, {array}, type, join_entries, only_if(contains_null(array), kNullable)));
}

ScalarFunction bind_concat(const CallSite& call) {
  for (const Argument& argument : call.arguments) {
    if (!argument.type.is(kMap) && !argument.type.is(kNull))
      throw_mismatch(call.name, "MAP_CONCAT_DIFF_TYPES", "it takes maps");
  }
  const Type common = common_type_of(call, types_of(call));
  const Type type = common.is(kNull) ? Type::map(kString, kString) : common;
  return with_checked_keys(call, bind_rows(call, {type}, type, join_entries));
}

FunctionEntry map_part(std::string_view description, size_t field) {
  return overloaded(description, 1, 1, [field](const CallSite& call) {
    const Type map = map_type(call, 0);
    return bind_scalar(call, {map}, Type::array(map.fields()[field].type), [field](const KernelCall& batch) {
      const DenseList entries(batch.arguments[0]);
      return entries.with_elements(batch.type, entries.elements->children[field]);
    });
  });
}

ScalarFunction bind_entries(const CallSite& call) {
  const Type map = map_type(call, 0);
  return bind_scalar(call, {map}, Type::array(map.element(), false), [](const KernelCall& batch) {
    const DenseList entries(batch.arguments[0]);
    return entries.with_elements(batch.type, entries.elements);
  });
}
}  // namespace

ScalarFunction with_checked_keys(const CallSite& call, ScalarFunction function) {
  if (contains_type(function.type.fields()[0].type, kMap) ||
      contains_type(function.type.fields()[0].type, kVariant))
    throw_mismatch(call.name, "INVALID_MAP_KEY_TYPE", "a key cannot hold a map or a variant");
  const bool last_wins = call.settings.text("spark.sql.mapKeyDedupPolicy") == "last_win";
  function.can_raise = true;
  function.kernel = [unchecked = function.kernel, last_wins](const KernelCall& batch) -> VectorPtr {
    const VectorPtr maps = flatten(unchecked(batch));
    VectorBuilder out(batch.type, batch.rows);
    for (Cell map{maps.get(), 0}; map.row < batch.rows; ++map.row) {
      if (map.is_null()) {
        out.append_null();
        continue;
      }
      for (const Cell& entry : distinct_entries(map.list(), last_wins)) append(out.child(), entry);
      out.close_row();
    }
    return out.finish();
  };
  return function;
}

void register_maps(FunctionRegistry& registry) {
  registry.add({"map"},
               overloaded("A map, from each entry's key and value.", 0, FunctionEntry::kAnyNumber, bind_map));
  registry.add({"map_from_arrays"},
               overloaded("A map, from an array of keys and one of values.", 2, 2, bind_from_arrays));
  registry.add({"map_from_entries"}, overloaded("A map, from an array of pairs.", 1, 1, bind_from_entries));
  registry.add({"map_concat"},
               overloaded("The entries of all the maps.", 0, FunctionEntry::kAnyNumber, bind_concat));
  registry.add({"map_keys"}, map_part("The map's keys.", 0));
  registry.add({"map_values"}, map_part("The map's values.", 1));
  registry.add({"map_entries"}, overloaded("The map's entries, as an array of structs.", 1, 1, bind_entries));
}
}  // namespace skiff
