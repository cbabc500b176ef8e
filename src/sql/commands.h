#pragma once
#include <optional>
#include <string>
#include <vector>

#include "plan/node.h"

// Statements that are not queries. Each is only ever the root of a tree, and the session runs it.
namespace skiff {
struct SetCatalog {
  std::vector<std::string> name;
  SKIFF_FIELDS(name)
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
  kCodegen,
  kCost,
  kFormatted,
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
