#include "databases/database_writer.h"

#include <algorithm>
#include <random>

#include "databases/database.h"
#include "errors/spark_error.h"
#include "formats/file_format.h"
#include "vector/rearrange.h"

// Unless rows are only added, they go to a new table, which takes the old one's place or rows in a last step.
// So the old table stays readable meanwhile, by the same query too.
namespace skiff::database {
namespace {
/// Where the last part of a name such as `schema."a.b"` begins.
size_t last_name_start(std::string_view table) {
  size_t start = 0;
  char closing = 0;
  for (size_t at = 0; at < table.size(); ++at) {
    if (closing != 0) {
      if (table[at] == closing) closing = 0;
    } else if (table[at] == '.') {
      start = at + 1;
    } else if (table[at] == '"' || table[at] == '`' || table[at] == '[') {
      closing = table[at] == '[' ? ']' : table[at];
    }
  }
  return start;
}

/// Nothing if it cannot be read. If it does exist, creating it then fails.
std::optional<Schema> columns_of_table(Connection& connection, const std::string& table) try {
  Schema schema;
  for (const ResultColumn& column : connection.describe(str_cat("SELECT * FROM ", table, " WHERE 1 = 0")))
    schema.push_back(column.field);
  return schema;
} catch (const std::runtime_error&) {
  return std::nullopt;
}

class DatabaseWriter final : public Writer {
 public:
  DatabaseWriter(Database database, std::unique_ptr<Connection> connection, std::string table)
      : database_(std::move(database)), connection_(std::move(connection)), table_(std::move(table)) {}
  DatabaseWriter(const DatabaseWriter&) = delete;

  // Not every database undoes a CREATE.
  ~DatabaseWriter() override {
    connection_ = nullptr;
    try {
      if (!staged_.empty()) database_.connect()->execute("DROP TABLE " + staged_);
    } catch (const std::exception&) {
      return;
    }
  }

  void start(const Schema& schema, const std::optional<Schema>& old, SaveMode mode, const Options& options) {
    replaces_ = old && mode == SaveMode::kOverwrite;
    truncates_ = replaces_ && options.flag({"truncate"}, false);
    cascades_ = options.flag({"cascadeTruncate"}, false);
    const bool keeps_table = old && (!replaces_ || truncates_);
    for (const Field& field : schema) {
      names_.push_back(
          connection_->quote_name(keeps_table ? name_in(*old, field, options.settings()) : field.name));
      columns_.push_back(connection_->written_column(field));
    }
    connection_->begin();
    if (!old || replaces_) {
      staged_ = str_cat(table_.substr(0, last_name_start(table_)), "skiff_", std::random_device()());
      connection_->execute(
          str_cat("CREATE TABLE ", staged_,
                  truncates_ ? str_cat(" AS SELECT ", column_list(), " FROM ", table_, " WHERE 1 = 0")
                             : definition(schema, options)));
    }
    connection_->start_insert(staged_.empty() ? table_ : staged_, names_, columns_);
  }

  size_t chunk_bytes() const override { return size_t{1} << 20; }

  std::unique_ptr<Chunk> encode(std::vector<Batch> batches) const override {
    auto chunk = std::make_unique<Rows>();
    for (Batch& batch : batches) {
      for (size_t i = 0; i < columns_.size(); ++i) {
        batch.columns[i] = flatten_wide(batch.columns[i]);
        if (columns_[i].prepare) batch.columns[i] = flatten_wide(columns_[i].prepare(batch.columns[i]));
      }
      for (RowIndex row = 0; row < batch.rows; ++row) {
        chunk->rows.begin_row(columns_.size());
        for (size_t i = 0; i < columns_.size(); ++i) {
          const Vector& values = *batch.columns[i];
          values.is_null(row) ? chunk->rows.add_null() : columns_[i].encode(values, row, chunk->rows);
        }
      }
    }
    return chunk;
  }

  void append(int32_t /*partition*/, std::unique_ptr<Chunk> chunk) override try {
    connection_->insert(dynamic_cast<Rows&>(*chunk).rows.bytes());
  } catch (...) {
    database_.rethrow("UNCLASSIFIED");
  }

  void commit() override try {
    connection_->end_insert();
    if (truncates_) {
      connection_->delete_rows(table_, cascades_);
      connection_->execute(str_cat("INSERT INTO ", table_, " (", column_list(), ") SELECT * FROM ", staged_));
      connection_->execute("DROP TABLE " + staged_);
    } else if (!staged_.empty()) {
      connection_->rename(staged_, table_, table_.substr(last_name_start(table_)), replaces_);
    }
    connection_->commit();
    staged_.clear();
  } catch (...) {
    database_.rethrow("UNCLASSIFIED");
  }

 private:
  struct Rows final : Chunk {
    RowBytes rows;
  };

  std::string column_list() const { return str_join(names_, ", ", std::identity()); }

  const std::string& name_in(const Schema& old, const Field& field, const SqlSettings& settings) const {
    for (const Field& column : old) {
      if (same_name(column.name, field.name, settings.case_sensitive)) return column.name;
    }
    throw SparkError(ErrorKind::kAnalysis, "COLUMN_NOT_DEFINED_IN_TABLE",
                     str_cat("The table ", table_, " has no column `", field.name, "`."));
  }

  std::string definition(const Schema& schema, const Options& options) const {
    Schema declared = schema;
    for (const Field& given : columns_option(options, "createTableColumnTypes", schema)) {
      const auto found = std::ranges::find(declared, given.name, &Field::name);
      if (found == declared.end())
        throw_bad_jdbc_options(
            str_cat("createTableColumnTypes names `", given.name, "`, which is no column."));
      found->type = given.type;
    }
    std::string text;
    for (size_t i = 0; i < declared.size(); ++i) {
      const Type& type = declared[i].type;
      const bool is_limited = type.length_limit() != LengthLimit::kNone;
      text += str_cat(i == 0 ? " (" : ", ", names_[i], ' ',
                      is_limited ? type.sql() : connection_->written_column(declared[i]).sql_type,
                      declared[i].nullable ? "" : " NOT NULL");
    }
    return str_cat(text, ") ", options.text({"createTableOptions"}).value_or(""));
  }

  Database database_;
  std::unique_ptr<Connection> connection_;
  std::string table_;
  std::string staged_;
  bool replaces_ = false;
  bool truncates_ = false;
  bool cascades_ = false;
  std::vector<std::string> names_;  ///< Quoted.
  std::vector<WrittenColumn> columns_;
};
}  // namespace

std::unique_ptr<Writer> open_database_writer(const Schema& schema, SaveMode mode, const Options& options) {
  const std::string table = options.text({"dbtable"}).value_or("");
  if (table.empty() || options.text({"query"}))
    throw_bad_jdbc_options("A write needs the option dbtable, and no query.");
  const Database database(options);
  std::unique_ptr<Connection> connection = database.connect();
  const std::optional<Schema> old = columns_of_table(*connection, table);
  if (old && mode == SaveMode::kIgnore) return nullptr;
  if (old && mode == SaveMode::kErrorIfExists) {
    throw SparkError(
        ErrorKind::kAnalysis, "_LEGACY_ERROR_TEMP_1288",
        str_cat("The table ", table, " exists already. Write with the mode append or overwrite."));
  }
  auto writer = std::make_unique<DatabaseWriter>(database, std::move(connection), table);
  try {
    writer->start(schema, old, mode, options);
  } catch (...) {
    database.rethrow("CREATE_TABLE");
  }
  return writer;
}
}  // namespace skiff::database
