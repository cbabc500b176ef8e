#pragma once
#include "sql/definitions.h"

// The statements on databases, tables and views. As in commands.h, each is only ever the root of a tree.
namespace skiff {
enum class IfExists : uint8_t { kFail, kIgnore, kReplace };

struct PartitionValue {
  std::string column;
  bool is_given = false;
  std::optional<std::string> text{};  ///< Empty for NULL.
};
using PartitionSpec = std::vector<PartitionValue>;

struct CreateDatabase {
  Names name;
  DatabaseDefinition database;
  IfExists if_exists;
  SKIFF_FIELDS(name)
};

/// Sets those that are given.
struct AlterDatabase {
  Names name;
  Properties properties{};
  Names unset{};
  std::optional<std::string> location{};
  std::optional<std::string> comment{};
  std::optional<std::string> collation{};
  SKIFF_FIELDS(name)
};

struct DropDatabase {
  Names name;
  bool if_exists;
  bool cascade;
  SKIFF_FIELDS(name)
};

struct UseDatabase {
  Names name;
  bool may_be_catalog;
  SKIFF_FIELDS(name)
};

struct CreateTable {
  Names name;
  TableDefinition table{};
  IfExists if_exists = IfExists::kFail;
  PlanPtr query{};
  Names like{};
  SKIFF_FIELDS(name, query)
};

enum class ViewLifetime : uint8_t { kStored, kSession, kGlobal };

/// The view's `schema` holds the names and comments that were listed, if any. Without a query it is a view
/// of the files that its provider and options give.
struct CreateView {
  Names name;
  TableDefinition view{};
  ViewLifetime lifetime = ViewLifetime::kStored;
  IfExists if_exists = IfExists::kFail;
  PlanPtr query{};
  SKIFF_FIELDS(name, query)
};

struct DropTable {
  Names name;
  bool is_view;
  bool if_exists;
  SKIFF_FIELDS(name)
};

struct TruncateTable {
  Names name;
  PartitionSpec partition;
  SKIFF_FIELDS(name)
};

struct InsertTarget {
  Names name{};  ///< Empty for INSERT OVERWRITE DIRECTORY.
  PlanPtr query{};
  bool overwrite = false;
  PartitionSpec partition{};
  bool if_partition_absent = false;
  Names columns{};
  bool by_name = false;
  Properties options{};
  std::string directory_format{};
  SKIFF_FIELDS(name, query)
};

struct Insert {
  std::vector<InsertTarget> targets;
  SKIFF_FIELDS(targets)
};

/// What only tables of other catalogs can do, such as UPDATE. It fails once the table is found.
struct RefusedTableOperation {
  Names name;
  std::string operation;
  SKIFF_FIELDS(name)
};

struct RenameTable {
  Names name;
  bool is_view;
  Names to;
  SKIFF_FIELDS(name)
};

/// Sets those that are given.
struct AlterTable {
  Names name;
  bool is_view = false;
  Properties properties{};
  Names unset{};
  Properties options{};
  std::optional<std::string> location{};
  PartitionSpec partition{};  ///< Whose location it is.
  std::optional<std::optional<std::string>> comment{};
  std::optional<std::string> collation{};
  std::optional<Names> cluster_columns{};
  SKIFF_FIELDS(name)
};

/// A new query, or else a new mode.
struct AlterView {
  Names name;
  PlanPtr query{};
  std::string text{};
  SchemaMode schema_mode = SchemaMode::kCompensation;
  SKIFF_FIELDS(name, query)
};

struct AddColumns {
  Names name;
  Schema columns;
  SKIFF_FIELDS(name)
};

struct AlterColumn {
  Names name;
  Names column;
  std::optional<Type> type{};
  std::optional<std::string> comment{};
  std::optional<std::optional<std::string>> default_text{};
  SKIFF_FIELDS(name)
};

struct AddPartitions {
  Names name;
  std::vector<std::pair<PartitionSpec, std::string>> located;
  bool if_absent;
  SKIFF_FIELDS(name)
};

struct DropPartitions {
  Names name;
  std::vector<PartitionSpec> partitions;
  bool if_exists;
  SKIFF_FIELDS(name)
};

struct RenamePartition {
  Names name;
  PartitionSpec from;
  PartitionSpec to;
  SKIFF_FIELDS(name)
};

struct RepairTable {
  Names name;
  bool add = true;
  bool drop = false;
  SKIFF_FIELDS(name)
};

struct AnalyzeTable {
  Names name;  ///< Of a database, if `whole_database`.
  bool whole_database = false;
  PartitionSpec partition{};
  bool scan = true;
  std::optional<Names> columns{};  ///< None listed means all.
  SKIFF_FIELDS(name)
};

/// Files are listed anew for each query, so this only checks the name, if it has one.
struct RefreshTable {
  Names name;
  SKIFF_FIELDS(name)
};

/// The SHOW statements that list what a database or the catalog holds.
struct ShowObjects {
  enum class What : uint8_t { kCatalogs, kCurrentDatabase, kDatabases, kTables, kViews, kTableDetails };
  What what;
  Names database{};
  std::optional<std::string> pattern{};
  PartitionSpec partition{};
  SKIFF_FIELDS(database)
};

/// The SHOW statements on one table.
struct ShowTable {
  enum class What : uint8_t { kColumns, kProperties, kPartitions, kDefinition, kHiveDefinition };
  What what;
  Names name{};
  std::optional<std::string> property{};
  PartitionSpec partition{};
  SKIFF_FIELDS(name)
};

struct DescribeDatabase {
  Names name;
  bool extended;
  SKIFF_FIELDS(name)
};

struct DescribeTable {
  Names name;
  bool extended = false;
  PartitionSpec partition{};
  Names column{};
  bool as_json = false;
  SKIFF_FIELDS(name)
};
}  // namespace skiff
