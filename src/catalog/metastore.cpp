#include "catalog/metastore.h"

#include <sqlite3.h>

#include <filesystem>

#include "errors/spark_error.h"

namespace skiff {
namespace {
constexpr int kFormatVersion = 1;
constexpr int kLockWaitMs = 60'000;

SparkError catalog_failure(const std::string& file, std::string_view cause) {
  return {ErrorKind::kSpark, "FAILED_READ_FILE.NO_HINT",
          str_cat("The catalog ", file, " cannot be used: ", cause, '.')};
}

bool was_removed(sqlite3* connection) {
  int moved = 0;
  sqlite3_file_control(connection, "main", SQLITE_FCNTL_HAS_MOVED, &moved);
  return moved != 0;
}
}  // namespace

bool Metastore::connect(bool create) {
  if (connection_ && (sqlite3_get_autocommit(connection_.get()) == 0 || !was_removed(connection_.get())))
    return true;
  connection_.reset();
  std::error_code ignored;  // Opening reports it.
  if (create) {
    std::filesystem::create_directories(warehouse_, ignored);
  } else if (!std::filesystem::exists(file(), ignored)) {
    return false;
  }
  sqlite3* opened = nullptr;
  const int code =
      sqlite3_open_v2(file().c_str(), &opened, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, nullptr);
  connection_.reset(opened, sqlite3_close);
  try {
    if (code != SQLITE_OK) throw catalog_failure(file(), sqlite3_errstr(code));
    sqlite3_busy_timeout(opened, kLockWaitMs);
    const int version = std::stoi(execute("PRAGMA user_version")[0][0]);
    if (version > kFormatVersion)
      throw catalog_failure(file(), str_cat("its format, ", version, ", is that of a later Skiff"));
    if (version == 0) {
      execute("BEGIN IMMEDIATE");
      execute(
          "CREATE TABLE IF NOT EXISTS definitions (kind TEXT, owner TEXT, name TEXT, key TEXT, value TEXT, "
          "PRIMARY KEY (kind, owner, name, key)) WITHOUT ROWID");
      execute(str_cat("PRAGMA user_version = ", kFormatVersion).c_str());
      execute("COMMIT");
    }
  } catch (const SparkError&) {
    connection_.reset();
    throw;
  }
  return true;
}

std::vector<Names> Metastore::execute(const char* sql, const Names& parameters) {
  sqlite3_stmt* prepared = nullptr;
  int code = sqlite3_prepare_v2(connection_.get(), sql, -1, &prepared, nullptr);
  const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> statement(prepared, sqlite3_finalize);
  for (size_t i = 0; code == SQLITE_OK && i < parameters.size(); ++i) {
    code = sqlite3_bind_text64(prepared, static_cast<int>(i + 1), parameters[i].data(), parameters[i].size(),
                               SQLITE_STATIC, SQLITE_UTF8);
  }
  std::vector<Names> rows;
  while ((code == SQLITE_OK || code == SQLITE_ROW) && (code = sqlite3_step(prepared)) == SQLITE_ROW) {
    Names& row = rows.emplace_back();
    for (int i = 0; i < sqlite3_column_count(prepared); ++i) {
      const auto* bytes = static_cast<const char*>(sqlite3_column_blob(prepared, i));
      row.emplace_back(bytes, bytes + sqlite3_column_bytes(prepared, i));
    }
  }
  if (code != SQLITE_DONE) throw catalog_failure(file(), sqlite3_errmsg(connection_.get()));
  return rows;
}

std::vector<Properties> Metastore::records(const std::string& kind, const std::string& owner,
                                           const std::string* name) {
  const std::scoped_lock lock(mutex_);
  if (!connect(false)) return {};
  const std::vector<Names> rows =
      name ? execute("SELECT name, key, value FROM definitions WHERE kind = ? AND owner = ? AND name = ?",
                     {kind, owner, *name})
           : execute("SELECT name, key, value FROM definitions WHERE kind = ? AND owner = ? ORDER BY name",
                     {kind, owner});
  std::vector<Properties> found;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (i == 0 || rows[i][0] != rows[i - 1][0]) found.emplace_back();
    found.back().emplace(rows[i][1], rows[i][2]);
  }
  return found;
}

void Metastore::put_record(const std::string& kind, const std::string& owner, const std::string& name,
                           const Properties& record) {
  transact([&] {
    execute("DELETE FROM definitions WHERE kind = ? AND owner = ? AND name = ?", {kind, owner, name});
    for (const auto& [key, value] : record)
      execute("INSERT INTO definitions VALUES (?, ?, ?, ?, ?)", {kind, owner, name, key, value});
  });
}

void Metastore::transact(FunctionRef<void()> change) {
  const std::scoped_lock lock(mutex_);
  connect(true);
  if (sqlite3_get_autocommit(connection_.get()) == 0) {
    change();
    return;
  }
  execute("BEGIN IMMEDIATE");
  try {
    change();
    execute("COMMIT");
  } catch (...) {
    sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    throw;
  }
}
}  // namespace skiff
