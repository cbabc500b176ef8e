#include <algorithm>

#include "sql/command_parser.h"
#include "sql/type_parser.h"
#include "types/field_metadata.h"

namespace skiff {
PlanPtr CommandParser::refused_operation(Names name, std::string operation) {
  while (!at_end() && !in_.at(";")) in_.next();
  return plan(RefusedTableOperation{std::move(name), std::move(operation)});
}

PlanPtr CommandParser::alter_database() {
  AlterDatabase alter{object_name()};
  if (in_.accept_all({"default", "collation"})) {
    alter.collation = default_collation();
  } else if (in_.accept_all({"set", "location"})) {
    alter.location = in_.string();
  } else {
    const bool unset = in_.accept("unset");
    if (!unset) in_.expect("set");
    if (!in_.accept("properties")) in_.expect("dbproperties");
    if (unset) {
      alter.unset = property_keys();
    } else {
      alter.properties = database_properties();
    }
  }
  return plan(std::move(alter));
}

PlanPtr CommandParser::alter_column(const Names& name) {
  in_.accept("column");
  AlterColumn alter{name, in_.multipart_name()};
  if (in_.accept("type")) {
    alter.type = read_stored_type(in_);
  } else if (in_.accept("comment")) {
    alter.comment = in_.string();
  } else if (in_.accept_all({"set", "default"})) {
    alter.default_text.emplace(expression_text());
  } else if (in_.accept_all({"drop", "default"})) {
    alter.default_text.emplace();
  } else if (in_.at_any({"set", "drop", "first", "after"})) {
    return refused_operation(name, "changing a column's place or nullability");
  } else if (at_end()) {
    fail_not_allowed("ALTER COLUMN needs TYPE, COMMENT, SET, DROP, FIRST or AFTER.");
  } else {
    const std::string renamed = in_.name();
    if (at_end()) in_.fail_syntax("a type");
    if (ascii_lower(renamed) != ascii_lower(alter.column.back()))
      in_.fail(first_, "_LEGACY_ERROR_TEMP_0034", "CHANGE COLUMN cannot rename a column.");
    std::string refused;
    const Field field = column(renamed, refused);
    alter.type = field.type;
    alter.comment = metadata_text(field.metadata, kCommentKey);
    if (in_.at_any({"first", "after"})) return refused_operation(name, "changing a column's place");
  }
  if (in_.at(",")) return refused_operation(name, "ALTER COLUMN of several columns at once");
  return plan(std::move(alter));
}

PlanPtr CommandParser::alter_columns(const Names& name) {
  if (in_.accept_any({"alter", "change"})) return alter_column(name);
  if (!in_.accept_all({"add", "column"}) && !in_.accept_all({"add", "columns"})) {
    if (!in_.at_any({"add", "drop", "rename", "replace"})) in_.fail_syntax();
    const size_t start = in_.position();
    in_.next();
    if (!in_.accept_any({"column", "columns", "constraint", "check", "primary", "unique", "foreign"}))
      in_.fail_syntax();
    return refused_operation(name, std::string(in_.text_from(start)));
  }
  const bool enclosed = in_.accept("(");
  std::string refused;
  Schema columns = in_.list([&] {
    const Names parts = in_.multipart_name();
    if (parts.size() > 1) refused = "adding a nested column";
    Field field = column(parts.back(), refused);
    // Spark puts the column last, whatever place is asked for.
    if (!in_.accept("first") && in_.accept("after")) in_.name();
    return field;
  });
  if (enclosed) in_.expect(")");
  return refused.empty() ? plan(AddColumns{name, std::move(columns)}) : refused_operation(name, refused);
}

PlanPtr CommandParser::alter_partitions(const Names& name) {
  if (in_.accept("add")) {
    AddPartitions add{name, {}, in_.accept_all({"if", "not", "exists"})};
    while (in_.at("partition") && in_.at("(", 1)) {
      PartitionSpec spec = partition_spec();
      add.located.emplace_back(std::move(spec), in_.accept("location") ? in_.string() : "");
    }
    return plan(std::move(add));
  }
  in_.expect("drop");
  const bool if_exists = in_.accept_all({"if", "exists"});
  auto partitions = in_.list([&] {
    if (!in_.at("partition") || !in_.at("(", 1)) in_.fail_syntax("PARTITION (...)");
    return partition_spec();
  });
  in_.accept("purge");
  return plan(DropPartitions{name, std::move(partitions), if_exists});
}

PlanPtr CommandParser::alter() {
  if (accept_database()) return alter_database();
  const bool is_view = in_.accept("view");
  if (!is_view) in_.expect("table");
  AlterTable alter{object_name(), is_view};
  const Names& name = alter.name;
  alter.partition = partition_spec();
  if (in_.accept_all({"rename", "to"})) {
    if (alter.partition.empty()) return plan(RenameTable{name, is_view, object_name()});
    return plan(RenamePartition{name, alter.partition, partition_spec()});
  }
  if (in_.accept_all({"set", "tblproperties"})) {
    alter.properties = table_properties();
  } else if (in_.accept_all({"unset", "tblproperties"})) {
    in_.accept_all({"if", "exists"});
    alter.unset = property_keys();
  } else if (is_view) {
    if (const auto mode = schema_mode()) return plan(AlterView{.name = name, .schema_mode = *mode});
    in_.accept("as");
    AlterView view{name};
    view.query = view_query(view.text);
    return plan(std::move(view));
  } else if (in_.accept_all({"set", "serdeproperties"})) {
    if (!alter.partition.empty()) return refused_operation(name, "the properties of a partition");
    alter.options = properties();
  } else if (in_.accept_all({"set", "serde"})) {
    return refused_operation(name, "Hive's SerDes, which need a JVM");
  } else if (in_.accept_all({"set", "location"})) {
    alter.location = in_.string();
  } else if (in_.accept_all({"default", "collation"})) {
    alter.collation = default_collation();
  } else if (in_.accept_all({"cluster", "by"})) {
    alter.cluster_columns = in_.accept("none") ? Names{} : in_.name_list();
  } else if (in_.accept_all({"recover", "partitions"})) {
    return plan(RepairTable{name});
  } else {
    return in_.at_any({"partition", "if"}, 1) ? alter_partitions(name) : alter_columns(name);
  }
  return plan(std::move(alter));
}

PlanPtr CommandParser::comment() {
  in_.expect("on");
  const bool of_database = accept_database();
  if (!of_database) in_.expect("table");
  const Names name = object_name();
  in_.expect("is");
  const std::string text = in_.accept("null") ? "" : in_.string();
  if (of_database) return plan(AlterDatabase{.name = name, .comment = text});
  return plan(AlterTable{.name = name, .comment = std::optional(text)});
}

PlanPtr CommandParser::repair() {
  in_.expect("table");
  RepairTable repair{object_name()};
  repair.add = !in_.at("drop");
  repair.drop = in_.at_any({"drop", "sync"});
  if (in_.accept_any({"add", "drop", "sync"})) in_.expect("partitions");
  return plan(std::move(repair));
}

PlanPtr CommandParser::analyze() {
  AnalyzeTable analyze{.whole_database = in_.accept("tables")};
  if (!analyze.whole_database) in_.expect("table");
  if (!analyze.whole_database || in_.accept_any({"from", "in"})) analyze.name = object_name();
  analyze.partition = partition_spec();
  in_.expect("compute");
  in_.expect("statistics");
  if (in_.accept_all({"for", "all", "columns"})) {
    analyze.columns.emplace();
  } else if (in_.accept_all({"for", "columns"})) {
    analyze.columns = in_.list([&] { return in_.name(); });
  } else if (in_.accept("noscan")) {
    analyze.scan = false;
  } else if (in_.at_name()) {
    in_.fail(first_, "INVALID_SQL_SYNTAX.ANALYZE_TABLE_UNEXPECTED_NOSCAN", "Only NOSCAN or FOR may follow.");
  }
  return plan(std::move(analyze));
}
}  // namespace skiff
