#include <mariadb/mysql.h>

#include <mutex>
#include <stdexcept>

#include "databases/text_cells.h"
#include "errors/str_cat.h"
#include "storage/shipped_files.h"
#include "types/value_text.h"

namespace skiff::database {
namespace {
using enum TypeId;
constexpr unsigned kBinaryCharset = 63;

Type spark_type(const MYSQL_FIELD& field, const JdbcUrl& url) {
  const bool is_unsigned = (field.flags & UNSIGNED_FLAG) != 0;
  switch (field.type) {
    case MYSQL_TYPE_TINY:
      if (field.length == 1 && url.property("tinyint1isbit") != "false") return kBoolean;
      return is_unsigned ? kShort : kByte;
    case MYSQL_TYPE_SHORT:
      return is_unsigned ? kInt : kShort;
    case MYSQL_TYPE_INT24:
      return kInt;
    case MYSQL_TYPE_LONG:
      return is_unsigned ? kLong : kInt;
    case MYSQL_TYPE_LONGLONG:
      return is_unsigned ? Type::decimal(20, 0) : kLong;
    case MYSQL_TYPE_FLOAT:
      return is_unsigned ? kDouble : kFloat;
    case MYSQL_TYPE_DOUBLE:
      return kDouble;
    case MYSQL_TYPE_NEWDECIMAL: {
      const auto marks = static_cast<int>(field.decimals > 0) + static_cast<int>(!is_unsigned);
      return decimal_from_database(static_cast<int>(field.length) - marks, static_cast<int>(field.decimals));
    }
    case MYSQL_TYPE_YEAR:
      return url.property("yearisdatetype") == "false" ? kShort : kDate;
    case MYSQL_TYPE_DATE:
      return kDate;
    case MYSQL_TYPE_TIME:
    case MYSQL_TYPE_DATETIME:
      return url.prefers_ntz ? kTimestampNtz : kTimestamp;
    case MYSQL_TYPE_TIMESTAMP:
      return kTimestamp;
    case MYSQL_TYPE_BIT:
      return field.length == 1 ? kBoolean : kBinary;
    case MYSQL_TYPE_JSON:
    case MYSQL_TYPE_NULL:
      return kString;
    default:
      return field.charsetnr == kBinaryCharset ? kBinary : kString;
  }
}

class MysqlConnection final : public Connection {
 public:
  explicit MysqlConnection(const JdbcUrl& url) : url_(url) {
    url.allow_only(
        " user password usessl sslmode requiressl verifyservercertificate serversslcert connecttimeout "
        "sockettimeout"
        " tinyint1isbit yearisdatetype zerodatetimebehavior useunicode characterencoding "
        "allowpublickeyretrieval"
        " rewritebatchedstatements usecursorfetch autoreconnect permitmysqlscheme ");
    static std::once_flag started;
    std::call_once(started, [] { mysql_library_init(0, nullptr, nullptr); });
    link_.reset(mysql_init(nullptr));
    const auto set = [&](mysql_option option, const auto& value) {
      mysql_options(link_.get(), option, &value);
    };
    const std::string mode = ascii_lower(url.property("sslmode"));
    const bool verifies = mode.starts_with("verify") || url.property("verifyservercertificate") == "true";
    const bool needs_tls = verifies || mode == "required" || mode == "trust" ||
                           url.property("usessl") == "true" || url.property("requiressl") == "true";
    set(MYSQL_OPT_SSL_ENFORCE, static_cast<my_bool>(needs_tls || (!mode.starts_with("disable") &&
                                                                  url.property("usessl") != "false")));
    set(MYSQL_OPT_SSL_VERIFY_SERVER_CERT, static_cast<my_bool>(verifies));
    const std::string trusted =
        url.properties.contains("serversslcert") ? url.property("serversslcert") : certificate_file();
    if (verifies) set(MYSQL_OPT_SSL_CA, *trusted.c_str());
    set(MYSQL_OPT_CONNECT_TIMEOUT, 10U);
    set(MYSQL_OPT_LOCAL_INFILE, 0U);  // Or the server could ask for any of this machine's files.
    set(MYSQL_OPT_PROTOCOL, unsigned{MYSQL_PROTOCOL_TCP});
    set(MYSQL_SET_CHARSET_NAME, "utf8mb4");
    set(MYSQL_PLUGIN_DIR, *beside_libraries("mariadb/plugin").c_str());
    const bool has_host = !url.hosts.empty();
    require(mysql_real_connect(link_.get(), has_host ? url.hosts[0].c_str() : nullptr,
                               url.property("user").c_str(), url.property("password").c_str(),
                               url.database.c_str(), has_host ? std::atoi(url.ports[0].c_str()) : 0, nullptr,
                               0) != nullptr);
    if (needs_tls && mysql_get_ssl_cipher(link_.get()) == nullptr)
      throw std::runtime_error("the server offers no TLS");
    // Rows are taken only as fast as the query needs them.
    run("SET net_write_timeout = 86400");
  }
  MysqlConnection(const MysqlConnection&) = delete;
  ~MysqlConnection() override {
    if (result_) interrupt();  // Freeing it would read all the rest.
  }

  std::string quote_name(std::string_view name) override { return between_marks(name, '`'); }
  void execute(const std::string& sql) override { run(sql); }
  void interrupt() override { mariadb_cancel(link_.get()); }

  std::vector<ResultColumn> describe(const std::string& query) override {
    start_query(query);
    std::vector<ResultColumn> columns;
    for (const MYSQL_FIELD& field :
         std::span(mysql_fetch_fields(result_.get()), mysql_num_fields(result_.get()))) {
      const Type type = spark_type(field, url_);
      std::string selected = quote_name(field.name);
      if (field.type == MYSQL_TYPE_BIT && type.is(kBoolean)) selected += " + 0";
      if (field.type == MYSQL_TYPE_STRING && type.is(kString) && (field.flags & (ENUM_FLAG | SET_FLAG)) == 0)
        selected = str_cat("rpad(", selected, ", ", field.length / 4, ", ' ')");  // As Spark pads a CHAR.
      if (field.type == MYSQL_TYPE_TIME) selected = str_cat("addtime('1970-01-01 00:00:00', ", selected, ')');
      const bool is_dated = field.type == MYSQL_TYPE_DATE || field.type == MYSQL_TYPE_DATETIME ||
                            field.type == MYSQL_TYPE_TIMESTAMP;
      const bool nulls_zeros =
          is_dated && ascii_lower(url_.property("zerodatetimebehavior")).ends_with("null");
      if (nulls_zeros) selected = str_cat("if(year(", selected, ") = 0, NULL, ", selected, ')');
      Comparable comparable = Comparable::kOnlyNull;
      if (type.is_integral() || (field.type == MYSQL_TYPE_DATE && !nulls_zeros))
        comparable = Comparable::kAll;
      if (is_dated && comparable != Comparable::kAll) comparable = Comparable::kNothing;
      columns.push_back(text_column({field.name, type}, selected, comparable));
    }
    result_ = nullptr;
    return columns;
  }

  void start_query(const std::string& query) override {
    require(mysql_real_query(link_.get(), query.data(), query.size()) == 0);
    result_.reset(mysql_use_result(link_.get()));
    require(result_ != nullptr);
  }

  bool fetch(RowBytes& out, size_t bytes) override {
    const unsigned columns = mysql_num_fields(result_.get());
    while (out.size() < bytes) {
      MYSQL_ROW row = mysql_fetch_row(result_.get());
      if (row == nullptr) {
        require(mysql_errno(link_.get()) == 0);
        result_ = nullptr;
        return false;
      }
      const unsigned long* sizes = mysql_fetch_lengths(result_.get());
      out.begin_row(columns);
      for (unsigned i = 0; i < columns; ++i)
        row[i] == nullptr ? out.add_null() : out.add_cell({row[i], sizes[i]});
    }
    return true;
  }

  /// Not BEGIN, whose transaction a CREATE would end.
  void begin() override { run("SET autocommit = 0"); }
  WrittenColumn written_column(const Field& field) override {
    return written_as_text(field, {{kByte, "TINYINT"},
                                   {kShort, "SMALLINT"},
                                   {kFloat, "FLOAT"},
                                   {kString, "LONGTEXT"},
                                   {kBinary, "LONGBLOB"},
                                   {kTimestamp, "TIMESTAMP(6)"},
                                   {kTimestampNtz, "DATETIME(6)"}});
  }

  void start_insert(const std::string& table, const std::vector<std::string>& columns,
                    std::span<const WrittenColumn> written) override {
    insert_ = insert_statement(table, columns);
    written_ = written;
  }

  void insert(const Buffer& rows) override {
    constexpr size_t kStatementBytes = 512 << 10;
    std::string values;
    for_each_row(rows, [&](std::span<const Cell> cells) {
      values += values.empty() ? "(" : ", (";
      for (size_t i = 0; i < cells.size(); ++i) {
        values += i == 0 ? "" : ", ";
        if (cells[i].is_null()) {
          values += "NULL";
        } else if (written_[i].type == kBinary) {
          values += str_cat("X'", to_hex(cells[i].text()), '\'');
        } else {
          values += written_[i].type == kBoolean ? std::string(cells[i].text()) : quoted(cells[i].text());
        }
      }
      values += ')';
      if (values.size() > kStatementBytes) run(insert_ + std::exchange(values, {}));
    });
    if (!values.empty()) run(insert_ + values);
  }

  void rename(const std::string& staged, const std::string& table, const std::string& /*name*/,
              bool replaces) override {
    const std::string aside = staged + "_old";
    run(str_cat("RENAME TABLE ", replaces ? str_cat(table, " TO ", aside, ", ") : "", staged, " TO ", table));
    if (replaces) run("DROP TABLE " + aside);
  }

 private:
  std::optional<std::string> quote_text(std::string_view text) override { return quoted(text); }

  std::string quoted(std::string_view text) {
    std::string escaped((text.size() * 2) + 1, '\0');
    escaped.resize(mysql_real_escape_string(link_.get(), escaped.data(), text.data(), text.size()));
    return str_cat('\'', escaped, '\'');
  }

  void require(bool succeeded) const {
    if (!succeeded) throw std::runtime_error(mysql_error(link_.get()));
  }
  void run(const std::string& sql) {
    require(mysql_real_query(link_.get(), sql.data(), sql.size()) == 0);
    mysql_free_result(mysql_store_result(link_.get()));
  }

  JdbcUrl url_;
  std::unique_ptr<MYSQL, decltype(&mysql_close)> link_{nullptr, mysql_close};
  std::unique_ptr<MYSQL_RES, decltype(&mysql_free_result)> result_{nullptr, mysql_free_result};
  std::string insert_;
  std::span<const WrittenColumn> written_;
};
}  // namespace

std::unique_ptr<Connection> connect_mysql(const JdbcUrl& url) {
  return std::make_unique<MysqlConnection>(url);
}
}  // namespace skiff::database
