#include "functions/collection/family.h"
#include "functions/collection/rows.h"

// The functions that find something in an array or a map.
namespace skiff {
namespace {
using enum TypeId;

/// The index of the first element, or entry's key, that equals `wanted`; else the size.
int64_t find_in(const Cell& collection, const Cell& wanted) {
  const List list = collection.list();
  const bool keys = collection.vector->type.is(kMap);
  int64_t index = 0;
  while (index < list.size() && compare(keys ? list[index].field(0) : list[index], wanted) != 0) ++index;
  return index;
}

/// The parameters of a function that seeks its second argument among a map's keys.
std::vector<Type> key_search_types(const CallSite& call) {
  const Type map = map_type(call, 0);
  const Type& given = map.fields()[0].type;
  const Type key =
      common_type_without_strings({{given, type_of(call, 1)}}, call.settings.ansi).value_or(given);
  return {Type::map(key, map.fields()[1].type, contains_null(map)), key};
}

ScalarFunction bind_map_value(const CallSite& call) {
  const auto find = [](const Row& row, VectorBuilder& out) {
    const int64_t index = find_in(row[0], row[1]);
    if (index == row[0].list().size()) return out.append_null();
    append(out, row[0].list()[index].field(1));
  };
  return bind_rows(call, key_search_types(call), type_of(call, 0).fields()[1].type, find, kNullable);
}

enum class Counting : uint8_t { kFromZero, kFromOne };

ScalarFunction bind_element(const CallSite& call, Counting counting, bool strict) {
  if (type_of(call, 0).is(kMap) && call.name != "get") return bind_map_value(call);
  if (type_of(call, 0).is(kNull)) throw_unexpected_type(call, 0, "ARRAY");
  const Type array = array_type(call, 0);
  const auto pick = [=](const Row& row, VectorBuilder& out) {
    const List list = row[0].list();
    const int64_t given = row[1].slot<int32_t>();
    int64_t index = given;
    if (counting == Counting::kFromOne) {
      if (given == 0) throw_index_of_zero();
      index = given > 0 ? given - 1 : list.size() + given;
    }
    if (strict && (index < 0 || index >= list.size()))
      throw_bad_index(
          counting == Counting::kFromOne ? "INVALID_ARRAY_INDEX_IN_ELEMENT_AT" : "INVALID_ARRAY_INDEX", given,
          list.size());
    append_or_null(out, list, index);
  };
  return bind_rows(call, {array, kInt}, array.element(), pick,
                   only_if(!strict || contains_null(array), kNullable) |
                       only_if(strict || counting == Counting::kFromOne, kRaises));
}

FunctionEntry element(std::string_view description, Counting counting, bool follows_ansi) {
  return overloaded(description, 2, 2, [=](const CallSite& call) {
    return bind_element(call, counting, follows_ansi && call.settings.ansi);
  });
}

ScalarFunction bind_size(const CallSite& call) {
  const Type type =
      type_of(call, 0).is(kMap) && call.name != "array_size" ? type_of(call, 0) : array_type(call, 0);
  const bool minus_one = !call.settings.ansi && call.name != "array_size" &&
                         call.settings.text("spark.sql.legacy.sizeOfNull") != "false";
  const auto count = [](const Row& row, VectorBuilder& out) {
    out.append_slot(static_cast<int32_t>(row[0].is_null() ? -1 : row[0].list().size()));
  };
  return bind_rows(call, {type}, kInt, count, only_if(minus_one, kNeverNull));
}

/// The parameters of a function that seeks its second argument in an array.
std::vector<Type> search_types(const CallSite& call) {
  if (call.name == "array_contains" && (type_of(call, 0).is(kNull) || type_of(call, 1).is(kNull)))
    throw_mismatch(call.name, "NULL_TYPE", "NULL needs a type here");
  const Type array = array_type(call, 0);
  const auto type = common_type_without_strings({{array.element(), type_of(call, 1)}}, call.settings.ansi);
  if (!type)
    throw_mismatch(call.name, "ARRAY_FUNCTION_DIFF_TYPES", "the value is not of the array's element type");
  require_orderable(call.name, *type);
  return {Type::array(*type, contains_null(array)), *type};
}

ScalarFunction bind_contains(const CallSite& call) {
  const std::vector<Type> types = search_types(call);
  const auto test = [](const Row& row, VectorBuilder& out) {
    const bool found = find_in(row[0], row[1]) < row[0].list().size();
    if (!found && row[0].list().has_null()) return out.append_null();
    out.append_slot(found);
  };
  return bind_rows(call, types, kBoolean, test, only_if(contains_null(types[0]), kNullable));
}

ScalarFunction bind_position(const CallSite& call) {
  return bind_rows(call, search_types(call), kLong, [](const Row& row, VectorBuilder& out) {
    const int64_t index = find_in(row[0], row[1]);
    out.append_slot<int64_t>(index < row[0].list().size() ? index + 1 : 0);
  });
}

ScalarFunction bind_remove(const CallSite& call) {
  const std::vector<Type> types = search_types(call);
  return bind_rows(call, types, types[0], [](const Row& row, VectorBuilder& out) {
    for (const Cell element : row[0].list()) {
      if (compare(element, row[1]) != 0) append(out.child(), element);
    }
    out.close_row();
  });
}

FunctionEntry extreme(std::string_view description, int sign) {
  return overloaded(description, 1, 1, [sign](const CallSite& call) {
    const Type array = array_type(call, 0);
    require_orderable(call.name, array);
    const auto pick = [sign](const Row& row, VectorBuilder& out) {
      const List list = row[0].list();
      int64_t best = -1;
      for (int64_t i = 0; i < list.size(); ++i) {
        if (!list[i].is_null() && (best < 0 || compare(list[i], list[best]) * sign > 0)) best = i;
      }
      append_or_null(out, list, best);
    };
    return bind_rows(call, {array}, array.element(), pick, kNullable);
  });
}

ScalarFunction bind_contains_key(const CallSite& call) {
  if (type_of(call, 1).is(kNull)) throw_mismatch(call.name, "NULL_TYPE", "NULL needs a type here");
  if (!common_type_without_strings({{map_type(call, 0).fields()[0].type, type_of(call, 1)}},
                                   call.settings.ansi))
    throw_mismatch(call.name, "MAP_FUNCTION_DIFF_TYPES", "the key is not of the map's key type");
  return bind_rows(call, key_search_types(call), kBoolean, [](const Row& row, VectorBuilder& out) {
    out.append_slot(find_in(row[0], row[1]) < row[0].list().size());
  });
}
}  // namespace

void register_lookup(FunctionRegistry& registry) {
  registry.add({"[]"},
               element("An array's element, counted from 0, or a map's value.", Counting::kFromZero, true));
  registry.add({"get"}, element("An array's element, counted from 0, or NULL.", Counting::kFromZero, false));
  registry.add({"element_at"},
               element("An array's element, counted from 1 or back from -1, or a map's value.",
                       Counting::kFromOne, true));
  registry.add({"try_element_at"},
               element("As element_at, but NULL outside the array.", Counting::kFromOne, false));
  registry.add({"size", "cardinality"}, overloaded("The number of elements or entries.", 1, 1, bind_size));
  registry.add({"array_size"}, overloaded("The number of elements.", 1, 1, bind_size));
  registry.add({"array_contains"}, overloaded("Whether the array holds the value.", 2, 2, bind_contains));
  registry.add({"array_position"},
               overloaded("The value's first position, from 1, or 0.", 2, 2, bind_position));
  registry.add({"array_remove"},
               overloaded("The array without the elements that equal the value.", 2, 2, bind_remove));
  registry.add({"array_max"}, extreme("The greatest element.", 1));
  registry.add({"array_min"}, extreme("The least element that is not null.", -1));
  registry.add({"map_contains_key"}, overloaded("Whether the map has the key.", 2, 2, bind_contains_key));
}
}  // namespace skiff
