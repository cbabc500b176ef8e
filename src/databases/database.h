#pragma once
#include "databases/connection.h"

namespace skiff::database {
/// The database that some options name. Immutable.
class Database {
 public:
  /// Throws SparkError for options that cannot be followed.
  explicit Database(const Options& options);

  std::unique_ptr<Connection> connect() const;
  /// Without its properties, which may hold a password.
  const std::string& name() const { return name_; }
  /// Call in a `catch`: throws a SparkError that names the database.
  [[noreturn]] void rethrow(std::string_view subclass) const;

 private:
  JdbcUrl url_;
  Connect connect_;
  std::string name_;
};

[[noreturn]] void throw_bad_jdbc_options(std::string_view message);
/// The columns of an option such as `customSchema`, spelled as in `columns` where they are among them.
Schema columns_option(const Options& options, std::string_view name, const Schema& columns);
}  // namespace skiff::database
