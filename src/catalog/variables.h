#pragma once
#include "catalog/name_rules.h"
#include "sql/definitions.h"
#include "types/sql_settings.h"
#include "types/value.h"

namespace skiff {
class Catalog;

struct Variable {
  std::string name;
  Value value{};         ///< Of the variable's type, even if it is null.
  ExprPtr by_default{};  ///< Unresolved; or null.
  ExprPtr argument{};    ///< Of a function's parameter: what it stands for, resolved.
};

/// The variables of one block of a script, or the parameters of a function.
struct LocalNames {
  LocalNames* enclosing = nullptr;
  std::string label{};  ///< What qualifies them.
  std::vector<Variable> variables{};
  bool of_table_function = false;

  /// Among its own.
  Variable* find(const std::string& name);
};

struct VariableMatch {
  Variable variable;
  LocalNames* owner;  ///< Null for a variable of the session.
};

/// The variable that all of `parts` name: the innermost local one, else the session's.
std::optional<VariableMatch> find_variable(const Names& parts, const Catalog& catalog,
                                           const SqlSettings& settings, const NameRules& names);
}  // namespace skiff
