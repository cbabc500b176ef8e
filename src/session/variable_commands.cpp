#include "session/variable_commands.h"

#include <algorithm>
#include <set>

#include "analyzer/analyzer.h"
#include "analyzer/insertion.h"
#include "analyzer/pending.h"
#include "casts/cast.h"
#include "eval/fold.h"
#include "plan/calls.h"
#include "plan/rewrite.h"
#include "plan/table.h"
#include "plan/unresolved_builders.h"
#include "plan/unresolved_plans.h"
#include "session/command_runner.h"
#include "sql/script.h"
#include "sql/token_cursor.h"
#include "vector/builder.h"

namespace skiff {
namespace {
constexpr int kMaxExecuteDepth = 50;

SparkError unresolved_variable(const Names& name) {
  return analysis_error("UNRESOLVED_VARIABLE", str_cat("There is no variable ", backticked(name), '.'));
}

bool has_subquery(const ExprPtr& expr) {
  return any_expr(expr, [](const Expr& node) { return node.is<UnresolvedSubquery>(); });
}

Value cast_for(const Type& type, const Value& value, const SqlSettings& settings) {
  const Value cast = evaluate_constant(make_cast(make_literal(value), type, CastMode::kAnsi, settings));
  return cast.is_null() ? Value(type) : cast;
}

const std::string& session_variable_name(const Names& name) {
  if (name.size() > 1 && !is_session_qualified(name)) throw unresolved_variable(name);
  return name.back();
}

std::vector<VariableMatch> assigned(const Statement& statement, const std::vector<Names>& names) {
  std::vector<VariableMatch> targets;
  std::set<std::pair<const LocalNames*, std::string>> seen;
  for (const Names& name : names) {
    auto match = find_variable(name, statement.catalog(), statement.settings(), statement.names());
    if (!match) throw unresolved_variable(name);
    if (!seen.emplace(match->owner, match->variable.name).second)
      throw analysis_error("DUPLICATE_ASSIGNMENTS",
                           str_cat("The variable ", backticked(name), " is assigned twice."));
    targets.push_back(std::move(*match));
  }
  return targets;
}

void check_arity(size_t variables, size_t values) {
  if (variables != values)
    throw analysis_error("ASSIGNMENT_ARITY_MISMATCH",
                         str_cat("There are ", variables, " variables for ", values, " values."));
}

/// The one row of a resolved query, or nulls if it has none.
std::vector<Value> only_row(Statement& statement, const PlanPtr& query) {
  const auto* project = query->as<Project>();
  const auto* scan = project ? project->input->as<Scan>() : nullptr;
  const auto is_constant = [](const NamedExpr& column) { return is_foldable(column.expr); };
  std::vector<Value> values;
  if (scan && scan->columns.empty() && scan->table->schema().size() == 1 &&
      std::ranges::all_of(project->columns, is_constant)) {
    for (const NamedExpr& column : project->columns) values.push_back(evaluate_constant(column.expr));
    return values;
  }
  for (const Batch& batch : statement.collect(make_plan(Limit{query, 2}))) {
    if (batch.rows > 1 || !values.empty())
      throw SparkError(ErrorKind::kSpark, "ROW_SUBQUERY_TOO_MANY_ROWS", "The query gives more than one row.");
    values = row_values(batch, 0);
  }
  values.resize(query->output.size());
  return values;
}

Value parameter_value(Statement& statement, const ExprPtr& expr) {
  if (has_subquery(expr))
    throw analysis_error("UNSUPPORTED_EXPR_FOR_PARAMETER", "A parameter cannot be a subquery.");
  return evaluate(statement, expr);
}
}  // namespace

Value evaluate(Statement& statement, const ExprPtr& expr) {
  return only_row(statement,
                  statement.analyze(make_plan(UnresolvedSelect{nullptr, {named("value", expr)}})))[0];
}

LocalData query_rows(Statement& statement, const PlanPtr& query) {
  const PlanPtr plan = statement.analyze(query);
  return {schema_of(*plan), statement.collect(plan)};
}

std::vector<Value> row_values(const Batch& batch, RowIndex row) {
  std::vector<Value> values;
  values.reserve(batch.columns.size());
  for (const VectorPtr& column : batch.columns) values.push_back(value_at(*column, row));
  return values;
}

void assign_variables(Statement& statement, const std::vector<Names>& names,
                      const std::vector<Value>& values) {
  std::vector<VariableMatch> targets = assigned(statement, names);
  check_arity(targets.size(), values.size());
  for (size_t i = 0; i < targets.size(); ++i) {
    Value& value = targets[i].variable.value;
    value = cast_for(value.type(), values[i], statement.settings());
  }
  for (const auto& [variable, owner] : targets) {
    if (owner) {
      *owner->find(variable.name) = variable;
    } else {
      statement.catalog().variables().put(variable.name, variable);
    }
  }
}

PlanPtr parse_using(Statement& statement, const std::string& sql, const Exprs& arguments) {
  bool by_name = false;
  bool by_position = false;
  TokenCursor(sql, statement.settings()).replace_markers([&](std::string_view name) {
    (name.empty() ? by_position : by_name) = true;
    return std::optional<Token>();
  });
  if (by_name && by_position)
    throw analysis_error("INVALID_QUERY_MIXED_QUERY_PARAMETERS",
                         "A statement has markers by name or by position, not both.");
  Names names;
  for (const ExprPtr& argument : arguments) {
    const auto* alias = argument->as<UnresolvedAlias>();
    const auto* variable = argument->as<UnresolvedName>();
    if (by_name && !alias && !variable)
      throw analysis_error("ALL_PARAMETERS_MUST_BE_NAMED",
                           "Each value of USING needs the name of its marker.");
    if (alias && std::ranges::contains(names, alias->names[0]))
      throw analysis_error("EXEC_IMMEDIATE_DUPLICATE_ARGUMENT_ALIASES",
                           str_cat("USING has `", alias->names[0], "` twice."));
    names.push_back(variable ? variable->parts.back() : "");
    if (alias) names.back() = alias->names[0];
  }
  SqlParameters parameters;
  for (size_t i = 0; i < arguments.size(); ++i) {
    parameters.positional.push_back(make_literal(parameter_value(statement, arguments[i])));
    if (by_name) parameters.named[names[i]] = parameters.positional.back();
  }
  return statement.parse(sql, std::move(parameters));
}

void run(Statement& statement, const DeclareVariables& declare) {
  LocalNames* const block = statement.names().locals;
  std::set<std::string> seen;
  for (const Names& name : declare.names) {
    if (block && name.size() > 1)
      throw analysis_error("INVALID_VARIABLE_DECLARATION.QUALIFIED_LOCAL_VARIABLE",
                           "A local variable's name has one part.");
    if (block && declare.replace)
      throw analysis_error("INVALID_VARIABLE_DECLARATION.REPLACE_LOCAL_VARIABLE",
                           "A local variable cannot be replaced.");
    if (!seen.insert(ascii_lower(session_variable_name(name))).second)
      throw analysis_error("DUPLICATE_VARIABLE_NAME_INSIDE_DECLARE",
                           str_cat("DECLARE has ", backticked(name), " twice."));
    const bool taken = block ? block->find(name[0]) != nullptr
                             : statement.catalog().variables().find(name.back()).has_value();
    if (taken && !declare.replace)
      throw analysis_error("VARIABLE_ALREADY_EXISTS",
                           str_cat("The variable ", backticked(name), " already exists."));
  }
  if (declare.by_default && has_subquery(declare.by_default))
    throw analysis_error("INVALID_DEFAULT_VALUE.SUBQUERY_EXPRESSION",
                         "A variable's default cannot hold a subquery.");
  const Value given = declare.by_default ? evaluate(statement, declare.by_default) : Value();
  const Value value =
      cast_for(declare.type.value_or(given.type().as_nullable()), given, statement.settings());
  for (const Names& name : declare.names) {
    const Variable variable{ascii_lower(name.back()), value, declare.by_default};
    if (block) {
      block->variables.push_back(variable);
    } else {
      statement.catalog().variables().put(variable.name, variable);
    }
  }
}

void run(Statement& statement, const DropVariable& drop) {
  if (statement.names().locals)
    throw analysis_error("UNSUPPORTED_FEATURE.SQL_SCRIPTING_DROP_TEMPORARY_VARIABLE",
                         "In a script, drop a variable with EXECUTE IMMEDIATE.");
  if (!statement.catalog().variables().drop(session_variable_name(drop.name)) && !drop.if_exists)
    throw analysis_error("VARIABLE_NOT_FOUND", str_cat("There is no variable ", backticked(drop.name), '.'));
}

void run(Statement& statement, const SetVariables& set) {
  const std::vector<VariableMatch> targets = assigned(statement, set.names);
  const auto default_at = [&](size_t index) {
    check_arity(targets.size(), std::max(index + 1, targets.size()));
    const Variable& variable = targets[index].variable;
    return cast_to(variable.value.type(), variable.by_default ? variable.by_default : make_literal(Value()));
  };
  const PlanPtr row = analyze_with_defaults(set.row, default_at, statement.catalog(), statement.settings(),
                                            statement.names());
  check_arity(targets.size(), row->output.size());
  assign_variables(statement, set.names, only_row(statement, row));
}

LocalData run(Statement& statement, const ExecuteImmediate& execute) {
  const Value text = parameter_value(statement, execute.text);
  if (!text.type().is(TypeId::kString))
    throw analysis_error("INVALID_EXPR_TYPE_FOR_QUERY_EXECUTE_IMMEDIATE",
                         str_cat("EXECUTE IMMEDIATE takes a string, not ", text.type().sql(), '.'));
  if (text.is_null())
    throw analysis_error("NULL_QUERY_STRING_EXECUTE_IMMEDIATE", "The text to execute is null.");
  const PlanPtr parsed = parse_using(statement, text.bytes(), execute.arguments);
  if (parsed->is<Script>())
    throw analysis_error("SQL_SCRIPT_IN_EXECUTE_IMMEDIATE", "EXECUTE IMMEDIATE cannot run a script.");
  if (!execute.into.empty() && is_command(*parsed))
    throw analysis_error("INVALID_STATEMENT_FOR_EXECUTE_INTO", "INTO needs a query.");
  const size_t wanted = assigned(statement, execute.into).size();
  // The text sees the session's variables, and not a script's.
  const NameRules outer = statement.names();
  if (outer.depth >= kMaxExecuteDepth) throw too_complex("levels of EXECUTE IMMEDIATE", kMaxExecuteDepth);
  statement.restart({.depth = outer.depth + 1});
  if (execute.into.empty()) {
    auto result = run_if_command(statement, parsed);
    return result ? std::move(*result) : query_rows(statement, parsed);
  }
  const PlanPtr row = statement.analyze(parsed);
  check_arity(wanted, row->output.size());
  const std::vector<Value> values = only_row(statement, row);
  statement.restart(outer);
  assign_variables(statement, execute.into, values);
  return {};
}
}  // namespace skiff
