#pragma once
#include "catalog/catalog.h"

// What DESCRIBE EXTENDED, its JSON form and SHOW TABLE EXTENDED tell of a table besides its columns.
namespace skiff {
struct Detail {
  std::string label;
  std::string text;
  std::string json;
};
using Details = std::vector<Detail>;

Details table_details(const Catalog& catalog, const TableDefinition& table);
Details partition_details(const Catalog& catalog, const TableDefinition& table,
                          const PartitionDefinition& partition);
/// Its buckets, location and options.
Details storage_details(const Catalog& catalog, const TableDefinition& table);
/// `partition` may be null.
std::string table_json(const Catalog& catalog, const TableDefinition& table,
                       const PartitionDefinition* partition);
std::string clustering_json(const TableDefinition& table);

/// Hides what looks like a secret.
Properties redacted(Properties properties);
/// "Sat Jan 02 11:44:44 UTC 2027"
std::string creation_time(int64_t micros);
std::string_view schema_mode_name(SchemaMode mode);
/// "UTF8_BINARY" for a plain string.
std::string collation_label(const Type& type);
}  // namespace skiff
