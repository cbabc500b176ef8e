#pragma once
#include "vector/vector.h"

namespace skiff {
/// The rows from `begin` up to `end`, which is never less.
struct RowRange {
  RowIndex begin;
  RowIndex end;

  RowIndex size() const { return end - begin; }
  bool operator==(const RowRange& other) const = default;
};
}  // namespace skiff
