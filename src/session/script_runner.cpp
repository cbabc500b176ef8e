#include "session/script_runner.h"

#include <algorithm>

#include "plan/unresolved_builders.h"
#include "plan/unresolved_plans.h"
#include "session/command_runner.h"
#include "session/variable_commands.h"

namespace skiff {
namespace {
using Kind = ScriptStep::Kind;

struct Cursor {
  std::string query;
  std::optional<LocalData> rows{};  ///< Set while it is open.
  size_t batch = 0;
  RowIndex row = 0;
};

/// A block, a row of FOR or a handler, while it runs.
struct Frame {
  Frame(Frame* around, const std::string& label)
      : enclosing(around), names{around ? &around->names : nullptr, label} {}

  Frame* enclosing;
  LocalNames names;
  std::span<const ScriptHandler> handlers;
  bool is_handler = false;  ///< Then the handlers of `enclosing` do not apply.
  std::map<std::string, Cursor> cursors;
};

/// Where to go on: after the step, or at the block or loop with a label.
struct Jump {
  std::string label{};
  bool iterates = false;
};

/// An error for which the handlers have been searched in vain.
struct Unhandled : std::exception {
  explicit Unhandled(SparkError cause) : error(std::move(cause)) {}
  SparkError error;
};

/// The most specific one, or null.
const ScriptHandler* handler_for(const SparkError& error, std::span<const ScriptHandler> handlers) {
  const std::string state(error.sql_state());
  const std::string& condition = error.condition();
  const std::pair<Names ScriptHandler::*, std::string> choices[] = {
      {&ScriptHandler::conditions, condition},
      {&ScriptHandler::conditions, condition.substr(0, condition.find('.'))},
      {&ScriptHandler::sql_states, state},
      {&ScriptHandler::conditions,
       state.starts_with("02") ? ScriptHandler::kNotFound : ScriptHandler::kAnyError}};
  if (state.starts_with("XX") || condition == "OPERATION_CANCELED") return nullptr;
  for (const auto& [list, name] : choices) {
    for (const ScriptHandler& handler : handlers) {
      if (std::ranges::contains(handler.*list, name)) return &handler;
    }
  }
  return nullptr;
}

Cursor& find_cursor(const Names& name, Frame& frame) {
  if (name.size() > 2)
    throw analysis_error("CURSOR_REFERENCE_INVALID_QUALIFIER", "Only a label qualifies a cursor.");
  for (Frame* scope = &frame; scope; scope = scope->enclosing) {
    const auto found = scope->cursors.find(ascii_lower(name.back()));
    if (found != scope->cursors.end() && (name.size() == 1 || ascii_lower(name[0]) == scope->names.label))
      return found->second;
  }
  throw analysis_error("CURSOR_NOT_FOUND", str_cat("There is no cursor ", backticked(name), '.'));
}

class ScriptRunner {
 public:
  ScriptRunner(Statement& statement, const Script& script) : statement_(statement), script_(script) {}

  LocalData run() try {
    run_block(script_.block, nullptr);
    statement_.restart({});
    return std::move(result_);
  } catch (const Unhandled& unhandled) {
    throw unhandled.error;
  }

 private:
  PlanPtr prepared(const ScriptPiece& piece, Frame& frame) {
    statement_.restart({.locals = &frame.names});
    return piece.parsed ? piece.parsed : statement_.parse(piece.text, script_.parameters);
  }

  Value value_of(const ScriptPiece& piece, Frame& frame) {
    return evaluate(statement_, prepared(piece, frame)->as<UnresolvedSelect>()->items[0]);
  }

  bool holds(const ScriptPiece& condition, Frame& frame) {
    const Value value = value_of(condition, frame);
    if (value.type().is(TypeId::kBoolean)) return value.is_true();
    throw SparkError(ErrorKind::kSpark, "INVALID_BOOLEAN_STATEMENT",
                     str_cat("A condition is a boolean, not ", value.type().sql(), '.'));
  }

  Jump run_steps(const ScriptSteps& steps, Frame& frame) {
    for (const ScriptStep& step : steps) {
      Jump jump;
      try {
        jump = run_step(step, frame);
      } catch (const SparkError& error) {
        jump = handle(error, frame);
      }
      if (!jump.label.empty()) return jump;
    }
    return {};
  }

  Jump handle(const SparkError& error, Frame& frame) {
    bool skipped = false;
    // As in Spark, a failure within a handler ends the block of that handler, and no block around it.
    const Frame* ended = nullptr;
    for (Frame* scope = &frame; scope; skipped = scope->is_handler, scope = scope->enclosing) {
      if (skipped && !ended) ended = scope;
      const ScriptHandler* handler = skipped ? nullptr : handler_for(error, scope->handlers);
      if (!handler) continue;
      Frame inner(scope, "");
      inner.is_handler = true;
      const Jump jump = run_steps(handler->body, inner);
      return handler->exits && jump.label.empty() ? Jump{(ended ? ended : scope)->names.label} : jump;
    }
    if (error.sql_state().starts_with("02")) return {};  // To find no more rows is not a failure.
    throw Unhandled(error);
  }

  Jump run_step(const ScriptStep& step, Frame& frame) {
    switch (step.kind) {
      case Kind::kStatement:
        run_statement(prepared(step.piece, frame), frame);
        return {};
      case Kind::kBlock:
        return run_block(step, &frame);
      case Kind::kIf:
      case Kind::kCase:
        return run_branch(step, frame);
      case Kind::kFor:
        return run_for(step, frame);
      case Kind::kLeave:
      case Kind::kIterate:
        return {step.label, step.kind == Kind::kIterate};
      default:
        return run_loop(step, frame);
    }
  }

  void run_statement(const PlanPtr& parsed, Frame& frame) {
    if (const auto* command = parsed->as<CursorCommand>()) {
      run_cursor(*command, frame);
    } else if (auto rows = run_if_command(statement_, parsed); !rows) {
      result_ = query_rows(statement_, parsed);
    } else if (parsed->is<ExecuteImmediate>() && !rows->schema.empty()) {
      result_ = std::move(*rows);
    }
  }

  Jump run_block(const ScriptStep& block, Frame* enclosing) {
    Frame frame(enclosing, block.label);
    frame.handlers = block.handlers;
    const Jump jump = run_steps(block.bodies[0], frame);
    return jump.label == block.label ? Jump{} : jump;
  }

  Jump run_branch(const ScriptStep& step, Frame& frame) {
    const ExprPtr subject = step.kind == Kind::kCase ? make_literal(value_of(step.piece, frame)) : nullptr;
    const auto matches = [&](const ScriptPiece& test) {
      if (!subject) return holds(test, frame);
      return evaluate(statement_, call_of("=", {subject, make_literal(value_of(test, frame))})).is_true();
    };
    const size_t chosen = std::ranges::find_if(step.tests, matches) - step.tests.begin();
    return chosen < step.bodies.size() ? run_steps(step.bodies[chosen], frame) : Jump{};
  }

  /// Empty if the loop goes on.
  std::optional<Jump> run_round(const ScriptStep& loop, Frame& frame) {
    statement_.restart({});  // Even a loop that does nothing can be cancelled.
    const Jump jump = run_steps(loop.bodies[0], frame);
    if (jump.label.empty() || (jump.label == loop.label && jump.iterates)) return std::nullopt;
    return jump.label == loop.label ? Jump{} : jump;
  }

  Jump run_loop(const ScriptStep& loop, Frame& frame) {
    while (loop.kind != Kind::kWhile || holds(loop.piece, frame)) {
      if (const auto end = run_round(loop, frame)) return *end;
      if (loop.kind == Kind::kRepeat && holds(loop.piece, frame)) break;
    }
    return {};
  }

  Jump run_for(const ScriptStep& loop, Frame& frame) {
    const LocalData rows = query_rows(statement_, prepared(loop.piece, frame));
    for (const Batch& batch : rows.batches) {
      for (RowIndex row = 0; row < batch.rows; ++row) {
        Frame inner(&frame, loop.row_name);
        auto& variables = inner.names.variables;
        for (Value& value : row_values(batch, row))
          variables.push_back({rows.schema[variables.size()].name, std::move(value)});
        if (const auto end = run_round(loop, inner)) return *end;
      }
    }
    return {};
  }

  void run_cursor(const CursorCommand& command, Frame& frame) {
    using enum CursorCommand::Verb;
    const std::string name = backticked(command.name);
    if (!statement_.settings().flag("spark.sql.scripting.cursorEnabled"))
      throw SparkError(ErrorKind::kSpark, "UNSUPPORTED_FEATURE.SQL_CURSOR",
                       "Cursors need spark.sql.scripting.cursorEnabled.");
    if (command.verb == kDeclare) {
      if (frame.cursors.emplace(ascii_lower(command.name[0]), Cursor{command.query}).second) return;
      throw analysis_error("CURSOR_ALREADY_EXISTS", str_cat("The cursor ", name, " already exists."));
    }
    Cursor& cursor = find_cursor(command.name, frame);
    if (command.verb == kOpen) {
      if (cursor.rows)
        throw analysis_error("CURSOR_ALREADY_OPEN", str_cat("The cursor ", name, " is open already."));
      const PlanPtr query = parse_using(statement_, cursor.query, command.arguments);
      if (is_command(*query))
        throw SparkError(ErrorKind::kParse, "PARSE_SYNTAX_ERROR", "A cursor is declared for a query.");
      cursor = {cursor.query, query_rows(statement_, query)};
    } else if (!cursor.rows) {
      throw analysis_error("CURSOR_NOT_OPEN", str_cat("The cursor ", name, " is not open."));
    } else if (command.verb == kClose) {
      cursor.rows.reset();
    } else {
      fetch(cursor, *cursor.rows, command.into);
    }
  }

  void fetch(Cursor& cursor, const LocalData& rows, const std::vector<Names>& into) {
    for (; cursor.batch < rows.batches.size() && cursor.row == rows.batches[cursor.batch].rows;
         cursor.row = 0)
      ++cursor.batch;
    if (cursor.batch == rows.batches.size())
      throw analysis_error("CURSOR_NO_MORE_ROWS", "The cursor has no more rows.");
    std::vector<Value> values = row_values(rows.batches[cursor.batch], cursor.row++);
    const auto target =
        find_variable(into[0], statement_.catalog(), statement_.settings(), statement_.names());
    if (into.size() == 1 && values.size() > 1 && target &&
        target->variable.value.type().is(TypeId::kStruct) &&
        target->variable.value.type().fields().size() == values.size())
      values = {Value::of_items(Type::structure(rows.schema), values)};
    assign_variables(statement_, into, values);
  }

  Statement& statement_;
  const Script& script_;
  LocalData result_;
};
}  // namespace

LocalData run(Statement& statement, const Script& script) { return ScriptRunner(statement, script).run(); }

void run(Statement& /*statement*/, const CursorCommand& /*command*/) {
  throw analysis_error("CURSOR_OUTSIDE_SCRIPT", "A cursor can only be used between BEGIN and END.");
}
}  // namespace skiff
