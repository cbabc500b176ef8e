#include "analyzer/function_descriptions.h"

#include "errors/str_cat.h"
#include "functions/registry.h"

namespace skiff {
namespace {
/// The functions that the parser or the analyzer deals with, with spaces between names that share a line.
constexpr std::pair<std::string_view, std::string_view> kDescriptions[] = {
    {"= ==", "Whether the values are equal."},
    {"!= <>", "Whether the values differ."},
    {"<", "Whether the first value is less than the second."},
    {"<=", "Whether the first value is at most the second."},
    {">", "Whether the first value is greater than the second."},
    {">=", "Whether the first value is at least the second."},
    {"<=> equal_null", "Whether the values are equal, or both null."},
    {"||", "The strings, or arrays, end to end."},
    {"and", "Whether both are true."},
    {"or", "Whether either is true."},
    {"not !", "The opposite truth value."},
    {"isnull", "Whether the value is null."},
    {"isnotnull", "Whether the value is not null."},
    {"in", "Whether the first value equals one of the others."},
    {"between", "Whether the value lies from a low to a high one, both included."},
    {"ilike", "As like, ignoring case."},
    {"case when", "The result of the first condition that is true."},
    {"if", "The second argument if the first is true, else the third."},
    {"coalesce nvl ifnull", "The first argument that is not null."},
    {"nvl2", "The second argument if the first is not null, else the third."},
    {"nullif", "NULL if the values are equal, else the first."},
    {"nullifzero", "NULL for 0, else the value."},
    {"zeroifnull", "0 for NULL, else the value."},
    {"nanvl", "The first argument, or the second if that is NaN."},
    {"typeof", "The name of the value's type."},
    {"assert_true", "Fails the query unless the condition is true."},
    {"struct", "A struct of the values."},
    {"cast", "The value converted to a type."},
    {"boolean tinyint smallint int bigint float double decimal string binary date time timestamp",
     "The value cast to the type of this name."},
    {"grouping", "1 if the row's grouping set leaves this key out, else 0."},
    {"grouping_id", "The bits of `grouping` for all keys."},
    {"uniform", "A random number between two constants."},
    {"window_time", "The last instant of a time window or session."},
    {"explode", "A row for each element of an array or entry of a map."},
    {"posexplode", "As explode, with each position."},
    {"inline", "A row for each struct of an array, with a column for each field."},
    {"variant_explode", "A row for each element or field of a variant."},
    {"explode_outer posexplode_outer inline_outer variant_explode_outer",
     "As the function without _outer, with a row of nulls for an empty input."},
    {"json_tuple", "A column for each named field of a JSON object."},
    {"stack", "The values laid out in so many rows."},
    {"range", "A table of integers from a start to an end."},
    {"collations", "A table of the collations."},
    {"sql_keywords", "A table of SQL's keywords."},
    {"java_method reflect try_reflect", "Refused: it calls a Java method."},
    {"measure", "Not supported yet."},
    {"input_file_name", "The URI of the file that the row was read from, or an empty string."},
    {"input_file_block_start", "The first byte of the part of the file that holds the row, or -1."},
    {"input_file_block_length", "The bytes of the part of the file that holds the row, or -1."},
    {"unary- [] (windows) (last_instant) distributed_id", ""},
};
}  // namespace

std::string_view describe_builtin(std::string_view name) {
  const std::string word = str_cat(' ', name, ' ');
  for (const auto& [names, description] : kDescriptions) {
    if (str_cat(' ', names, ' ').contains(word)) return description;
  }
  const FunctionEntry* entry = FunctionRegistry::builtin().find(name);
  return entry ? entry->description : "";
}
}  // namespace skiff
