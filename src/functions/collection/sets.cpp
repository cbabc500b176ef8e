#include <algorithm>
#include <array>

#include "functions/collection/family.h"
#include "functions/collection/rows.h"

// Arrays as sets. Results keep the order in which elements first appear.
namespace skiff {
namespace {
/// Searches its first few members in place, and hashes the rest.
class CellSet {
 public:
  CellSet() = default;
  explicit CellSet(const List& list) {
    for (const Cell element : list) insert(element);
  }

  bool contains(const Cell& cell) const {
    const bool found = std::any_of(few_.begin(), few_.begin() + size_,
                                   [&](const Cell& member) { return compare(member, cell) == 0; });
    return found || (!rest_.empty() && rest_.contains(cell));
  }
  /// Whether it is new.
  bool insert(const Cell& cell) {
    if (contains(cell)) return false;
    if (size_ == few_.size()) return rest_.emplace(cell, 0).second;
    few_[size_++] = cell;
    return true;
  }

 private:
  std::array<Cell, 12> few_{};
  size_t size_ = 0;
  CellIndex rest_;
};

void append_unseen(const List& list, CellSet& seen, VectorBuilder& out) {
  for (const Cell element : list) {
    if (seen.insert(element)) append(out.child(), element);
  }
}

void unite(const Row& row, VectorBuilder& out) {
  CellSet seen;
  for (size_t i = 0; i < row.width(); ++i) append_unseen(row[i].list(), seen, out);
  out.close_row();
}

void subtract(const Row& row, VectorBuilder& out) {
  CellSet seen(row[1].list());
  append_unseen(row[0].list(), seen, out);
  out.close_row();
}

void intersect(const Row& row, VectorBuilder& out) {
  const CellSet wanted(row[1].list());
  CellSet seen;
  for (const Cell element : row[0].list()) {
    if (wanted.contains(element) && seen.insert(element)) append(out.child(), element);
  }
  out.close_row();
}

void overlap(const Row& row, VectorBuilder& out) {
  const List left = row[0].list();
  const List right = row[1].list();
  const CellSet wanted(right);
  for (const Cell element : left) {
    if (!element.is_null() && wanted.contains(element)) return out.append_slot(true);
  }
  if (left.size() > 0 && right.size() > 0 && (left.has_null() || right.has_null())) return out.append_null();
  out.append_slot(false);
}

/// The array type that all arguments are cast to.
Type set_type(const CallSite& call) {
  if (call.arguments.size() == 2 &&
      (!type_of(call, 0).is(TypeId::kArray) || !type_of(call, 1).is(TypeId::kArray)))
    throw_mismatch(call.name, "BINARY_ARRAY_DIFF_TYPES", "it takes two arrays");
  const auto type =
      common_type(array_type(call, 0), array_type(call, call.arguments.size() - 1), call.settings.ansi);
  if (!type)
    throw_mismatch(call.name, "BINARY_ARRAY_DIFF_TYPES", "the arrays' elements are of different types");
  require_orderable(call.name, *type);
  return *type;
}

ScalarFunction bind_union(const CallSite& call) {
  return bind_rows(call, {set_type(call)}, set_type(call), unite);
}

ScalarFunction bind_part(const CallSite& call, RowFunction function, bool nulls) {
  const Type type = set_type(call);
  return bind_rows(call, {type}, Type::array(type.element(), nulls && contains_null(array_type(call, 0))),
                   std::move(function));
}

ScalarFunction bind_compact(const CallSite& call) {
  const Type type = array_type(call, 0);
  return bind_rows(call, {type}, Type::array(type.element(), false), [](const Row& row, VectorBuilder& out) {
    for (const Cell element : row[0].list()) {
      if (!element.is_null()) append(out.child(), element);
    }
    out.close_row();
  });
}
}  // namespace

void register_sets(FunctionRegistry& registry) {
  registry.add({"array_distinct"}, overloaded("The array without repeats.", 1, 1, bind_union));
  registry.add({"array_union"}, overloaded("The elements of either array, once each.", 2, 2, bind_union));
  registry.add({"array_except"},
               overloaded("The first array's elements that the second lacks, once each.", 2, 2,
                          [](const CallSite& call) { return bind_part(call, subtract, true); }));
  registry.add({"array_intersect"},
               overloaded("The elements of both arrays, once each.", 2, 2, [](const CallSite& call) {
                 return bind_part(call, intersect, contains_null(array_type(call, 1)));
               }));
  registry.add(
      {"arrays_overlap"}, overloaded("Whether the arrays share an element.", 2, 2, [](const CallSite& call) {
        const Type type = set_type(call);
        return bind_rows(call, {type}, TypeId::kBoolean, overlap, only_if(contains_null(type), kNullable));
      }));
  registry.add({"array_compact"}, overloaded("The array without its nulls.", 1, 1, bind_compact));
}
}  // namespace skiff
