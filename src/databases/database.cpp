#include "databases/database.h"

#include <algorithm>

#include "errors/spark_error.h"
#include "formats/file_format.h"
#include "sql/parser.h"
#include "sql/table_commands.h"

namespace skiff::database {
namespace {
Connect connector_for(const std::string& scheme) {
  if (scheme == "postgresql") return connect_postgres;
  if (scheme == "mysql" || scheme == "mariadb") return connect_mysql;
  if (scheme == "sqlite") return connect_sqlite;
  if (scheme == "odbc") return connect_odbc;
  throw unsupported(str_cat("jdbc:", scheme, " other than through its ODBC driver and a jdbc:odbc: URL"));
}
}  // namespace

Database::Database(const Options& options)
    : url_(parse_jdbc_url(options)), connect_(connector_for(url_.scheme)) {
  name_ = str_cat("jdbc:", url_.scheme, ':');
  if (!url_.hosts.empty())
    name_ += str_cat("//", url_.hosts[0], url_.ports[0].empty() ? "" : ":", url_.ports[0], '/');
  if (url_.scheme != "odbc") name_ += url_.database;
  options.refuse({"connectionProvider"}, "basic");
  if (const int64_t seconds = options.number({"queryTimeout"}, 0); seconds > 0)
    url_.properties["querytimeout"] = std::to_string(seconds);
}

std::unique_ptr<Connection> Database::connect() const try { return connect_(url_); } catch (...) {
  rethrow("CONNECTION");
}

void Database::rethrow(std::string_view subclass) const try {
  throw;
} catch (const std::runtime_error& error) {
  const std::string_view cause = error.what();
  throw SparkError(
      subclass == "CONNECTION" ? ErrorKind::kAnalysis : ErrorKind::kSpark, str_cat("FAILED_JDBC.", subclass),
      str_cat(name_, " failed: ", cause.substr(0, cause.find_last_not_of(" \n") + 1)), {{"url", name_}});
}

void throw_bad_jdbc_options(std::string_view message) {
  throw SparkError(ErrorKind::kIllegalArgument, "", message);
}

Schema columns_option(const Options& options, std::string_view name, const Schema& columns) {
  const std::string text = options.text({name}).value_or("");
  if (text.empty()) return {};
  const PlanPtr parsed =
      parse_statement(str_cat("CREATE TABLE t (", text, "\n) USING jdbc"), options.settings());
  if (!parsed->is<CreateTable>())
    throw_bad_jdbc_options(str_cat(name, " must list columns and their types."));
  Schema given = parsed->as<CreateTable>()->table.schema;
  for (Field& field : given) {
    const auto found = std::ranges::find_if(columns, [&](const Field& column) {
      return same_name(column.name, field.name, options.settings().case_sensitive);
    });
    if (found != columns.end()) field.name = found->name;
  }
  return given;
}
}  // namespace skiff::database
