#include "connect/writes.h"

#include "session/command_runner.h"
#include "session/python_sources.h"
#include "session/tables.h"

namespace skiff {
namespace {
SaveMode save_mode(proto::WriteOperation::SaveMode mode) {
  switch (mode) {
    case proto::WriteOperation::SAVE_MODE_APPEND:
      return SaveMode::kAppend;
    case proto::WriteOperation::SAVE_MODE_OVERWRITE:
      return SaveMode::kOverwrite;
    case proto::WriteOperation::SAVE_MODE_IGNORE:
      return SaveMode::kIgnore;
    default:
      return SaveMode::kErrorIfExists;
  }
}

template <class Map>
Properties properties_of(const Map& given) {
  return {given.begin(), given.end()};
}

void write_table(Statement& statement, const proto::WriteOperation& write, const PlanPtr& rows) {
  const Names name = parse_identifier(write.table().table_name());
  TableDefinition table{.provider = write.source(),
                        .options = properties_of(write.options()),
                        .partition_columns = strings_of(write.partitioning_columns()),
                        .cluster_columns = strings_of(write.clustering_columns()),
                        .bucket_columns = strings_of(write.bucket_by().bucket_column_names()),
                        .sort_columns = strings_of(write.sort_column_names()),
                        .buckets = write.bucket_by().num_buckets()};
  if (write.table().save_method() != proto::WriteOperation::SaveTable::TABLE_SAVE_METHOD_INSERT_INTO) {
    save_as_table(statement, {.name = name, .table = std::move(table), .query = rows},
                  save_mode(write.mode()));
    return;
  }
  if (!table.partition_columns.empty())
    throw analysis_error("_LEGACY_ERROR_TEMP_1309",
                         "insertInto takes the table's partitions, not those of partitionBy.");
  if (write.has_bucket_by()) throw analysis_error("_LEGACY_ERROR_TEMP_1312", "insertInto takes no bucketBy.");
  run(statement, Insert{{{.name = name,
                          .query = rows,
                          .overwrite = save_mode(write.mode()) == SaveMode::kOverwrite,
                          .options = table.options}}});
}
}  // namespace

void run_write(Statement& statement, const proto::WriteOperation& write, const PlanPtr& rows) {
  if (!write.sort_column_names().empty() && !write.has_bucket_by())
    throw analysis_error("SORT_BY_WITHOUT_BUCKETING", "sortBy needs bucketBy.");
  if (write.has_table()) {
    write_table(statement, write, rows);
    return;
  }
  if (ascii_lower(write.source()) == "noop") return statement.run(rows, [](const Batch&) {});
  if (write.has_bucket_by()) throw analysis_error("_LEGACY_ERROR_TEMP_1312", "bucketBy needs saveAsTable.");
  FileWrite target{
      .format = write.has_source() ? write.source() : statement.setting("spark.sql.sources.default"),
      .path = write.path(),
      .mode = save_mode(write.mode()),
      .partition_by = strings_of(write.partitioning_columns()),
      .options = source_options(write.options())};
  if (const auto path = target.options.extract("path"); path && !write.has_path())
    target.path = path.mapped();
  if (!write_python_source(statement, rows, target)) statement.write(rows, std::move(target));
}

void run_write(Statement& statement, const proto::WriteOperationV2& write, const PlanPtr& rows) {
  using Write = proto::WriteOperationV2;
  const Names name = parse_identifier(write.table_name());
  TableDefinition table{.properties = properties_of(write.table_properties()),
                        .provider = write.provider(),
                        .options = properties_of(write.options()),
                        .cluster_columns = strings_of(write.clustering_columns())};
  for (const proto::Expression& column : write.partitioning_columns()) {
    if (!column.has_unresolved_attribute()) {
      throw SparkError(ErrorKind::kUnsupportedOperation, "UNSUPPORTED_PARTITION_TRANSFORM",
                       "A table of files is partitioned by plain columns.");
    }
    table.partition_columns.push_back(
        parse_column_name(column.unresolved_attribute().unparsed_identifier()).back());
  }
  if (write.mode() == Write::MODE_CREATE) {
    run(statement, CreateTable{.name = name, .table = std::move(table), .query = rows});
  } else if (write.mode() == Write::MODE_REPLACE || write.mode() == Write::MODE_CREATE_OR_REPLACE) {
    throw analysis_error(
        "UNSUPPORTED_FEATURE.TABLE_OPERATION",
        "A table of files cannot be replaced by writeTo. Use saveAsTable with the mode overwrite.");
  } else {
    statement.catalog().table_of_files(name, statement.settings());
    throw analysis_error("_LEGACY_ERROR_TEMP_1012",
                         "writeTo only creates a table of files. Add rows with insertInto.");
  }
}
}  // namespace skiff
