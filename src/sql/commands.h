#pragma once
#include <optional>
#include <string>
#include <vector>

#include "plan/node.h"

// Statements that are not queries. Each is only ever the root of a tree, and the session runs it.
namespace skiff {
struct SourceOption {
  std::string key;
  std::string value;
  SKIFF_FIELDS(key, value)
};

/// A view of `query`; or if that is null, of files in `format`.
struct CreateView {
  std::string name;
  bool global = false;
  bool replace = false;
  PlanPtr query{};
  std::vector<std::string> columns{};
  std::string format{};
  Type schema{};  ///< A struct, or void to infer it.
  std::vector<SourceOption> options{};
  SKIFF_FIELDS(name, global, replace, query, columns, format, schema, options)
};

struct DropView {
  std::vector<std::string> parts;
  bool if_exists;
  SKIFF_FIELDS(parts, if_exists)
};

/// SHOW TABLES and SHOW VIEWS.
struct ShowViews {
  bool as_tables;
  SKIFF_FIELDS(as_tables)
};

/// Without a value it shows the setting; without a key, all that are set.
struct SetSetting {
  std::string key{};
  std::optional<std::string> value{};
  SKIFF_FIELDS(key, value)
};

/// Without a key, all of them.
struct ResetSetting {
  std::string key{};
  SKIFF_FIELDS(key)
};

enum class ExplainMode : uint8_t {
  kSimple,
  kExtended,
  kAnalyze,  ///< Runs the query, and shows what each operator did.
};

struct Explain {
  PlanPtr query;
  ExplainMode mode;
  SKIFF_FIELDS(query, mode)
};

struct Describe {
  PlanPtr query;
  SKIFF_FIELDS(query)
};
}  // namespace skiff
