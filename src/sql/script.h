#pragma once
#include "sql/definitions.h"
#include "sql/parser.h"

// BEGIN ... END, as SQL scripting has it.
namespace skiff {
/// A statement, or an expression as a SELECT of one item.
struct ScriptPiece {
  PlanPtr
      parsed{};  ///< Null if IDENTIFIER needs the variables of the moment: then `text` is parsed each time.
  std::string text{};
};

struct ScriptStep;
using ScriptSteps = std::vector<ScriptStep>;

struct ScriptHandler {
  static constexpr const char* kAnyError = "SQLEXCEPTION";
  static constexpr const char* kNotFound = "NOT FOUND";

  bool exits = true;
  Names conditions{};  ///< In upper case.
  Names sql_states{};
  ScriptSteps body;
};

struct ScriptStep {
  enum class Kind : uint8_t {
    kStatement,
    kBlock,
    kIf,
    kCase,
    kWhile,
    kRepeat,
    kLoop,
    kFor,
    kLeave,
    kIterate
  };

  Kind kind = Kind::kStatement;
  std::string label{};  ///< Its own, in lower case; of kLeave and kIterate, the target's.
  ScriptPiece piece{};  ///< The statement, a loop's condition, the value of CASE or the query of FOR.
  std::vector<ScriptPiece> tests{};   ///< Of kIf and kCase.
  std::vector<ScriptSteps> bodies{};  ///< One; or one for each test, and perhaps one for ELSE.
  std::vector<ScriptHandler> handlers{};
  std::string row_name{};  ///< Of FOR.
};

struct Script {
  ScriptStep block;
  SqlParameters parameters;
  SKIFF_FIELDS(block.label)
};
}  // namespace skiff
