#pragma once
#include <optional>

#include "sql/token_cursor.h"
#include "types/type.h"

namespace skiff {
/// In a query, Spark too treats CHAR and VARCHAR as STRING.
Type read_type(TokenCursor& in);
/// The same, but they keep their lengths, as in a table.
Type read_stored_type(TokenCursor& in);
/// `a INT NOT NULL, b STRING COMMENT 'text'`
Schema read_columns(TokenCursor& in);
/// The field that "day" or "days" names.
std::optional<IntervalField> interval_field_named(std::string_view word);
/// `DAY` or `DAY TO SECOND`, as an interval type.
Type read_interval_fields(TokenCursor& in, std::string_view condition_if_reversed);
/// The last part of the name of a collation, as written. Throws if there is no such collation.
std::string read_collation_name(TokenCursor& in);
}  // namespace skiff
