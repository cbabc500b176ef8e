#include <sqlite3.h>

#include <stdexcept>

#include "databases/text_cells.h"
#include "errors/str_cat.h"
#include "types/real_text.h"

namespace skiff::database {
namespace {
using enum TypeId;

/// By the name in the table's definition, as the JDBC driver goes.
Type declared_type(const std::string& name, bool prefers_ntz) {
  if (name.starts_with("bool") || name == "bit(1)") return kBoolean;
  if (name.contains("bigint") || name == "int8") return kLong;
  if (name.contains("int")) return kInt;
  if (name.starts_with("decimal") || name.starts_with("numeric")) {
    const size_t open = name.find('(');
    const size_t comma = name.find(',');
    return decimal_from_database(open == std::string::npos ? 0 : std::atoi(&name[open + 1]),
                                 comma == std::string::npos ? 0 : std::atoi(&name[comma + 1]));
  }
  if (name.contains("real") || name.contains("doub") || name.contains("floa")) return kDouble;
  if (name == "date") return kDate;
  if (name == "datetime" || name == "timestamp") return prefers_ntz ? kTimestampNtz : kTimestamp;
  return name.contains("blob") || name.contains("binary") ? kBinary : kString;
}

class SqliteConnection final : public Connection {
 public:
  explicit SqliteConnection(const JdbcUrl& url) : prefers_ntz_(url.prefers_ntz) {
    url.allow_only(" user password ");
    sqlite3* opened = nullptr;
    const int code =
        sqlite3_open_v2(url.database.c_str(), &opened, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, nullptr);
    link_.reset(opened);
    require(code);
    sqlite3_busy_timeout(opened, 30'000);
  }

  std::string quote_name(std::string_view name) override { return between_marks(name, '`'); }
  void execute(const std::string& sql) override {
    require(sqlite3_exec(link_.get(), sql.c_str(), nullptr, nullptr, nullptr));
  }
  void interrupt() override { sqlite3_interrupt(link_.get()); }

  /// Any column may hold a value of any type, so only integers are compared here.
  std::vector<ResultColumn> describe(const std::string& query) override {
    start_query(query);
    std::vector<ResultColumn> columns;
    for (int i = 0; i < sqlite3_column_count(statement_.get()); ++i) {
      const std::string name = sqlite3_column_name(statement_.get(), i);
      const char* declared = sqlite3_column_decltype(statement_.get(), i);
      const Type type = declared_type(ascii_lower(declared == nullptr ? "" : declared), prefers_ntz_);
      const bool is_integer = type.is(kInt) || type.is(kLong);
      columns.push_back(
          text_column({name, type}, quote_name(name), is_integer ? Comparable::kAll : Comparable::kOnlyNull));
    }
    return columns;
  }

  void start_query(const std::string& query) override {
    sqlite3_stmt* prepared = nullptr;
    require(sqlite3_prepare_v2(link_.get(), query.c_str(), -1, &prepared, nullptr));
    statement_.reset(prepared);
  }

  bool fetch(RowBytes& out, size_t bytes) override {
    sqlite3_stmt* row = statement_.get();
    while (out.size() < bytes) {
      if (require(sqlite3_step(row)) == SQLITE_DONE) return false;
      out.begin_row(sqlite3_column_count(row));
      for (int i = 0; i < sqlite3_column_count(row); ++i) {
        if (sqlite3_column_type(row, i) == SQLITE_NULL) {
          out.add_null();
        } else if (sqlite3_column_type(row, i) == SQLITE_FLOAT) {
          out.add_cell(format_real(sqlite3_column_double(row, i)));
        } else {
          const auto* data = static_cast<const char*>(sqlite3_column_blob(row, i));
          out.add_cell({data, static_cast<size_t>(sqlite3_column_bytes(row, i))});
        }
      }
    }
    return true;
  }

  /// Spilling pages to the file would lock out the query that is being written, if it reads this database.
  void begin() override { execute("PRAGMA cache_spill = 16384; BEGIN IMMEDIATE"); }
  WrittenColumn written_column(const Field& field) override {
    return written_as_text(field, {{kBoolean, "BOOLEAN"}});
  }

  void start_insert(const std::string& table, const std::vector<std::string>& columns,
                    std::span<const WrittenColumn> written) override {
    written_ = written;
    start_query(insert_statement(table, columns) + row_of_parameters(columns.size()));
  }

  void insert(const Buffer& rows) override {
    sqlite3_stmt* row = statement_.get();
    for_each_row(rows, [&](std::span<const Cell> cells) {
      for (int i = 0; i < std::ssize(cells); ++i) {
        const Cell& cell = cells[i];
        if (cell.is_null()) {
          sqlite3_bind_null(row, i + 1);
        } else if (written_[i].type == kBinary) {
          sqlite3_bind_blob(row, i + 1, cell.data, cell.size, SQLITE_STATIC);
        } else if (written_[i].type == kDouble) {
          sqlite3_bind_double(row, i + 1, parse_double(cell.text()).value_or(0));
        } else {
          sqlite3_bind_text(row, i + 1, cell.data, cell.size, SQLITE_STATIC);
        }
      }
      require(sqlite3_step(row));
      sqlite3_reset(row);
    });
  }

 private:
  std::optional<std::string> quote_text(std::string_view text) override { return between_marks(text, '\''); }

  int require(int code) const {
    if (code != SQLITE_OK && code != SQLITE_ROW && code != SQLITE_DONE)
      throw std::runtime_error(sqlite3_errmsg(link_.get()));
    return code;
  }

  bool prefers_ntz_;
  std::unique_ptr<sqlite3, decltype(&sqlite3_close_v2)> link_{nullptr, sqlite3_close_v2};
  std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> statement_{nullptr, sqlite3_finalize};
  std::span<const WrittenColumn> written_;
};
}  // namespace

std::unique_ptr<Connection> connect_sqlite(const JdbcUrl& url) {
  return std::make_unique<SqliteConnection>(url);
}
}  // namespace skiff::database
