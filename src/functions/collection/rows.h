#pragma once
#include <unordered_map>

#include "functions/scalar.h"
#include "vector/builder.h"
#include "vector/compare.h"

// Row functions of any type and number of arguments. They read values in place and append to a builder.
namespace skiff {
class List;

/// One value in a flat vector.
struct Cell {
  const Vector* vector;
  RowIndex row;

  bool is_null() const { return vector->is_null(row); }
  template <class T>
  T slot() const {
    return vector->data<T>()[row];
  }
  std::string_view text() const { return vector->data<StringView>()[row].view(); }
  /// A struct's field; of a map's entry, 0 is the key and 1 the value.
  Cell field(size_t index) const { return {vector->children[index].get(), row}; }
  List list() const;
};

inline int compare(const Cell& left, const Cell& right) {
  const auto order = [](auto first, auto second) {
    return static_cast<int>(first > second) - static_cast<int>(first < second);
  };
  if (left.vector->physical == right.vector->physical && !left.vector->validity && !right.vector->validity) {
    if (left.vector->physical == Physical::kInt32) return order(left.slot<int32_t>(), right.slot<int32_t>());
    if (left.vector->physical == Physical::kInt64) return order(left.slot<int64_t>(), right.slot<int64_t>());
  }
  return compare_rows(*left.vector, left.row, *right.vector, right.row);
}
inline void append(VectorBuilder& out, const Cell& cell) { out.append(*cell.vector, cell.row); }

/// An array's elements or a map's entries.
class List {
 public:
  struct Iterator {
    Cell cell;
    Cell operator*() const { return cell; }
    void operator++() { ++cell.row; }
    bool operator==(const Iterator& other) const { return cell.row == other.cell.row; }
  };

  List(const Vector& elements, ListRange range) : elements_(&elements), range_(range) {}
  int64_t size() const { return range_.size; }
  Cell operator[](int64_t index) const { return {elements_, static_cast<RowIndex>(range_.offset + index)}; }
  Iterator begin() const { return {(*this)[0]}; }
  Iterator end() const { return {(*this)[size()]}; }
  bool has_null() const;

 private:
  const Vector* elements_;
  ListRange range_;
};

inline List Cell::list() const { return {*vector->children[0], slot<ListRange>()}; }

/// Appends null for an index outside the list.
void append_or_null(VectorBuilder& out, const List& list, int64_t index);

struct CellIdentity {
  size_t operator()(const Cell& cell) const { return hash_row(*cell.vector, cell.row); }
  bool operator()(const Cell& left, const Cell& right) const { return compare(left, right) == 0; }
};
/// Null is a key like any other.
using CellIndex = std::unordered_map<Cell, size_t, CellIdentity, CellIdentity>;

/// One row's arguments.
struct Row {
  std::span<const VectorPtr> arguments;
  RowIndex index;

  size_t width() const { return arguments.size(); }
  Cell operator[](size_t argument) const {
    return {&arguments[argument]->flat(), arguments[argument]->flat_row(index)};
  }
};

/// Appends exactly one row to `out`.
using RowFunction = std::function<void(const Row& row, VectorBuilder& out)>;
/// As `bind_scalar`. Unless `traits` has kSeesNulls, a row with a null argument is null without a call.
ScalarFunction bind_rows(const CallSite& call, std::vector<Type> parameters, Type type, RowFunction function,
                         Trait traits = kPlain);

/// The type of an argument that must be an array, or a map. NULL is taken as one of nulls.
Type array_type(const CallSite& call, size_t index);
Type map_type(const CallSite& call, size_t index);
inline bool contains_null(const Type& list) { return list.fields().back().nullable; }

[[noreturn]] void throw_bad_index(std::string_view condition, int64_t index, size_t size);
/// Refuses to build an array, or a string, of more than a limit that is far above real use.
void check_result_size(std::string_view function, Int128 size);
}  // namespace skiff
