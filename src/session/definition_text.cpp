#include "catalog/table_files.h"
#include "session/descriptions.h"
#include "session/table_details.h"
#include "types/field_metadata.h"

// SHOW CREATE TABLE.
namespace skiff {
namespace {
std::string quoted(std::string_view text) {
  std::string out = "'";
  for (const char letter : text) out += letter == '\'' ? "\\'" : std::string(1, letter);
  return out + '\'';
}

std::string comment_of(const Field& column) {
  const auto comment = metadata_text(column.metadata, kCommentKey);
  return comment ? " COMMENT " + quoted(*comment) : "";
}

/// Every string has its collation spelled out, so that no default can change it.
std::string type_text(const Type& type) {
  if (type.is(TypeId::kString))
    return str_cat(Type::string(kBinaryCollation, type.length_limit(), type.length()).sql(), " COLLATE ",
                   collation_label(type));
  if (!type.is_nested()) return type.sql();
  const auto inner = [&](const Field& field) {
    if (!type.is(TypeId::kStruct)) return type_text(field.type);
    return str_cat(quote_if_needed(field.name), ": ", type_text(field.type), comment_of(field));
  };
  const std::string sql = type.sql();
  return str_cat(sql.substr(0, sql.find('<') + 1), str_join(type.fields(), ", ", inner), '>');
}

template <class Items, class Fn>
std::string lines(const Items& items, const Fn& text_of) {
  return str_cat("(\n  ", str_join(items, ",\n  ", text_of), ")\n");
}

std::string properties_clause(std::string_view keyword, const Properties& properties) {
  if (properties.empty()) return "";
  return str_cat(keyword, ' ', lines(redacted(properties), [](const auto& pair) {
                   return quoted(pair.first) + " = " + quoted(pair.second);
                 }));
}

std::string names_clause(std::string_view keywords, const Names& names) {
  return names.empty() ? "" : str_cat(keywords, " (", str_join(names, ", ", quote_if_needed), ")\n");
}
}  // namespace

std::string create_statement(const Catalog& catalog, const TableDefinition& table) {
  const auto column_text = [&](const Field& column) {
    const auto by_default = metadata_text(column.metadata, kDefaultKey);
    if (table.is_view()) return quote_if_needed(column.name) + comment_of(column);
    return str_cat(quote_if_needed(column.name), ' ', type_text(column.type),
                   by_default ? " DEFAULT " + *by_default : "", comment_of(column));
  };
  std::string text = str_cat(table.is_view() ? "CREATE VIEW " : "CREATE TABLE spark_catalog.",
                             quote_if_needed(table.database), '.', quote_if_needed(table.name), ' ',
                             lines(table.schema, column_text));
  if (!table.is_view()) text += str_cat("USING ", table.provider, '\n');
  text += properties_clause("OPTIONS", table.options);
  text += names_clause("PARTITIONED BY", table.partition_columns) +
          names_clause("CLUSTER BY", table.cluster_columns);
  text += names_clause("CLUSTERED BY", table.bucket_columns) + names_clause("SORTED BY", table.sort_columns);
  if (table.buckets != 0) text += str_cat("INTO ", table.buckets, " BUCKETS\n");
  if (table.comment) text += str_cat("COMMENT ", quoted(*table.comment), '\n');
  if (!table.collation.empty()) text += str_cat("DEFAULT COLLATION ", table.collation, '\n');
  if (table.kind == TableKind::kExternal)
    text += str_cat("LOCATION ", quoted(location_uri(catalog.location(table))), '\n');
  text += properties_clause("TBLPROPERTIES", table.properties);
  if (!table.is_view()) return text;
  if (table.schema_mode != SchemaMode::kUnbound)
    text += str_cat("WITH SCHEMA ", schema_mode_name(table.schema_mode), '\n');
  return str_cat(text, "AS ", table.text, '\n');
}
}  // namespace skiff
