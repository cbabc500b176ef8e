#pragma once
#include "databases/connection.h"

// For the databases whose cells are text, or the bytes of a binary value. A boolean is a number.
namespace skiff::database {
ResultColumn text_column(Field field, std::string quoted_name, Comparable comparable);
/// Throws SparkError for a type that is not of SQL's standard.
WrittenColumn written_as_text(const Field& field, const std::map<TypeId, std::string>& own_type_names);

/// Calls `take` with each row's cells.
void for_each_row(const Buffer& rows, const std::function<void(std::span<const Cell>)>& take);
/// Up to its first row.
std::string insert_statement(const std::string& table, const std::vector<std::string>& columns);
/// "(?, ?)"
std::string row_of_parameters(size_t count);
/// With each `mark` in it doubled.
std::string between_marks(std::string_view text, char mark);
}  // namespace skiff::database
