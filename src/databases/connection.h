#pragma once
#include "databases/jdbc_url.h"
#include "databases/row_bytes.h"
#include "types/value.h"

// What differs between databases.
namespace skiff::database {
/// Which conditions on a column the database decides as Spark does.
enum class Comparable : uint8_t {
  kNothing,
  kOnlyNull,
  kEquality,  ///< It may take more values for equal, as under a collation, but never fewer.
  kAll,
};

struct ResultColumn {
  Field field;
  std::string selected;  ///< The SQL that gives its cells.
  DecodeCells decode;
  Comparable comparable = Comparable::kOnlyNull;
};

struct WrittenColumn {
  std::string sql_type;                                     ///< For a new table.
  std::function<VectorPtr(const VectorPtr& flat)> prepare;  ///< May be null.
  EncodeCell encode;
  TypeId type = TypeId::kNull;  ///< Spark's, where cells are text.
};

struct TableParts {
  std::vector<std::string> conditions;  ///< Each row meets just one. May be empty.
  double rows;                          ///< An estimate.
};

/// One thread at a time, but for `interrupt`. A failure is a std::runtime_error with the database's words.
class Connection {
 public:
  virtual ~Connection() = default;

  virtual std::string quote_name(std::string_view name) = 0;
  /// Nothing for a value that it might compare otherwise than Spark.
  virtual std::optional<std::string> literal(const Value& value);
  /// Empty if it knows no LIMIT.
  virtual std::string limit_clause(int64_t rows) const { return " LIMIT " + std::to_string(rows); }
  virtual void execute(const std::string& sql) = 0;
  /// Makes what is waiting fail soon.
  virtual void interrupt() = 0;

  virtual std::vector<ResultColumn> describe(const std::string& query) = 0;
  /// Cuts `query`, which reads `table` alone if that is not empty, into parts that are each quick to read.
  virtual TableParts divide(const std::string& table, const std::string& query);
  /// Starts reading one state of the database. Gives the SQL by which others join it, or nothing.
  virtual std::string share_snapshot() { return ""; }
  virtual void start_query(const std::string& query) = 0;
  /// Adds rows until `out` has `bytes`. False at the query's end.
  virtual bool fetch(RowBytes& out, size_t bytes) = 0;

  virtual void begin() { execute("BEGIN"); }
  virtual void commit() { execute("COMMIT"); }
  /// Throws SparkError for a type that it cannot hold.
  virtual WrittenColumn written_column(const Field& field) = 0;
  /// `columns` are quoted, and hold what `written` encodes.
  virtual void start_insert(const std::string& table, const std::vector<std::string>& columns,
                            std::span<const WrittenColumn> written) = 0;
  virtual void insert(const Buffer& rows) = 0;
  virtual void end_insert() {}
  /// Within the transaction.
  virtual void delete_rows(const std::string& table, bool /*cascade*/) { execute("DELETE FROM " + table); }
  /// Gives `staged` the name `table`, in one step if it can. `name` is `table` without its schema.
  virtual void rename(const std::string& staged, const std::string& table, const std::string& name,
                      bool replaces);

 protected:
  /// Nothing if it cannot be quoted.
  virtual std::optional<std::string> quote_text(std::string_view text) = 0;
};

using Connect = std::unique_ptr<Connection> (*)(const JdbcUrl& url);
std::unique_ptr<Connection> connect_postgres(const JdbcUrl& url);
std::unique_ptr<Connection> connect_mysql(const JdbcUrl& url);
std::unique_ptr<Connection> connect_sqlite(const JdbcUrl& url);
std::unique_ptr<Connection> connect_odbc(const JdbcUrl& url);

/// Spark's type for a database's decimal. A precision of 0 is one that is not stated.
Type decimal_from_database(int precision, int scale);
[[noreturn]] void throw_unwritable_type(const Field& field);
}  // namespace skiff::database
