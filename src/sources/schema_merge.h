#pragma once
#include "types/type.h"

namespace skiff {
/// The columns of `left`, then those that only `right` has, at every depth, as `mergeSchema` gives them.
/// Throws SparkError where the two give a column different types.
Schema merge_schemas(Schema left, const Schema& right, bool case_sensitive);

/// Throws SparkError if two fields have the same name, at any depth.
void check_unique_names(const Schema& schema, bool case_sensitive);
}  // namespace skiff
