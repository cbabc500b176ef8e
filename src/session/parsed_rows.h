#pragma once
#include "session/statement.h"

namespace skiff {
/// `spark.read.json(dataset)` and its kin: reads each string of an analyzed plan's one column as a record of
/// the format. `read` has no paths.
TablePtr parse_rows(Statement& statement, const PlanPtr& strings, FileRead read);
}  // namespace skiff
