#pragma once
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "plan/node.h"

// What CREATE statements define, and the catalog keeps.
namespace skiff {
using Names = std::vector<std::string>;
using Properties = std::map<std::string, std::string, std::less<>>;

struct DatabaseDefinition {
  std::string name{};
  std::string comment{};
  std::string location{};  ///< Empty for its usual place in the warehouse.
  std::string collation{};
  Properties properties{};
};

/// What the SQL text of a view or a function meant when it was written.
struct TextContext {
  std::string database{};
  Properties settings{};
};

enum class TableKind : uint8_t { kManaged, kExternal, kView };

/// What a view does when the columns of its query change.
enum class SchemaMode : uint8_t { kCompensation, kBinding, kTypeEvolution, kEvolution, kUnbound };

/// A table or a view. The metadata of a column holds its comment and its default.
struct TableDefinition {
  std::string database{};  ///< Empty for a temporary view.
  std::string name{};
  TableKind kind = TableKind::kManaged;
  Schema schema{};  ///< The partition columns are last.
  std::optional<std::string> comment{};
  std::string collation{};
  Properties properties{};
  int64_t created_micros = 0;

  std::string provider{};
  std::string location{};  ///< Empty for its usual place in its database.
  Properties options{};
  Names partition_columns{};
  Names cluster_columns{};
  Names bucket_columns{};
  Names sort_columns{};
  int64_t buckets = 0;
  Names backfilled_columns{};  ///< Added with a default, which older files lack.
  Properties statistics{};     ///< From ANALYZE: "bytes", "rows", and "<figure> <column>".

  std::string text{};  ///< Empty for the view of a DataFrame or of files.
  TextContext context{};
  SchemaMode schema_mode = SchemaMode::kCompensation;
  Names query_columns{};
  PlanPtr plan{};  ///< Of a temporary view: its parsed text, or else a resolved plan.

  bool is_view() const { return kind == TableKind::kView; }
  bool is_temporary() const { return plan != nullptr; }
};

struct PartitionDefinition {
  std::string name{};      ///< Its folders, as in `year=2024/month=1`.
  std::string location{};  ///< Empty for `name` below the table.
  int64_t created_micros = 0;
  Properties statistics{};
};

/// A function that is written in SQL. The metadata of a parameter holds its comment and its default.
struct RoutineDefinition {
  std::string database{};  ///< Empty for a temporary one.
  std::string name{};
  Schema parameters{};
  bool gives_table = false;
  Schema results{};  ///< One, unless it gives a table. Empty until they are inferred.
  std::string text{};
  bool is_query = false;
  std::optional<std::string> comment{};
  std::string collation{};
  bool deterministic = true;
  bool reads_data = false;
  TextContext context{};
  int64_t created_micros = 0;
};

constexpr std::string_view kCommentKey = "comment";
constexpr std::string_view kDefaultKey = "CURRENT_DEFAULT";
constexpr std::string_view kFirstDefaultKey = "EXISTS_DEFAULT";
}  // namespace skiff
