#include <sql.h>
#include <sqlext.h>

#include <array>
#include <stdexcept>

#include "databases/text_cells.h"
#include "errors/str_cat.h"

namespace skiff::database {
namespace {
using enum TypeId;

SQLCHAR* letters(const std::string& text) {
  return reinterpret_cast<SQLCHAR*>(const_cast<char*>(text.c_str()));
}

class Handle {
 public:
  Handle(SQLSMALLINT kind, SQLHANDLE parent) : kind_(kind) {
    if (!SQL_SUCCEEDED(SQLAllocHandle(kind, parent, &handle_)))
      throw std::runtime_error("ODBC gave no handle");
  }
  Handle(const Handle&) = delete;
  ~Handle() {
    if (kind_ == SQL_HANDLE_DBC) {
      SQLEndTran(kind_, handle_, SQL_ROLLBACK);
      SQLDisconnect(handle_);
    }
    SQLFreeHandle(kind_, handle_);
  }

  SQLHANDLE get() const { return handle_; }
  /// False if there was no data.
  bool require(SQLRETURN code) const {
    if (SQL_SUCCEEDED(code) || code == SQL_NO_DATA) return code != SQL_NO_DATA;
    std::array<SQLCHAR, SQL_SQLSTATE_SIZE + 1> state{};
    std::array<SQLCHAR, 1024> text{};
    SQLGetDiagRec(kind_, handle_, 1, state.data(), nullptr, text.data(), text.size(), nullptr);
    throw std::runtime_error(reinterpret_cast<const char*>(text.data()));
  }

 private:
  SQLSMALLINT kind_;
  SQLHANDLE handle_ = nullptr;
};

Type spark_type(SQLSMALLINT type, SQLULEN size, SQLSMALLINT scale, bool prefers_ntz) {
  if (type == SQL_BIT) return kBoolean;
  if (type == SQL_TINYINT || type == SQL_SMALLINT || type == SQL_INTEGER) return kInt;
  if (type == SQL_BIGINT) return kLong;
  if (type == SQL_REAL || type == SQL_FLOAT || type == SQL_DOUBLE) return kDouble;
  if (type == SQL_DECIMAL || type == SQL_NUMERIC) return decimal_from_database(static_cast<int>(size), scale);
  if (type == SQL_TYPE_DATE) return kDate;
  if (type == SQL_TYPE_TIMESTAMP) return prefers_ntz ? kTimestampNtz : kTimestamp;
  return type == SQL_BINARY || type == SQL_VARBINARY || type == SQL_LONGVARBINARY ? kBinary : kString;
}

const std::map<TypeId, SQLSMALLINT>& sql_types() {
  static const std::map<TypeId, SQLSMALLINT> types{{kBoolean, SQL_BIT},
                                                   {kByte, SQL_SMALLINT},
                                                   {kShort, SQL_SMALLINT},
                                                   {kInt, SQL_INTEGER},
                                                   {kLong, SQL_BIGINT},
                                                   {kFloat, SQL_REAL},
                                                   {kDouble, SQL_DOUBLE},
                                                   {kString, SQL_LONGVARCHAR},
                                                   {kBinary, SQL_LONGVARBINARY},
                                                   {kDate, SQL_TYPE_DATE},
                                                   {kTimestamp, SQL_TYPE_TIMESTAMP},
                                                   {kTimestampNtz, SQL_TYPE_TIMESTAMP}};
  return types;
}

class OdbcConnection final : public Connection {
 public:
  explicit OdbcConnection(const JdbcUrl& url) : prefers_ntz_(url.prefers_ntz) {
    url.allow_only(" user password querytimeout ");
    SQLSetEnvAttr(environment_.get(), SQL_ATTR_ODBC_VERSION, reinterpret_cast<void*>(SQL_OV_ODBC3), 0);
    link_ = std::make_unique<Handle>(SQL_HANDLE_DBC, environment_.get());
    std::string target = url.database.contains('=') ? url.database : "DSN=" + url.database;
    for (const auto& [key, property] : {std::pair("UID", "user"), std::pair("PWD", "password")}) {
      const std::string value = url.property(property);
      const bool is_plain = value.find_first_of(";{} ") == std::string::npos;
      if (!value.empty())
        target += str_cat(';', key, '=', is_plain ? value : '{' + between_marks(value, '}').substr(1));
    }
    link_->require(SQLDriverConnect(link_->get(), nullptr, letters(target), SQL_NTS, nullptr, 0, nullptr,
                                    SQL_DRIVER_NOPROMPT));
    SQLGetInfo(link_->get(), SQL_IDENTIFIER_QUOTE_CHAR, name_mark_.data(), name_mark_.size(), nullptr);
    statement_ = std::make_unique<Handle>(SQL_HANDLE_STMT, link_->get());
    if (const auto seconds = std::atol(url.property("querytimeout").c_str()); seconds > 0)
      require(SQLSetStmtAttr(statement(), SQL_ATTR_QUERY_TIMEOUT, reinterpret_cast<void*>(seconds), 0));
  }

  std::string quote_name(std::string_view name) override { return between_marks(name, name_mark_[0]); }
  std::string limit_clause(int64_t /*rows*/) const override { return ""; }
  void execute(const std::string& sql) override { start_query(sql); }
  void interrupt() override { SQLCancel(statement()); }

  std::vector<ResultColumn> describe(const std::string& query) override {
    start_query(query);
    std::vector<ResultColumn> columns;
    for (const Field& field : fields_)
      columns.push_back(text_column(field, quote_name(field.name),
                                    field.type.is_integral() ? Comparable::kAll : Comparable::kNothing));
    return columns;
  }

  void start_query(const std::string& query) override {
    SQLFreeStmt(statement(), SQL_CLOSE);
    SQLFreeStmt(statement(), SQL_RESET_PARAMS);
    require(SQLExecDirect(statement(), letters(query), SQL_NTS));
    SQLSMALLINT count = 0;
    SQLNumResultCols(statement(), &count);
    fields_.clear();
    for (int column = 1; column <= count; ++column) {
      std::array<SQLCHAR, 1024> name{};
      SQLSMALLINT type = 0;
      SQLULEN size = 0;
      SQLSMALLINT scale = 0;
      require(SQLDescribeCol(statement(), column, name.data(), name.size(), nullptr, &type, &size, &scale,
                             nullptr));
      fields_.push_back(
          {reinterpret_cast<const char*>(name.data()), spark_type(type, size, scale, prefers_ntz_)});
    }
  }

  bool fetch(RowBytes& out, size_t bytes) override {
    while (out.size() < bytes) {
      if (!require(SQLFetch(statement()))) return false;
      out.begin_row(fields_.size());
      for (size_t i = 0; i < fields_.size(); ++i) add_cell(i, out);
    }
    return true;
  }

  void begin() override {
    link_->require(
        SQLSetConnectAttr(link_->get(), SQL_ATTR_AUTOCOMMIT, reinterpret_cast<void*>(SQL_AUTOCOMMIT_OFF), 0));
  }
  void commit() override { link_->require(SQLEndTran(SQL_HANDLE_DBC, link_->get(), SQL_COMMIT)); }

  /// By the driver's first name for the type.
  WrittenColumn written_column(const Field& field) override {
    std::map<TypeId, std::string> names;
    SQLFreeStmt(statement(), SQL_CLOSE);
    if (const auto type = sql_types().find(field.type.id());
        type != sql_types().end() && require(SQLGetTypeInfo(statement(), type->second)) &&
        require(SQLFetch(statement()))) {
      std::array<char, 256> name{};
      require(SQLGetData(statement(), 1, SQL_C_CHAR, name.data(), name.size(), nullptr));
      names[type->first] = name.data();
    }
    return written_as_text(field, names);
  }

  void start_insert(const std::string& table, const std::vector<std::string>& columns,
                    std::span<const WrittenColumn> written) override {
    written_ = written;
    SQLFreeStmt(statement(), SQL_CLOSE);
    require(SQLPrepare(
        statement(), letters(insert_statement(table, columns) + row_of_parameters(columns.size())), SQL_NTS));
  }

  void insert(const Buffer& rows) override {
    std::vector<SQLLEN> sizes(written_.size());
    for_each_row(rows, [&](std::span<const Cell> cells) {
      for (size_t i = 0; i < cells.size(); ++i) {
        const bool is_binary = written_[i].type == kBinary;
        sizes[i] = cells[i].is_null() ? SQL_NULL_DATA : cells[i].size;
        require(SQLBindParameter(statement(), i + 1, SQL_PARAM_INPUT, is_binary ? SQL_C_BINARY : SQL_C_CHAR,
                                 is_binary ? SQL_LONGVARBINARY : SQL_VARCHAR, std::max(cells[i].size, 1), 0,
                                 const_cast<char*>(cells[i].data), std::max(cells[i].size, 0), &sizes[i]));
      }
      require(SQLExecute(statement()));
    });
  }

 private:
  std::optional<std::string> quote_text(std::string_view /*text*/) override { return std::nullopt; }
  SQLHANDLE statement() const { return statement_->get(); }
  bool require(SQLRETURN code) const { return statement_->require(code); }

  /// A long value comes in pieces, and each piece of text ends in a zero.
  void add_cell(size_t column, RowBytes& out) {
    const bool is_binary = fields_[column].type.is(kBinary);
    const SQLLEN room = std::ssize(piece_) - (is_binary ? 0 : 1);
    const size_t start = out.begin_cell();
    for (SQLLEN size = SQL_NO_TOTAL; size == SQL_NO_TOTAL || size > room;) {
      if (!require(SQLGetData(statement(), column + 1, is_binary ? SQL_C_BINARY : SQL_C_CHAR, piece_.data(),
                              std::ssize(piece_), &size)))
        break;
      if (size == SQL_NULL_DATA) return;
      out.append({piece_.data(), static_cast<size_t>(size == SQL_NO_TOTAL ? room : std::min(size, room))});
    }
    out.end_cell(start);
  }

  bool prefers_ntz_;
  Handle environment_{SQL_HANDLE_ENV, nullptr};
  std::unique_ptr<Handle> link_;
  std::unique_ptr<Handle> statement_;
  std::array<char, 8> name_mark_{'"'};
  Schema fields_;
  std::array<char, 8192> piece_{};
  std::span<const WrittenColumn> written_;
};
}  // namespace

std::unique_ptr<Connection> connect_odbc(const JdbcUrl& url) { return std::make_unique<OdbcConnection>(url); }
}  // namespace skiff::database
