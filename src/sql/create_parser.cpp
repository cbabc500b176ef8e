#include <algorithm>

#include "sql/command_parser.h"
#include "types/field_metadata.h"

namespace skiff {
PlanPtr CommandParser::create_database() {
  const IfExists if_exists = if_not_exists(false);
  CreateDatabase create{object_name(), {}, if_exists};
  while (true) {
    if (accept_clause({"comment"})) {
      create.database.comment = in_.string();
    } else if (accept_clause({"location"})) {
      create.database.location = in_.string();
    } else if (accept_clause({"default", "collation"})) {
      create.database.collation = default_collation();
    } else if (accept_clause({"with", "dbproperties"}) || accept_clause({"with", "properties"})) {
      create.database.properties = database_properties();
    } else {
      return plan(std::move(create));
    }
  }
}

void CommandParser::partitioned_by(TableDefinition& table) {
  in_.expect("(");
  size_t typed = 0;
  do {
    const std::string name = str_join(in_.multipart_name(), ".", std::identity());
    if (in_.at("(")) {
      throw SparkError(ErrorKind::kUnsupportedOperation, "UNSUPPORTED_PARTITION_TRANSFORM",
                       str_cat("A table of files is partitioned by columns, not by ", name, "(...)."));
    }
    table.partition_columns.push_back(name);
    if (in_.at_any({",", ")"})) continue;
    std::string refused;
    table.schema.push_back(column(name, refused));
    ++typed;
  } while (in_.accept(","));
  in_.expect(")");
  if (typed != 0 && typed != table.partition_columns.size())
    fail_not_allowed("Either all partition columns have a type, or none has.");
}

void CommandParser::table_clauses(CreateTable& create, std::string& refused) {
  TableDefinition& table = create.table;
  while (true) {
    if (in_.accept("using")) {
      table.provider = str_join(in_.multipart_name(), ".", std::identity());
    } else if (accept_clause({"options"})) {
      table.options = properties();
    } else if (accept_clause({"partitioned", "by"})) {
      partitioned_by(table);
    } else if (accept_clause({"cluster", "by"})) {
      table.cluster_columns = in_.name_list();
    } else if (accept_clause({"clustered", "by"})) {
      table.bucket_columns = in_.name_list();
      if (in_.accept_all({"sorted", "by", "("})) {
        table.sort_columns = in_.list([&] {
          std::string name = in_.name();
          if (!in_.accept("asc") && in_.at("desc"))
            fail_not_allowed("Buckets are sorted in ascending order.");
          return name;
        });
        in_.expect(")");
      }
      in_.expect("into");
      table.buckets = in_.integer();
      in_.expect("buckets");
    } else if (accept_clause({"location"})) {
      table.location = in_.string();
      if (table.location.empty()) in_.fail(first_, "INVALID_EMPTY_LOCATION", "The location is empty.");
    } else if (accept_clause({"comment"})) {
      table.comment = in_.string();
    } else if (accept_clause({"default", "collation"})) {
      table.collation = default_collation();
    } else if (accept_clause({"tblproperties"})) {
      table.properties = table_properties();
    } else if (in_.at_any({"stored", "row", "skewed"})) {
      throw SparkError(ErrorKind::kAnalysis, "NOT_SUPPORTED_COMMAND_WITHOUT_HIVE_SUPPORT",
                       "Hive's STORED AS, ROW FORMAT and SKEWED BY need a JVM. Write USING <format>.");
    } else {
      break;
    }
  }
  if (!refused.empty()) {
    throw SparkError(ErrorKind::kAnalysis, "UNSUPPORTED_FEATURE.TABLE_OPERATION",
                     str_cat("A table of files does not support ", refused, '.'));
  }
}

PlanPtr CommandParser::create_table(bool replace) {
  const IfExists if_exists = if_not_exists(false);
  CreateTable create{.name = object_name(), .if_exists = if_exists};
  std::string refused = replace ? "REPLACE TABLE" : "";
  if (in_.accept("like")) {
    create.like = object_name();
  } else if (!grammar_.at_query(0) && in_.accept("(")) {
    do {
      if (accept_constraint()) {
        refused = "constraints";
      } else {
        create.table.schema.push_back(column(in_.name(), refused));
      }
    } while (in_.accept(","));
    in_.expect(")");
  }
  table_clauses(create, refused);
  if (create.like.empty() && (in_.accept("as") || !at_end())) create.query = grammar_.query();
  if (create.query && !create.table.schema.empty())
    fail_not_allowed("A table takes its columns from a list or from a query, not from both.");
  return plan(std::move(create));
}

PlanPtr CommandParser::view_of_files(CreateView create) {
  if (in_.accept("(")) {
    std::string refused;
    create.view.schema = in_.list([&] { return column(in_.name(), refused); });
    in_.expect(")");
  }
  in_.expect("using");
  create.view.provider = str_join(in_.multipart_name(), ".", std::identity());
  if (in_.accept("options")) create.view.options = properties();
  return plan(std::move(create));
}

PlanPtr CommandParser::view_query(std::string& text) {
  const size_t start = in_.position();
  PlanPtr query = grammar_.query();
  text = in_.text_from(start);
  return query;
}

PlanPtr CommandParser::create_view(bool replace, ViewLifetime lifetime) {
  const bool temporary = lifetime != ViewLifetime::kStored;
  const IfExists if_exists = if_not_exists(replace);
  if (if_exists == IfExists::kIgnore && replace)
    in_.fail(first_, "CREATE_OR_REPLACE_WITH_IF_NOT_EXISTS_IS_NOT_ALLOWED",
             "Pick OR REPLACE or IF NOT EXISTS.");
  if (if_exists == IfExists::kIgnore && temporary)
    in_.fail(first_, "_LEGACY_ERROR_TEMP_0053", "A temporary view takes no IF NOT EXISTS.");
  CreateView create{object_name(), {.kind = TableKind::kView}, lifetime, if_exists};
  TableDefinition& view = create.view;
  if (temporary && in_.at("using", in_.at("(") ? in_.closer() + 1 : 0))
    return view_of_files(std::move(create));
  if (in_.accept("(")) {
    view.schema = in_.list([&] {
      Field field{in_.name(), {}};
      if (in_.accept("comment")) set_metadata_text(field.metadata, kCommentKey, in_.string());
      return field;
    });
    in_.expect(")");
  }
  std::optional<SchemaMode> mode;
  while (!in_.accept("as")) {
    if (accept_clause({"comment"})) {
      view.comment = in_.string();
    } else if (accept_clause({"default", "collation"})) {
      view.collation = default_collation();
    } else if (accept_clause({"tblproperties"})) {
      view.properties = properties();
      if (temporary) fail_not_allowed("A temporary view has no properties.");
    } else if (in_.at("partitioned")) {
      in_.fail(first_, "INVALID_STATEMENT_OR_CLAUSE", "A view has no partitions.");
    } else if (mode = schema_mode(); !mode) {
      in_.fail_syntax("'AS'");
    } else if (temporary) {
      in_.fail(first_, "UNSUPPORTED_FEATURE.TEMPORARY_VIEW_WITH_SCHEMA_BINDING_MODE",
               "A temporary view takes no WITH SCHEMA.");
    }
  }
  const SqlSettings& settings = in_.settings();
  const bool compensates = !temporary && settings.flag("spark.sql.legacy.viewSchemaCompensation", true);
  view.schema_mode = mode.value_or(compensates ? SchemaMode::kCompensation : SchemaMode::kBinding);
  if (!settings.flag("spark.sql.legacy.viewSchemaBindingMode", true)) view.schema_mode = SchemaMode::kUnbound;
  // Names that the user gave cannot follow the query's.
  if (mode == SchemaMode::kEvolution && !view.schema.empty()) view.schema_mode = SchemaMode::kTypeEvolution;
  create.query = view_query(view.text);
  return plan(std::move(create));
}
}  // namespace skiff
