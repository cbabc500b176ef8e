#pragma once
#include <vector>

#include "types/value.h"
#include "vector/arrow_import.h"

namespace skiff {
/// A small result that the session makes itself, such as a command's.
LocalData local_rows(Schema schema, const std::vector<std::vector<Value>>& rows);
/// One row of one column.
LocalData local_value(std::string column, const Value& value);
}  // namespace skiff
