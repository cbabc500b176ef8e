#include "sql/command_parser.h"

namespace skiff {
InsertTarget CommandParser::insert_target() {
  in_.expect("insert");
  InsertTarget target{.overwrite = in_.accept("overwrite")};
  if (!target.overwrite) in_.expect("into");
  if (target.overwrite && in_.accept_all({"local", "directory"})) in_.seek(in_.position() - 1);
  if (target.overwrite && in_.at("directory") && (in_.at(TokenKind::kString, 1) || in_.at("using", 1))) {
    in_.next();
    const std::string path = in_.at(TokenKind::kString) ? in_.string() : "";
    if (!in_.accept("using"))
      throw unsupported("INSERT OVERWRITE DIRECTORY in a Hive format, which needs a JVM,");
    target.directory_format = str_join(in_.multipart_name(), ".", std::identity());
    if (in_.accept("options")) target.options = properties();
    if (path.empty() != target.options.contains("path"))
      in_.fail(first_, "_LEGACY_ERROR_TEMP_0049", "Give the directory or the option path, and not both.");
    target.options.emplace("path", path);
    return target;
  }
  if (in_.at_name(1)) in_.accept("table");
  target.name = object_name();
  if (in_.accept_all({"with", "("})) {
    in_.seek(in_.position() - 1);
    target.options = properties();
  }
  target.partition = partition_spec();
  target.if_partition_absent = in_.accept_all({"if", "not", "exists"});
  if (target.if_partition_absent && !target.overwrite)
    in_.fail(first_, "INVALID_STATEMENT_OR_CLAUSE", "IF NOT EXISTS goes with INSERT OVERWRITE.");
  for (const PartitionValue& part : target.partition) {
    if (target.if_partition_absent && !part.is_given)
      fail_not_allowed("IF NOT EXISTS needs a whole partition.");
  }
  target.by_name = in_.accept_all({"by", "name"});
  const bool lists_columns = in_.at("(") && (!grammar_.at_query(1) || in_.at_any({",", ")"}, 2));
  if (!target.by_name && lists_columns) target.columns = in_.name_list();
  return target;
}

bool CommandParser::at_insert() const {
  if (!in_.at_any({"with", "from"})) return in_.at("insert");
  for (size_t ahead = 0; !in_.at(TokenKind::kEnd, ahead) && !in_.at(";", ahead); ++ahead) {
    if (in_.at("insert", ahead) && in_.at_any({"into", "overwrite"}, ahead + 1)) return true;
    if (in_.at("(", ahead)) ahead = in_.closer(ahead);
  }
  return false;
}

PlanPtr CommandParser::insert() {
  UnresolvedWith with = in_.at("with") ? grammar_.with_clause() : UnresolvedWith{};
  const PlanPtr from = in_.accept("from") ? grammar_.from_clause() : nullptr;
  Insert insert;
  do {
    InsertTarget target = insert_target();
    if (in_.at("replace")) return refused_operation(target.name, "INSERT ... REPLACE");
    const size_t start = in_.position();
    with.body = from ? grammar_.limited(start, grammar_.ordering(start, grammar_.select(start, from)))
                     : grammar_.query();
    target.query = with.tables.empty() ? with.body : plan(with);
    insert.targets.push_back(std::move(target));
  } while (from && in_.at("insert"));
  return plan(std::move(insert));
}

PlanPtr CommandParser::row_operation() {
  const size_t start = in_.position();
  const std::string verb = in_.next().text;
  std::string operation(in_.text_from(start));
  if (verb == "delete") in_.expect("from");
  if (verb == "merge") {
    in_.accept_all({"with", "schema", "evolution"});
    in_.expect("into");
  }
  return refused_operation(object_name(), std::move(operation));
}
}  // namespace skiff
