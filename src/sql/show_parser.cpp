#include <algorithm>

#include "plan/unresolved_builders.h"
#include "sql/command_parser.h"
#include "sql/commands.h"

namespace skiff {
PlanPtr CommandParser::show_objects(ShowObjects::What what) {
  ShowObjects show{what};
  if (in_.accept_any({"from", "in"})) show.database = object_name();
  if (what == ShowObjects::What::kTableDetails) {
    in_.expect("like");
    show.pattern = in_.string();
    show.partition = partition_spec();
  } else if (in_.accept("like") || in_.at(TokenKind::kString)) {
    show.pattern = in_.string();
  }
  return plan(std::move(show));
}

PlanPtr CommandParser::show_columns() {
  if (!in_.accept("from")) in_.expect("in");
  Names name = object_name();
  if (in_.accept_any({"from", "in"})) {
    const Names database = object_name();
    if (name.size() == 1) {
      name.insert_range(name.begin(), database);
    } else if (ascii_lower(name[name.size() - 2]) != ascii_lower(database.back())) {
      throw SparkError(ErrorKind::kAnalysis, "SHOW_COLUMNS_WITH_CONFLICT_NAMESPACE",
                       "SHOW COLUMNS names two different databases.");
    }
  }
  return plan(ShowTable{ShowTable::What::kColumns, std::move(name)});
}

PlanPtr CommandParser::show_collations() {
  in_.accept("like");
  std::string pattern = ".*";
  if (in_.at(TokenKind::kString)) {
    pattern.clear();
    for (const char letter : in_.string()) pattern += letter == '*' ? ".*" : std::string(1, letter);
  }
  Exprs columns;
  for (const char* name : {"NAME", "LANGUAGE", "COUNTRY", "ACCENT_SENSITIVITY", "CASE_SENSITIVITY",
                           "PAD_ATTRIBUTE", "ICU_VERSION"})
    columns.push_back(column_named(name));
  const ExprPtr matches =
      call_of("rlike", {columns[0], make_literal(Value::of_string(str_cat("(?i)^(?:", pattern, ")$")))});
  return plan(UnresolvedSelect{
      plan(UnresolvedFilter{plan(UnresolvedTableFunction{"collations", {}}), matches}), columns});
}

PlanPtr CommandParser::show() {
  using enum ShowObjects::What;
  using enum ShowTable::What;
  if (in_.at("functions") || in_.at("functions", 1)) return show_functions();
  if (in_.accept("collations")) return show_collations();
  if (in_.accept("catalogs")) return show_objects(kCatalogs);
  if (in_.accept_any({"databases", "schemas", "namespaces"})) return show_objects(kDatabases);
  if (in_.accept("tables")) return show_objects(kTables);
  if (in_.accept("views")) return show_objects(kViews);
  if (in_.accept_all({"table", "extended"})) return show_objects(kTableDetails);
  if (in_.accept("current")) {
    if (!accept_database()) in_.fail_syntax("NAMESPACE");
    return plan(ShowObjects{kCurrentDatabase});
  }
  if (in_.accept("columns")) return show_columns();
  if (in_.accept("partitions")) return plan(ShowTable{kPartitions, object_name(), {}, partition_spec()});
  if (in_.accept_all({"create", "table"})) {
    const Names name = object_name();
    return plan(ShowTable{in_.accept_all({"as", "serde"}) ? kHiveDefinition : kDefinition, name});
  }
  if (!in_.accept("tblproperties")) refuse();
  ShowTable show{kProperties, object_name()};
  if (in_.accept("(")) {
    show.property = property_key();
    in_.expect(")");
  }
  return plan(std::move(show));
}

PlanPtr CommandParser::describe() {
  if (in_.accept("query") || (grammar_.at_query(0) && !in_.at("table"))) {
    std::string text;
    return plan(Describe{view_query(text)});
  }
  if (!in_.at(TokenKind::kEnd, 1) && in_.accept("function")) return describe_function();
  if (in_.at_name(1) && accept_database()) {
    const bool extended = in_.at_name(1) && in_.accept("extended");
    return plan(DescribeDatabase{object_name(), extended});
  }
  if (in_.at_name(1)) in_.accept("table");
  const bool extended = in_.at_name(1) && in_.accept_any({"extended", "formatted"});
  DescribeTable describe{object_name(), extended, partition_spec()};
  if (in_.at_name() && !in_.at("as")) describe.column = in_.multipart_name();
  describe.as_json = in_.accept_all({"as", "json"});
  in_.expect_end();
  if (describe.as_json && !extended)
    in_.fail(first_, "DESCRIBE_JSON_NOT_EXTENDED", "AS JSON goes with DESCRIBE EXTENDED.");
  if (!describe.column.empty() && describe.as_json)
    in_.fail(first_, "UNSUPPORTED_FEATURE.DESC_TABLE_COLUMN_JSON", "One column cannot be described as JSON.");
  if (!describe.column.empty() && !describe.partition.empty())
    in_.fail(first_, "UNSUPPORTED_FEATURE.DESC_TABLE_COLUMN_PARTITION", "Describe a column or a partition.");
  if (!std::ranges::all_of(describe.partition, &PartitionValue::is_given))
    in_.fail(first_, "INVALID_SQL_SYNTAX.EMPTY_PARTITION_VALUE", "Each partition column needs a value.");
  return plan(std::move(describe));
}
}  // namespace skiff
