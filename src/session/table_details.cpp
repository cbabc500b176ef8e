#include "session/table_details.h"

#include <algorithm>
#include <ctime>

#include "catalog/table_files.h"
#include "sources/partition_folders.h"
#include "sql/char_types.h"
#include "types/field_metadata.h"
#include "types/json_string.h"

namespace skiff {
namespace {
std::string formatted_time(int64_t micros, const char* format) {
  const std::time_t seconds = micros / 1'000'000;
  std::tm fields{};
  gmtime_r(&seconds, &fields);
  std::string text(64, '\0');
  text.resize(std::strftime(text.data(), text.size(), format, &fields));
  return text;
}

Detail plain(std::string label, const std::string& text) {
  return {std::move(label), text, json_string(text)};
}

Detail name_list(std::string label, const Names& names) {
  return {
      std::move(label),
      str_cat('[', str_join(names, ", ", [](const std::string& name) { return backticked({name}); }), ']'),
      str_cat('[', str_join(names, ",", json_string), ']')};
}

template <class Pairs>
Detail pair_list(std::string label, const Pairs& pairs) {
  return {std::move(label),
          str_cat('[', str_join(pairs, ", ", [](const auto& pair) { return pair.first + '=' + pair.second; }),
                  ']'),
          str_cat('{',
                  str_join(pairs, ",",
                           [](const auto& pair) {
                             return json_string(pair.first) + ':' + json_string(pair.second);
                           }),
                  '}')};
}

Details times(int64_t created_micros) {
  return {
      {"Created Time", creation_time(created_micros), json_string(formatted_time(created_micros, "%FT%TZ"))},
      plain("Last Access", "UNKNOWN")};
}

Details sizes(std::string label, const Properties& statistics) {
  const auto bytes = statistics.find("bytes");
  const auto rows = statistics.find("rows");
  if (bytes == statistics.end()) return {};
  const bool counted = rows != statistics.end();
  return {
      {std::move(label),
       str_cat(bytes->second, " bytes", counted ? str_cat(", ", rows->second, " rows") : ""),
       str_cat(R"({"size_in_bytes":)", bytes->second, counted ? R"(,"num_rows":)" + rows->second : "", '}')}};
}

Details buckets(const TableDefinition& table) {
  if (table.buckets == 0) return {};
  return {{"Num Buckets", str_cat(table.buckets), str_cat(table.buckets)},
          name_list("Bucket Columns", table.bucket_columns),
          name_list("Sort Columns", table.sort_columns)};
}

Details place(const std::string& location, const TableDefinition& table) {
  Details details{plain("Location", location_uri(location))};
  if (!table.options.empty()) details.push_back(pair_list("Storage Properties", redacted(table.options)));
  return details;
}

Details view_details(const TableDefinition& view) {
  if (view.text.empty()) return {};
  Details details{plain("View Text", view.text)};
  if (!view.is_temporary()) details.push_back(plain("View Original Text", view.text));
  if (view.schema_mode != SchemaMode::kUnbound)
    details.push_back(plain("View Schema Mode", std::string(schema_mode_name(view.schema_mode))));
  details.push_back(plain("View Catalog and Namespace",
                          str_cat(kCatalogName, '.', quote_if_needed(view.context.database))));
  details.push_back(name_list("View Query Output Columns", view.query_columns));
  return details;
}

std::string columns_json(const Schema& columns);

std::string type_json(const Type& type) {
  const auto boolean = [](bool value) { return value ? "true" : "false"; };
  const Schema& fields = type.fields();
  const std::string name = type.name();
  switch (type.id()) {
    case TypeId::kArray:
      return str_cat(R"({"name":"array","element_type":)", type_json(fields[0].type),
                     R"(,"element_nullable":)", boolean(fields[0].nullable), '}');
    case TypeId::kMap:
      return str_cat(R"({"name":"map","key_type":)", type_json(fields[0].type), R"(,"value_type":)",
                     type_json(fields[1].type), R"(,"value_nullable":)", boolean(fields[1].nullable), '}');
    case TypeId::kStruct:
      return str_cat(R"({"name":"struct","fields":)", columns_json(fields), '}');
    case TypeId::kDecimal:
      return str_cat(R"({"name":"decimal","precision":)", type.precision(), R"(,"scale":)", type.scale(),
                     '}');
    case TypeId::kString:
      return str_cat(R"({"name":"string","collation":")", collation_label(type), "\"}");
    case TypeId::kTimestamp:
      return R"({"name":"timestamp_ltz"})";
    case TypeId::kYearMonthInterval:
    case TypeId::kDayTimeInterval: {
      const auto unit = [](IntervalField field) {
        return Type::interval(field, field).sql().substr(sizeof("INTERVAL"));
      };
      return str_cat(R"({"name":"interval","start_unit":")", unit(type.start_field()), R"(","end_unit":")",
                     unit(type.end_field()), "\"}");
    }
    default:
      return str_cat(R"({"name":)", json_string(name), '}');
  }
}

std::string columns_json(const Schema& columns) {
  const auto column_json = [](const Field& column) {
    const auto comment = metadata_text(column.metadata, kCommentKey);
    const auto by_default = metadata_text(column.metadata, kDefaultKey);
    return str_cat(R"({"name":)", json_string(column.name), R"(,"type":)", type_json(column.type),
                   R"(,"nullable":)", column.nullable ? "true" : "false",
                   comment ? R"(,"comment":)" + json_string(*comment) : "",
                   by_default ? R"(,"default":)" + json_string(*by_default) : "", '}');
  };
  return str_cat('[', str_join(columns, ",", column_json), ']');
}
}  // namespace

Details table_details(const Catalog& catalog, const TableDefinition& table) {
  constexpr const char* kKinds[] = {"MANAGED", "EXTERNAL", "VIEW"};
  Details details;
  if (!table.is_temporary()) details.push_back(plain("Catalog", kCatalogName));
  if (!table.database.empty()) details.push_back(plain("Database", table.database));
  details.push_back(plain("Table", table.name));
  details.append_range(times(table.created_micros));
  details.push_back(plain("Created By", "Spark 4.2.0"));
  details.push_back(plain("Type", kKinds[static_cast<int>(table.kind)]));
  if (!table.is_view()) details.push_back(plain("Provider", table.provider));
  details.append_range(buckets(table));
  if (table.comment) details.push_back(plain("Comment", *table.comment));
  if (!table.collation.empty()) details.push_back(plain("Collation", table.collation));
  details.append_range(view_details(table));
  Properties properties = redacted(table.properties);
  if (!table.cluster_columns.empty()) properties["clusteringColumns"] = clustering_json(table);
  if (!properties.empty()) details.push_back(pair_list("Table Properties", properties));
  details.append_range(sizes("Statistics", table.statistics));
  if (!table.is_view()) details.append_range(place(catalog.location(table), table));
  if (table.partition_columns.empty()) return details;
  details.push_back(plain("Partition Provider", "Catalog"));
  details.push_back(name_list("Partition Columns", table.partition_columns));
  return details;
}

Details partition_details(const Catalog& catalog, const TableDefinition& table,
                          const PartitionDefinition& partition) {
  Schema as_text;
  for (const std::string& name : table.partition_columns) as_text.push_back({name, TypeId::kString});
  std::vector<std::pair<std::string, std::string>> values;
  for (const Value& value : partition_folder_values(partition.name, as_text, {}))
    values.emplace_back(as_text[values.size()].name,
                        value.is_null() ? "__HIVE_DEFAULT_PARTITION__" : value.bytes());
  Details details{pair_list("Partition Values", values)};
  details.append_range(place(catalog.location(table, partition), table));
  details.append_range(times(partition.created_micros));
  details.append_range(sizes("Partition Statistics", partition.statistics));
  return details;
}

Details storage_details(const Catalog& catalog, const TableDefinition& table) {
  Details details = buckets(table);
  details.append_range(place(catalog.location(table), table));
  return details;
}

std::string table_json(const Catalog& catalog, const TableDefinition& table,
                       const PartitionDefinition* partition) {
  const std::string database = table.database.empty() ? "session" : table.database;
  Details details{plain("table_name", table.name),
                  plain("catalog_name", table.database.empty() ? "system" : kCatalogName),
                  name_list("namespace", {database}),
                  plain("schema_name", database),
                  {"columns", "", columns_json(table.schema)}};
  if (!table.cluster_columns.empty())
    details.push_back(name_list("clustering_columns", table.cluster_columns));
  if (partition) details.append_range(partition_details(catalog, table, *partition));
  if (!table.is_view()) details.append_range(storage_details(catalog, table));
  details.append_range(table_details(catalog, table));
  if (table.is_view() && !table.is_temporary())
    details.push_back(pair_list("view_creation_spark_configuration", table.context.settings));
  details.push_back(plain("collation", "UTF8_BINARY"));
  Names keys{"catalog", "database", "table"};
  Names members;
  for (const Detail& detail : details) {
    std::string key = ascii_lower(detail.label);
    std::ranges::replace(key, ' ', '_');
    if (std::ranges::contains(keys, key)) continue;
    members.push_back(json_string(key) + ':' + detail.json);
    keys.push_back(key);
  }
  return str_cat('{', str_join(members, ",", std::identity()), '}');
}

std::string clustering_json(const TableDefinition& table) {
  return str_cat('[',
                 str_join(table.cluster_columns, ",",
                          [](const std::string& name) { return str_cat('[', json_string(name), ']'); }),
                 ']');
}

Properties redacted(Properties properties) {
  constexpr std::string_view kSecrets[] = {"secret", "password", "token", "access.key", "accesskey", "url"};
  for (auto& [key, value] : properties) {
    const std::string both = ascii_lower(str_cat(key, ' ', value));
    if (std::ranges::any_of(kSecrets, [&](std::string_view word) { return both.contains(word); }))
      value = "*********(redacted)";
  }
  return properties;
}

std::string creation_time(int64_t micros) { return formatted_time(micros, "%a %b %d %T UTC %Y"); }

std::string_view schema_mode_name(SchemaMode mode) {
  constexpr std::string_view kNames[] = {"COMPENSATION", "BINDING", "TYPE EVOLUTION", "EVOLUTION", ""};
  return kNames[static_cast<int>(mode)];
}

std::string collation_label(const Type& type) {
  const std::string name = type.name();
  return type.collation() == kBinaryCollation ? "UTF8_BINARY" : name.substr(name.rfind(' ') + 1);
}
}  // namespace skiff
