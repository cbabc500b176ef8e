#include "sql/script_parser.h"

#include <algorithm>
#include <span>

#include "errors/sql_states.h"
#include "sql/command_parser.h"
#include "types/text_cursor.h"

namespace skiff {
namespace {
using Kind = ScriptStep::Kind;

/// The parts of a block, in the order in which they must come.
enum class Section : uint8_t { kVariables, kCursors, kHandlers, kStatements };

bool is_plain_name(std::string_view name) {
  return std::ranges::all_of(name,
                             [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; });
}
}  // namespace

void ScriptParser::fail(std::string_view condition, std::string_view message) const {
  throw SparkError(ErrorKind::kSpark, condition, message).at(in_.origin_from(in_.position()));
}

PlanPtr ScriptParser::script() {
  if (!in_.settings().flag("spark.sql.scripting.enabled", true))
    fail("UNSUPPORTED_FEATURE.SQL_SCRIPTING", "Scripts need spark.sql.scripting.enabled.");
  const size_t first = in_.position();
  grammar_.deferred_identifiers_ = 0;
  ScriptStep top{.label = new_label("", false)};
  block(top);
  return grammar_.plan(first, Script{std::move(top), {.named = grammar_.parameters_.named}});
}

ScriptPiece ScriptParser::piece(std::string_view prefix, FunctionRef<PlanPtr()> read) {
  const size_t first = in_.position();
  const auto earlier = grammar_.deferred_identifiers_;
  const PlanPtr parsed = read();
  if (grammar_.deferred_identifiers_ == earlier) return {parsed};
  return {nullptr, str_cat(prefix, in_.text_from(first))};
}

ScriptPiece ScriptParser::expression() {
  const size_t first = in_.position();
  return piece("SELECT ",
               [&] { return grammar_.plan(first, UnresolvedSelect{nullptr, {grammar_.expression()}}); });
}

std::string ScriptParser::new_label(std::string name, bool of_loop) {
  if (name.starts_with("sys") || name == "session")
    fail("LABEL_OR_FOR_VARIABLE_NAME_FORBIDDEN", str_cat("The name ", name, " is reserved."));
  if (name.empty()) name = str_cat("block-", ++unnamed_);
  if (std::ranges::contains(labels_, name, &Label::name))
    fail("LABEL_OR_FOR_VARIABLE_ALREADY_EXISTS",
         str_cat("The name ", name, " is already that of a label or a row."));
  labels_.push_back({name, of_loop});
  return name;
}

std::string ScriptParser::sql_state() {
  in_.accept("value");
  std::string state = ascii_upper(in_.string());
  if (state.size() != 5 || !is_plain_name(state) || state.contains('_') || state.starts_with("00") ||
      state.starts_with("01") || state.starts_with("XX"))
    fail("INVALID_SQLSTATE", str_cat("'", state, "' is not the SQLSTATE of an error."));
  return state;
}

void ScriptParser::declare_condition(size_t enclosing) {
  const std::string name = ascii_upper(in_.name());
  in_.expect("condition");
  if (in_.accept_all({"for", "sqlstate"})) sql_state();
  if (!is_plain_name(name))
    fail("INVALID_ERROR_CONDITION_DECLARATION.SPECIAL_CHARACTER_FOUND",
         "A condition's name has letters, digits and _.");
  if (std::ranges::contains(std::span(conditions_).subspan(enclosing), name))
    fail("DUPLICATE_CONDITION_IN_SCOPE", str_cat("The condition ", name, " is declared twice."));
  conditions_.push_back(name);
}

ScriptHandler ScriptParser::handler(const std::vector<ScriptHandler>& earlier) {
  ScriptHandler handler;
  handler.exits = in_.next().text == "exit";
  if (!handler.exits && !in_.settings().flag("spark.sql.scripting.continueHandlerEnabled"))
    fail("UNSUPPORTED_FEATURE.CONTINUE_EXCEPTION_HANDLER",
         "CONTINUE needs spark.sql.scripting.continueHandlerEnabled.");
  in_.expect("handler");
  in_.expect("for");
  const auto add = [&](Names ScriptHandler::* list, std::string_view what, const std::string& name) {
    if (std::ranges::contains(handler.*list, name))
      fail(str_cat("INVALID_HANDLER_DECLARATION.DUPLICATE_", what, "_IN_HANDLER_DECLARATION"),
           name + " is listed twice.");
    if (std::ranges::any_of(
            earlier, [&](const ScriptHandler& other) { return std::ranges::contains(other.*list, name); }))
      fail(str_cat("DUPLICATE_EXCEPTION_HANDLER.", what), name + " has a handler already.");
    (handler.*list).push_back(name);
  };
  bool general = false;
  bool specific = false;
  do {
    if (in_.accept("sqlstate")) {
      add(&ScriptHandler::sql_states, "SQLSTATE", sql_state());
      specific = true;
    } else if (const bool any = in_.accept("sqlexception"); any || in_.accept_all({"not", "found"})) {
      add(&ScriptHandler::conditions, "CONDITION", any ? ScriptHandler::kAnyError : ScriptHandler::kNotFound);
      general = true;
    } else {
      const std::string name = ascii_upper(str_join(in_.multipart_name(), ".", std::identity()));
      if (sql_state_of(name).empty() && !std::ranges::contains(conditions_, name))
        fail("INVALID_HANDLER_DECLARATION.CONDITION_NOT_FOUND", str_cat("There is no condition ", name, '.'));
      add(&ScriptHandler::conditions, "CONDITION", name);
      specific = true;
    }
  } while (in_.accept(","));
  if (general && specific)
    fail("INVALID_HANDLER_DECLARATION.INVALID_CONDITION_COMBINATION",
         "SQLEXCEPTION and NOT FOUND go with no other condition.");
  handler.body.push_back(step());
  return handler;
}

ScriptSteps ScriptParser::steps(ScriptStep* block) {
  ScriptSteps all;
  const size_t conditions = conditions_.size();
  Section section = Section::kVariables;
  const auto enter = [&](Section next, std::string_view condition, std::string_view what) {
    if (!block || next < section) {
      fail(condition, str_cat(what,
                              " cannot be declared here: a block begins with its variables and conditions, "
                              "then cursors, then handlers."));
    }
    section = next;
  };
  while (!in_.at_any({"end", "else", "elseif", "when", "until"}) || (all.empty() && !block)) {
    if (!in_.at("declare")) {
      section = Section::kStatements;
      all.push_back(step());
    } else if (in_.at("handler", 2) && in_.at_any({"exit", "continue"}, 1)) {
      enter(Section::kHandlers, "INVALID_HANDLER_DECLARATION.WRONG_PLACE_OF_DECLARATION", "A handler");
      in_.next();
      block->handlers.push_back(handler(block->handlers));
    } else if (in_.at("condition", 2) && in_.at_any({";", "for"}, 3)) {
      enter(Section::kVariables, "INVALID_ERROR_CONDITION_DECLARATION.NOT_AT_START_OF_COMPOUND_STATEMENT",
            "A condition");
      in_.next();
      declare_condition(conditions);
    } else {
      if (in_.at_any({"cursor", "asensitive", "insensitive"}, 2) && in_.at_any({"for", "cursor"}, 3)) {
        enter(Section::kCursors, "INVALID_CURSOR_DECLARATION", "A cursor");
      } else {
        enter(Section::kVariables,
              str_cat("INVALID_VARIABLE_DECLARATION.", block ? "ONLY_AT_BEGINNING" : "NOT_ALLOWED_IN_SCOPE"),
              "A variable");
      }
      all.push_back(step());
    }
    in_.expect(";");
  }
  conditions_.resize(conditions);
  return all;
}

void ScriptParser::block(ScriptStep& step) {
  step.kind = Kind::kBlock;
  in_.expect("begin");
  in_.accept_all({"not", "atomic"});
  step.bodies.push_back(steps(&step));
  in_.expect("end");
}

void ScriptParser::loop(ScriptStep& step) {
  const std::string word = in_.next().text;
  if (word == "while") {
    step.kind = Kind::kWhile;
    step.piece = expression();
    in_.expect("do");
  } else if (word == "for") {
    step.kind = Kind::kFor;
    const bool named = in_.at("as", 1);
    step.row_name = new_label(named ? ascii_lower(in_.name()) : "", false);
    if (named) in_.next();
    step.piece = piece("", [&] { return grammar_.query(); });
    in_.expect("do");
  } else {
    step.kind = word == "loop" ? Kind::kLoop : Kind::kRepeat;
  }
  step.bodies.push_back(steps());
  if (step.kind == Kind::kRepeat) {
    in_.expect("until");
    step.piece = expression();
  }
  in_.expect("end");
  in_.expect(word);
}

ScriptStep ScriptParser::labelled() {
  std::string name;
  if (in_.at(":", 1)) {
    name = ascii_lower(in_.name());
    in_.next();
  }
  if (!in_.at_any({"begin", "while", "repeat", "loop", "for"})) in_.fail_syntax("BEGIN or a loop");
  const size_t enclosing = labels_.size();
  ScriptStep step{.label = new_label(name, !in_.at("begin"))};
  if (in_.at("begin")) {
    block(step);
  } else {
    loop(step);
  }
  labels_.resize(enclosing);
  if (!in_.at_name()) return step;
  const std::string closing = ascii_lower(in_.name());
  if (closing == name) return step;
  fail(name.empty() ? "END_LABEL_WITHOUT_BEGIN_LABEL" : "LABELS_MISMATCH",
       str_cat("The label ", closing, " ends what it did not begin."));
}

ScriptStep ScriptParser::branches() {
  const bool is_if = in_.next().text == "if";
  ScriptStep step{.kind = is_if || in_.at("when") ? Kind::kIf : Kind::kCase};
  if (step.kind == Kind::kCase) step.piece = expression();
  if (!is_if) in_.expect("when");
  do {
    step.tests.push_back(expression());
    in_.expect("then");
    step.bodies.push_back(steps());
  } while (in_.accept(is_if ? "elseif" : "when"));
  if (in_.accept("else")) step.bodies.push_back(steps());
  in_.expect("end");
  in_.expect(is_if ? "if" : "case");
  return step;
}

ScriptStep ScriptParser::jump() {
  const ScriptStep step{in_.next().text == "leave" ? Kind::kLeave : Kind::kIterate, ascii_lower(in_.name())};
  const auto label = std::ranges::find(labels_, step.label, &Label::name);
  if (label == labels_.end())
    fail("INVALID_LABEL_USAGE.DOES_NOT_EXIST",
         str_cat("Nothing around this statement has the label ", step.label, '.'));
  if (step.kind == Kind::kIterate && !label->of_loop)
    fail("INVALID_LABEL_USAGE.ITERATE_IN_COMPOUND", "ITERATE needs the label of a loop.");
  return step;
}

ScriptStep ScriptParser::step() {
  const TokenCursor::Nesting nesting(in_);
  if (in_.at(":", 1) && in_.at_any({"begin", "while", "repeat", "loop", "for"}, 2)) return labelled();
  if (in_.at_any({"begin", "while", "repeat", "loop", "for"})) return labelled();
  if (in_.at_any({"if", "case"})) return branches();
  if (in_.at_any({"leave", "iterate"})) return jump();
  const bool assigns =
      in_.at("set") && (in_.at("(", 1) || in_.at_any({"=", "."}, 2) || in_.at("identifier", 1));
  if (!assigns) return {.piece = piece("", [&] { return grammar_.statement(); })};
  in_.next();
  return {.piece = piece("SET VAR ", [&] { return CommandParser(grammar_).set_variables(); })};
}
}  // namespace skiff
