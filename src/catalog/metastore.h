#pragma once
#include <memory>
#include <mutex>
#include <span>

#include "catalog/record.h"
#include "errors/function_ref.h"

struct sqlite3;

namespace skiff {
/// The lasting definitions of one warehouse, in a SQLite file that is made when the first is stored. Each is
/// found by its kind, its owner and its name: a database has no owner, a table or a function has its
/// database, and a partition has `database.table`. Safe for many threads and processes. Throws SparkError.
class Metastore {
 public:
  /// `warehouse` is an absolute path.
  explicit Metastore(std::string warehouse) : warehouse_(std::move(warehouse)) {}

  const std::string& warehouse() const { return warehouse_; }

  template <class Definition>
  std::optional<Definition> find(const std::string& owner, const std::string& name) {
    auto found = records(kind_of<Definition>(), owner, &name);
    return found.empty() ? std::nullopt : std::optional(from_record<Definition>(std::move(found[0])));
  }
  /// In the order of their names.
  template <class Definition>
  std::vector<Definition> list(const std::string& owner) {
    std::vector<Definition> all;
    for (Properties& record : records(kind_of<Definition>(), owner, nullptr))
      all.push_back(from_record<Definition>(std::move(record)));
    return all;
  }
  template <class Definition>
  void put(const std::string& owner, const Definition& definition) {
    put_record(kind_of<Definition>(), owner, definition.name, to_record(definition));
  }
  template <class Definition>
  void erase(const std::string& owner, const std::string& name) {
    put_record(kind_of<Definition>(), owner, name, {});
  }

  /// Runs `change` while no other thread or process can write, and keeps all that it stores or, if it throws,
  /// nothing. It may be nested, and should be brief.
  void transact(FunctionRef<void()> change);

 private:
  template <class Definition>
  static std::string kind_of() {
    if (std::is_same_v<Definition, DatabaseDefinition>) return "database";
    if (std::is_same_v<Definition, TableDefinition>) return "table";
    return std::is_same_v<Definition, PartitionDefinition> ? "partition" : "function";
  }

  std::string file() const { return warehouse_ + "/_skiff_catalog.sqlite"; }
  /// False if there is no file and `create` is not set.
  bool connect(bool create);
  std::vector<Names> execute(const char* sql, const Names& parameters = {});
  std::vector<Properties> records(const std::string& kind, const std::string& owner, const std::string* name);
  void put_record(const std::string& kind, const std::string& owner, const std::string& name,
                  const Properties& record);

  const std::string warehouse_;
  std::recursive_mutex mutex_;
  std::shared_ptr<sqlite3> connection_;
};
}  // namespace skiff
