#include <algorithm>

#include "connect/client_session.h"
#include "connect/translator.h"
#include "functions/string/regex.h"
#include "session/local_rows.h"
#include "sql/parser.h"
#include "types/json_string.h"

// The calls of `spark.catalog`. Every table is a temporary view; the client reads the columns by position.
namespace skiff {
namespace {
using Rows = std::vector<std::vector<Value>>;

template <class Call>
std::vector<std::string> table_name_of(const Call& call) {
  auto parts = parse_identifier(call.table_name());
  if (call.has_db_name()) parts.insert(parts.begin(), call.db_name());
  return parts;
}

/// `*` stands for any text, and `|` separates choices, which are otherwise regular expressions.
Regex name_pattern(std::string_view pattern) {
  std::string regex;
  for (const char letter : pattern) regex += letter == '*' ? ".*" : std::string(1, letter);
  return {str_cat("(?i)\\A(?:", regex, ")\\z"), "listTables"};
}

std::vector<Value> view_row(const std::string& name, bool global) {
  std::vector<Value> database;
  if (global) database.push_back(Value::of_string(kGlobalDatabase));
  return {Value::of_string(name),
          Value(TypeId::kString),
          Value::of_items(Type::array(TypeId::kString), std::move(database)),
          Value(TypeId::kString),
          Value::of_string("TEMPORARY"),
          Value::of_boolean(true)};
}

LocalData table_list(const Rows& rows) {
  return local_rows({{"name", TypeId::kString},
                     {"catalog", TypeId::kString},
                     {"namespace", Type::array(TypeId::kString)},
                     {"description", TypeId::kString},
                     {"tableType", TypeId::kString},
                     {"isTemporary", TypeId::kBoolean}},
                    rows);
}

LocalData list_tables(Catalog& catalog, const proto::ListTables& call) {
  const std::string database = call.has_db_name() ? ascii_lower(call.db_name()) : "default";
  if (database != "default" && database != kGlobalDatabase && database != "spark_catalog.default")
    throw SparkError(ErrorKind::kAnalysis, "SCHEMA_NOT_FOUND",
                     str_cat("There is no database ", database, "."));
  const Regex pattern = name_pattern(call.has_pattern() ? call.pattern() : "*");
  Rows rows;
  const auto add = [&](const ViewStore& views, bool global) {
    for (const TableDefinition& view : views.all()) {
      const std::string& name = view.name;
      if (Matcher(pattern, name).next()) rows.push_back(view_row(ascii_lower(name), global));
    }
  };
  if (database == kGlobalDatabase) add(catalog.global_views(), true);
  add(catalog.temp_views(), false);
  return table_list(rows);
}

LocalData column_list(const Attributes& columns) {
  const Value no = Value::of_boolean(false);
  Rows rows;
  for (const Attribute& column : columns) {
    const auto comment = json_string_member(column.metadata, "comment");
    rows.push_back({Value::of_string(column.name),
                    comment ? Value::of_string(*comment) : Value(TypeId::kString),
                    Value::of_string(column.type.name()), Value::of_boolean(column.nullable), no, no, no});
  }
  return local_rows({{"name", TypeId::kString},
                     {"description", TypeId::kString},
                     {"dataType", TypeId::kString},
                     {"nullable", TypeId::kBoolean},
                     {"isPartition", TypeId::kBoolean},
                     {"isBucket", TypeId::kBoolean},
                     {"isCluster", TypeId::kBoolean}},
                    rows);
}
}  // namespace

LocalData Translator::catalog_call(const proto::Catalog& call) {
  Catalog& catalog = client_.session.catalog;
  const auto answer = [](bool yes) { return local_value("value", Value::of_boolean(yes)); };
  const auto columns_of = [&](const std::vector<std::string>& parts) {
    return statement_.analyze(make_plan(UnresolvedRelation{parts}))->output;
  };
  switch (call.cat_type_case()) {
    case proto::Catalog::kCurrentCatalog:
      return local_value("value", Value::of_string("spark_catalog"));
    case proto::Catalog::kCurrentDatabase:
      return local_value("value", Value::of_string("default"));
    case proto::Catalog::kDropTempView:
      return answer(catalog.temp_views().drop(call.drop_temp_view().view_name()));
    case proto::Catalog::kDropGlobalTempView:
      return answer(catalog.global_views().drop(call.drop_global_temp_view().view_name()));
    case proto::Catalog::kTableExists:
      return answer(
          catalog.find_table(table_name_of(call.table_exists()), statement_.settings()).has_value());
    case proto::Catalog::kListTables:
      return list_tables(catalog, call.list_tables());
    case proto::Catalog::kListColumns:
      return column_list(columns_of(table_name_of(call.list_columns())));
    case proto::Catalog::kClearCache:
      client_.session.catalog.cached_plans().clear();
      return {};
    default:
      throw unsupported(str_cat("the catalog call ", case_name(call, call.cat_type_case())));
  }
}
}  // namespace skiff
