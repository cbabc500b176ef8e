#pragma once
#include <optional>
#include <vector>

#include "types/value.h"
#include "vector/arrow_import.h"

namespace skiff {
/// A small result that the session makes itself, such as a command's.
LocalData local_rows(Schema schema, const std::vector<std::vector<Value>>& rows);
/// One row of one column.
LocalData local_value(std::string column, const Value& value);

using ResultRow = std::vector<std::optional<std::string>>;
using ResultRows = std::vector<ResultRow>;
/// Columns of strings, of which only the last `nullable` may hold nulls.
LocalData text_rows(const std::vector<std::string>& columns, const ResultRows& rows, size_t nullable = 0);
inline Value text_value(const std::optional<std::string>& text) {
  return text ? Value::of_string(*text) : Value(TypeId::kString);
}
}  // namespace skiff
