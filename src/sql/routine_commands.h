#pragma once
#include "sql/table_commands.h"

// The statements on functions, variables and cursors.
namespace skiff {
struct CreateFunction {
  Names name;
  RoutineDefinition routine{};
  bool temporary = false;
  IfExists if_exists = IfExists::kFail;
  std::optional<bool> deterministic{};
  std::optional<bool> reads_data{};
  SKIFF_FIELDS(name)
};

struct DropFunction {
  Names name;
  bool temporary;
  bool if_exists;
  SKIFF_FIELDS(name)
};

/// Definitions are read anew for each query, so this only checks the name.
struct RefreshFunction {
  Names name;
  SKIFF_FIELDS(name)
};

struct ShowFunctions {
  bool built_in = true;
  bool defined = true;
  Names database{};
  std::optional<std::string> pattern{};
  SKIFF_FIELDS(database)
};

struct DescribeFunction {
  Names name;
  bool extended;
  SKIFF_FIELDS(name)
};

/// An entry of one part is a keyword, such as `current_schema`.
struct SetPath {
  std::vector<Names> entries;
  SKIFF_FIELDS(entries)
};

struct DeclareVariables {
  std::vector<Names> names{};
  bool replace = false;
  std::optional<Type> type{};
  ExprPtr by_default{};
  SKIFF_FIELDS(names, by_default)
};

struct DropVariable {
  Names name;
  bool if_exists;
  SKIFF_FIELDS(name)
};

struct SetVariables {
  std::vector<Names> names{};
  PlanPtr row{};
  SKIFF_FIELDS(names, row)
};

struct ExecuteImmediate {
  ExprPtr text;
  std::vector<Names> into{};
  Exprs arguments{};
  SKIFF_FIELDS(text, arguments)
};

struct CursorCommand {
  enum class Verb : uint8_t { kDeclare, kOpen, kFetch, kClose };
  Verb verb;
  Names name;
  std::string query{};
  Exprs arguments{};
  std::vector<Names> into{};
  SKIFF_FIELDS(name, arguments)
};
}  // namespace skiff
