#include "sql/command_parser.h"
#include "sql/routine_commands.h"
#include "sql/type_parser.h"
#include "types/field_metadata.h"

// The statements on functions.
namespace skiff {
Schema CommandParser::parameters() {
  in_.expect("(");
  if (in_.accept(")")) return {};
  std::string refused;
  Schema columns = in_.list([&] { return column(in_.name(), refused); });
  in_.expect(")");
  if (refused.empty()) return columns;
  in_.fail(first_,
           refused == "constraints" ? "INVALID_SQL_SYNTAX.CREATE_FUNC_WITH_COLUMN_CONSTRAINTS"
                                    : "INVALID_SQL_SYNTAX.CREATE_FUNC_WITH_GENERATED_COLUMNS_AS_PARAMETERS",
           str_cat("A function's parameters take no ", refused, '.'));
}

void CommandParser::characteristics(CreateFunction& create) {
  const auto settle = [&](std::optional<bool>& choice, bool value) {
    if (choice) in_.fail(first_, "DUPLICATE_CLAUSES", "The function has two clauses on the same matter.");
    choice = value;
  };
  while (!in_.accept("return")) {
    if (accept_clause({"comment"})) {
      create.routine.comment = in_.string();
    } else if (accept_clause({"default", "collation"})) {
      create.routine.collation = default_collation();
    } else if (accept_clause({"language"})) {
      if (!in_.accept("sql")) fail_not_allowed("The only language of CREATE FUNCTION is SQL.");
    } else if (const bool varies = in_.accept_all({"not", "deterministic"});
               varies || in_.accept("deterministic")) {
      settle(create.deterministic, !varies);
    } else if (const bool reads = in_.accept_all({"reads", "sql", "data"});
               reads || in_.accept_all({"contains", "sql"})) {
      settle(create.reads_data, reads);
    } else if (in_.at_any({"specific", "no", "modifies", "returns", "sql"})) {
      fail_not_allowed(str_cat("A SQL function takes no clause that begins with ", in_.peek().text, '.'));
    } else if (!accept_clause({"called", "on", "null", "input"})) {
      in_.fail_syntax("RETURN");
    }
  }
}

PlanPtr CommandParser::create_function(bool replace, bool temporary) {
  const IfExists if_exists = if_not_exists(replace);
  if (if_exists == IfExists::kIgnore && replace)
    in_.fail(first_, "INVALID_SQL_SYNTAX.CREATE_ROUTINE_WITH_IF_NOT_EXISTS_AND_REPLACE",
             "Pick OR REPLACE or IF NOT EXISTS.");
  if (if_exists == IfExists::kIgnore && temporary)
    in_.fail(first_, "INVALID_SQL_SYNTAX.CREATE_TEMP_FUNC_WITH_IF_NOT_EXISTS",
             "A temporary function takes no IF NOT EXISTS.");
  CreateFunction create{object_name(), {}, temporary, if_exists};
  if (in_.at("as")) throw unsupported("functions made from a class, which need a JVM,");
  RoutineDefinition& routine = create.routine;
  routine.parameters = parameters();
  if (in_.accept_all({"returns", "table"})) {
    routine.gives_table = true;
    if (in_.accept("(")) {
      routine.results = in_.list([&] {
        Field result{in_.name(), read_stored_type(in_), !in_.accept_all({"not", "null"})};
        if (in_.accept("comment")) set_metadata_text(result.metadata, kCommentKey, in_.string());
        return result;
      });
      in_.expect(")");
    }
  } else if (in_.accept("returns")) {
    routine.results = {{"result", read_stored_type(in_)}};
  }
  characteristics(create);
  const bool enclosed =
      in_.at("(") &&
      !in_.at_any({"union", "intersect", "except", "minus", "order", "limit"}, in_.closer() + 1);
  routine.is_query = grammar_.at_query(0) && (routine.gives_table || !enclosed);
  if (routine.is_query) {
    view_query(routine.text);
  } else {
    routine.text = expression_text();
  }
  return plan(std::move(create));
}

PlanPtr CommandParser::show_functions() {
  ShowFunctions show{.built_in = !in_.at("user"), .defined = !in_.at("system")};
  if (!in_.accept_any({"user", "system", "all"}) && in_.at("functions", 1))
    in_.fail(first_, "INVALID_SQL_SYNTAX.SHOW_FUNCTIONS_INVALID_SCOPE", "The scope is USER, SYSTEM or ALL.");
  in_.expect("functions");
  if (in_.accept_any({"from", "in"})) show.database = object_name();
  in_.accept("like");
  if (in_.at(TokenKind::kString)) {
    show.pattern = in_.string();
  } else if (!at_end()) {
    if (!show.database.empty())
      in_.fail(first_, "INVALID_SQL_SYNTAX.SHOW_FUNCTIONS_INVALID_PATTERN", "The pattern is a string.");
    show.database = in_.multipart_name();
    show.pattern = show.database.back();
    show.database.pop_back();
  }
  return plan(std::move(show));
}

PlanPtr CommandParser::describe_function() {
  const bool extended = !in_.at(TokenKind::kEnd, 1) && in_.accept("extended");
  if (in_.at_name()) return plan(DescribeFunction{object_name(), extended});
  return plan(DescribeFunction{{in_.next().text}, extended});
}
}  // namespace skiff
