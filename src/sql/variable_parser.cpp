#include "sql/command_parser.h"
#include "sql/routine_commands.h"
#include "sql/type_parser.h"

// The statements on variables and cursors.
namespace skiff {
std::vector<Names> CommandParser::object_names() {
  return in_.list([&] { return object_name(); });
}

Exprs CommandParser::using_arguments() {
  if (!in_.accept("using")) return {};
  const bool enclosed = in_.at("(") && !grammar_.at_query(1) &&
                        (in_.at(TokenKind::kEnd, in_.closer() + 1) || in_.at(";", in_.closer() + 1));
  if (enclosed) in_.next();
  Exprs arguments = in_.list([&] { return grammar_.named_expression(); });
  if (enclosed) in_.expect(")");
  return arguments;
}

PlanPtr CommandParser::declare_cursor() {
  CursorCommand declare{CursorCommand::Verb::kDeclare, {in_.name()}};
  in_.accept_any({"asensitive", "insensitive"});
  in_.expect("cursor");
  in_.expect("for");
  // Its parameters get their values when it is opened, so only then can it be parsed.
  const size_t start = in_.position();
  do in_.next();
  while (!at_end() && !(in_.at("for") && in_.at("read", 1)));
  declare.query = in_.text_from(start);
  in_.accept_all({"for", "read", "only"});
  return plan(std::move(declare));
}

PlanPtr CommandParser::cursor_command() {
  using enum CursorCommand::Verb;
  if (in_.accept("close")) return plan(CursorCommand{kClose, in_.multipart_name()});
  if (in_.accept("open")) return plan(CursorCommand{kOpen, in_.multipart_name(), "", using_arguments()});
  in_.expect("fetch");
  if (!in_.accept_all({"next", "from"})) in_.accept("from");
  CursorCommand fetch{kFetch, in_.multipart_name()};
  in_.expect("into");
  fetch.into = object_names();
  return plan(std::move(fetch));
}

PlanPtr CommandParser::declare() {
  if (in_.at_any({"cursor", "asensitive", "insensitive"}, 1) && in_.at_any({"for", "cursor"}, 2))
    return declare_cursor();
  DeclareVariables declare{.replace = in_.accept_all({"or", "replace"})};
  if (in_.at_name(1)) in_.accept_any({"variable", "var"});
  if (in_.at("if") && in_.at("not", 1)) in_.fail_syntax("a name");
  declare.names = object_names();
  if (!at_end() && !in_.at_any({"default", "="})) declare.type = read_type(in_);
  if (in_.accept_any({"default", "="})) declare.by_default = grammar_.expression();
  if (!declare.type && !declare.by_default)
    in_.fail(first_, "INVALID_SQL_SYNTAX.VARIABLE_TYPE_OR_DEFAULT_REQUIRED",
             "A variable needs a type or a default.");
  return plan(std::move(declare));
}

PlanPtr CommandParser::set_variables() {
  SetVariables set;
  if (in_.accept("(")) {
    if (in_.at(")")) in_.fail(first_, "INVALID_SET_SYNTAX", "SET names no variable.");
    set.names = object_names();
    in_.expect(")");
    in_.expect("=");
    set.row = grammar_.parenthesized_query();
    return plan(std::move(set));
  }
  Exprs values = in_.list([&] {
    set.names.push_back(object_name());
    in_.expect("=");
    // As in Spark, a later value sees this one as a lateral alias, unless this is just a name.
    const ExprPtr value = grammar_.expression();
    return value->is<UnresolvedName>()
               ? value
               : grammar_.expr(first_, UnresolvedAlias{value, {set.names.back().back()}});
  });
  set.row = plan(UnresolvedSelect{nullptr, std::move(values)});
  return plan(std::move(set));
}

PlanPtr CommandParser::execute_immediate() {
  ExecuteImmediate execute{grammar_.expression()};
  if (in_.accept("into")) execute.into = object_names();
  execute.arguments = using_arguments();
  return plan(std::move(execute));
}
}  // namespace skiff
