#include "session/routine_commands.h"

#include <algorithm>
#include <set>

#include "analyzer/function_descriptions.h"
#include "analyzer/routines.h"
#include "catalog/search_path.h"
#include "catalog/text_context.h"
#include "plan/collations.h"
#include "session/descriptions.h"
#include "session/table_details.h"
#include "session/tables.h"
#include "sql/char_types.h"
#include "types/collation.h"
#include "types/field_metadata.h"

namespace skiff {
namespace {
void check_columns(const Schema& columns, std::string_view if_repeated, const SqlSettings& settings) {
  std::set<std::string> seen;
  for (const Field& column : columns) {
    if (!seen.insert(settings.case_sensitive ? column.name : ascii_lower(column.name)).second)
      throw analysis_error(if_repeated, str_cat("The function has `", column.name, "` twice."));
    if (!column.nullable)
      throw analysis_error("USER_DEFINED_FUNCTIONS.NOT_NULL_ON_FUNCTION_PARAMETERS",
                           "A function's columns cannot be NOT NULL.");
    if (has_length_limit(column.type))
      throw analysis_error("UNSUPPORTED_CHAR_OR_VARCHAR_AS_STRING",
                           "A function takes and gives STRING, not CHAR or VARCHAR.");
  }
}

const std::string& temporary_name(const Names& name) {
  if (name.size() == 1 || is_session_qualified(name)) return name.back();
  throw SparkError(ErrorKind::kParse, "INVALID_TEMP_OBJ_QUALIFIER",
                   "A temporary function belongs to the session, not to a database.");
}

SparkError routine_exists(const std::string& name) {
  return analysis_error("ROUTINE_ALREADY_EXISTS", str_cat("The function `", name, "` already exists."));
}

SparkError routine_not_found(const Names& name) {
  return analysis_error("ROUTINE_NOT_FOUND", str_cat("There is no function ", backticked(name), '.'));
}

RoutineDefinition builtin(const std::string& name) {
  return {.name = name, .comment = std::string(describe_builtin(name))};
}

/// One line for each, with the names and the types lined up.
Names column_lines(const Schema& columns, bool extended) {
  size_t name_width = 0;
  size_t type_width = 0;
  for (const Field& column : columns) {
    name_width = std::max(name_width, column.name.size());
    type_width = std::max(type_width, column.type.sql().size());
  }
  Names lines;
  for (const Field& column : columns) {
    std::string line = column.name;
    line.resize(name_width + 1, ' ');
    line += column.type.sql();
    line.resize(name_width + 1 + type_width, ' ');
    if (const auto text = metadata_text(column.metadata, kDefaultKey); text && extended)
      line += " DEFAULT " + *text;
    if (const auto text = metadata_text(column.metadata, kCommentKey); text && extended)
      line += str_cat(" '", *text, '\'');
    lines.push_back(line);
  }
  return lines;
}

ResultRows routine_rows(const RoutineDefinition& routine, bool extended) {
  ResultRows rows;
  const auto add = [&](std::string label, const Names& lines) {
    for (const std::string& line : lines) {
      label.resize(extended ? sizeof("Deterministic:") : sizeof("Function:"), ' ');
      rows.push_back({std::exchange(label, "") + line});
    }
  };
  add("Function:", {routine_name(routine)});
  add("Type:", {routine.gives_table ? "TABLE" : "SCALAR"});
  add("Input:", routine.parameters.empty() ? Names{"()"} : column_lines(routine.parameters, extended));
  add("Returns:",
      routine.gives_table ? column_lines(routine.results, extended) : Names{routine.results[0].type.sql()});
  if (!extended) return rows;
  if (routine.comment) add("Comment:", {*routine.comment});
  if (!routine.collation.empty()) add("Collation:", {routine.collation});
  add("Deterministic:", {routine.deterministic ? "true" : "false"});
  add("Data Access:", {routine.reads_data ? "READS SQL DATA" : "CONTAINS SQL"});
  Names settings;
  for (const auto& [key, value] : routine.context.settings) settings.push_back(str_cat(key, '=', value));
  add("Configs:", settings);
  add("Create Time:", {creation_time(routine.created_micros)});
  add("Body:", {routine.text});
  return rows;
}
}  // namespace

void run(Statement& statement, const CreateFunction& create) {
  Catalog& catalog = statement.catalog();
  const SqlSettings& settings = statement.settings();
  RoutineDefinition routine = create.routine;
  routine.name = ascii_lower(create.temporary ? temporary_name(create.name) : create.name.back());
  if (!create.temporary) {
    const DatabaseDefinition database = catalog.database(stored_name(create.name, settings).database);
    routine.database = database.name;
    if (routine.collation.empty()) routine.collation = database.collation;
  }
  const CollationId collation =
      routine.collation.empty() ? kBinaryCollation : unspelled(collation_named(routine.collation));
  for (Schema* columns : {&routine.parameters, &routine.results}) {
    for (Field& column : *columns) column.type = with_default_collation(column.type, collation);
  }
  routine.context = capture_context(settings);
  routine.created_micros = settings.now_micros;
  check_columns(routine.parameters, "DUPLICATE_ROUTINE_PARAMETER_NAMES", settings);
  check_columns(routine.results, "DUPLICATE_ROUTINE_RETURNS_COLUMNS", settings);
  check_routine(routine, catalog, settings);
  if (routine.gives_table && create.routine.results.empty() &&
      first_unnamed_item(statement.parse(routine.text)))
    throw analysis_error("USER_DEFINED_FUNCTIONS.SQL_TABLE_UDF_MISSING_COLUMN_NAMES",
                         "Each column of the function needs a name.");
  if (routine.reads_data && create.reads_data == false)
    throw analysis_error("INVALID_SQL_FUNCTION_DATA_ACCESS",
                         "The function reads a table, so it is READS SQL DATA.");
  routine.reads_data = create.reads_data.value_or(routine.reads_data);
  routine.deterministic = create.deterministic.value_or(routine.deterministic);
  if (create.temporary) {
    if (!catalog.temp_routines().put(routine.name, routine, create.if_exists == IfExists::kReplace))
      throw routine_exists(routine.name);
    return;
  }
  catalog.store().transact([&] {
    catalog.database(routine.database);
    if (create.if_exists == IfExists::kReplace ||
        !catalog.store().find<RoutineDefinition>(routine.database, routine.name)) {
      catalog.store().put(routine.database, routine);
    } else if (create.if_exists == IfExists::kFail) {
      throw routine_exists(routine.name);
    }
  });
}

void run(Statement& statement, const DropFunction& drop) {
  Catalog& catalog = statement.catalog();
  if (drop.temporary) {
    if (catalog.temp_routines().drop(temporary_name(drop.name))) return;
  } else if (const StoredName name = stored_name(drop.name, statement.settings());
             catalog.store().find<RoutineDefinition>(name.database, name.name)) {
    catalog.store().erase<RoutineDefinition>(name.database, name.name);
    return;
  }
  if (const Names name = without_builtin_qualifier(drop.name);
      name.size() == 1 && is_builtin_function(ascii_lower(name[0])))
    throw analysis_error("FORBIDDEN_OPERATION", "A built-in function cannot be dropped.");
  if (!drop.if_exists) throw routine_not_found(drop.name);
}

void run(Statement& statement, const RefreshFunction& refresh) {
  const auto routine = find_routine(refresh.name, statement.catalog(), statement.settings());
  if (routine && !routine->database.empty()) return;
  if (!routine && !is_builtin_function(ascii_lower(refresh.name.back())))
    throw routine_not_found(refresh.name);
  throw analysis_error(routine ? "_LEGACY_ERROR_TEMP_1257" : "_LEGACY_ERROR_TEMP_1256",
                       "Only a stored function can be refreshed.");
}

void run(Statement& statement, const SetPath& set) {
  if (!statement.settings().flag("spark.sql.path.enabled"))
    throw analysis_error("UNSUPPORTED_FEATURE.SET_PATH_WHEN_DISABLED",
                         "SET PATH needs spark.sql.path.enabled.");
  statement.catalog().choose_path(path_text(expand_path(set.entries, statement.settings())));
}

std::vector<RoutineDefinition> functions_in(const Statement& statement, const ShowFunctions& show) {
  Catalog& catalog = statement.catalog();
  const std::string database = catalog.database(database_name(show.database, statement.settings())).name;
  std::vector<RoutineDefinition> found;
  if (show.defined) {
    found = catalog.store().list<RoutineDefinition>(database);
    found.append_range(catalog.temp_routines().all());
  }
  for (const std::string& name : show.built_in ? builtin_function_names() : Names{})
    found.push_back(builtin(name));
  std::erase_if(
      found, [&](const RoutineDefinition& routine) { return !matches_pattern(routine.name, show.pattern); });
  std::ranges::stable_sort(found, {}, routine_name);
  found.erase(std::ranges::unique(found, {}, routine_name).begin(), found.end());
  return found;
}

RoutineDefinition function_named(const Statement& statement, const Names& name) {
  if (auto routine = find_routine(name, statement.catalog(), statement.settings()))
    return std::move(*routine);
  const std::string last = ascii_lower(name.back());
  if (without_builtin_qualifier(name).size() == 1 && !describe_builtin(last).empty()) return builtin(last);
  throw analysis_error("UNRESOLVED_ROUTINE", str_cat("There is no function ", backticked(name), '.'));
}

LocalData run(Statement& statement, const ShowFunctions& show) {
  ResultRows rows;
  for (const RoutineDefinition& routine : functions_in(statement, show))
    rows.push_back({routine_name(routine)});
  return text_rows({"function"}, rows);
}

LocalData run(Statement& statement, const DescribeFunction& describe) {
  const RoutineDefinition routine = function_named(statement, describe.name);
  if (!routine.text.empty()) return text_rows({"function_desc"}, routine_rows(routine, describe.extended));
  return text_rows({"function_desc"},
                   {{"Function: " + routine.name}, {"Usage: " + routine.comment.value_or("")}});
}
}  // namespace skiff
