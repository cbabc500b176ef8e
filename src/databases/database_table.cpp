#include "databases/database_table.h"

#include <algorithm>

#include "casts/cast.h"
#include "databases/conditions.h"
#include "databases/database_scan.h"
#include "errors/spark_error.h"
#include "plan/expressions.h"
#include "plan/sql_table.h"
#include "sql/char_types.h"
#include "vector/rearrange.h"

namespace skiff::database {
namespace {
constexpr int64_t kMostUnaskedConnections = 8;

std::string relation_of(const Options& options) {
  const std::optional<std::string> table = options.text({"dbtable"});
  const std::optional<std::string> query = options.text({"query"});
  if (table.has_value() == query.has_value() || (table ? *table : *query).empty())
    throw_bad_jdbc_options("Give one of the options dbtable and query.");
  return table ? *table : str_cat('(', *query, "\n) spark_gen_subq");
}

void convert(ResultColumn& column, const Type& type, const SqlSettings& settings) {
  if (column.field.type == type) return;
  if (!can_cast(column.field.type, type, CastMode::kAnsi)) {
    throw_bad_jdbc_options(str_cat("The column `", column.field.name, "` of type ", column.field.type.sql(),
                                   " cannot be read as ", type.sql(), '.'));
  }
  column.decode = [decode = column.decode, type,
                   cast = make_cast_kernel(column.field.type, type, CastMode::kAnsi, settings).kernel](
                      std::span<const Cell> cells, const Buffer& owner) {
    const VectorPtr stored = decode(cells, owner);
    return cast({{&stored, 1}, stored->size, type});
  };
  column.field.type = type;
  column.comparable = Comparable::kOnlyNull;
}

class DatabaseTable final : public SqlTable {
 public:
  DatabaseTable(const Options& options, std::vector<std::string> predicates)
      : database_(options),
        options_(options.given()),
        relation_(relation_of(options)),
        prefix_(options.text({"prepareQuery"}).value_or("") + ' '),
        first_statement_(options.text({"sessionInitStatement"}).value_or("")),
        connections_(std::clamp<int64_t>(
            options.number({"numPartitions"}, kMostUnaskedConnections), 1,
            std::clamp<int64_t>(options.settings().default_parallelism, 2, kMostUnaskedConnections))),
        pushes_filters_(options.flag({"pushDownPredicate"}, true)),
        pushes_limits_(options.flag({"pushDownLimit"}, true)),
        partitions_(std::move(predicates)) {
    const std::unique_ptr<Connection> connection = connect();
    try {
      columns_ = connection->describe(select("*", "1 = 0"));
      rows_ = connection->divide("", select("*", "")).rows;
    } catch (...) {
      database_.rethrow("LOAD_TABLE");
    }
    for (const ResultColumn& column : columns_) schema_.push_back(column.field);
    if (partitions_.empty()) partitions_ = stride_conditions(options, columns_, *connection);
    for (const Field& custom : columns_option(options, "customSchema", schema_)) {
      const auto found = std::ranges::find(schema_, custom.name, &Field::name);
      if (found == schema_.end()) continue;
      found->type = without_length_limits(custom.type);
      convert(columns_[found - schema_.begin()], found->type, options.settings());
    }
  }

  const Schema& schema() const override { return schema_; }
  double row_count() const override { return rows_; }
  std::string describe() const override {
    return str_cat(database_.name(), ' ', relation_, filter_.empty() ? "" : " WHERE ", filter_, limit_);
  }
  bool same_as(const Table& other) const override {
    const auto* table = dynamic_cast<const DatabaseTable*>(&other);
    return table != nullptr && table->options_ == options_ && table->partitions_ == partitions_ &&
           table->schema_ == schema_ && table->filter_ == filter_ && table->limit_ == limit_;
  }

  TablePtr narrowed(const Scan& scan, const Exprs& conditions, std::optional<int64_t> limit) const override {
    const auto table = std::make_shared<DatabaseTable>(*this);
    if (conditions.empty() && !limit) return table;
    const std::unique_ptr<Connection> connection = database_.connect();
    SqlCondition filter{"", conditions.empty()};
    if (pushes_filters_ && !conditions.empty())
      filter = sql_condition(make_and(conditions), scan, columns_, *connection);
    table->filter_ = filter.text;
    if (limit && filter.is_exact && pushes_limits_) table->limit_ = connection->limit_clause(*limit);
    return table;
  }

  std::unique_ptr<TableScan> scan(std::vector<ScanColumn> wanted) const override try {
    DatabaseQueries queries{.first_statement = first_statement_, .connections = connections_};
    for (const ScanColumn& column : wanted) queries.columns.push_back(columns_[column.ordinal].decode);
    const std::string list = wanted.empty() ? "1" : str_join(wanted, ", ", [&](const ScanColumn& column) {
      return columns_[column.ordinal].selected;
    });
    std::unique_ptr<Connection> leader = connect();
    std::vector<std::string> parts = partitions_;
    if (parts.empty() && limit_.empty() && connections_ > 1)
      parts = leader->divide(options_.contains("dbtable") ? relation_ : "", select(list, "")).conditions;
    if (parts.empty()) parts.emplace_back();
    for (const std::string& part : parts)
      queries.splits.push_back({select(list, part) + limit_,
                                partitions_.empty() ? 0 : static_cast<int32_t>(queries.splits.size())});
    return scan_database(database_, std::move(leader), std::move(queries));
  } catch (...) {
    database_.rethrow("UNCLASSIFIED");
  }

 private:
  std::unique_ptr<Connection> connect() const try {
    std::unique_ptr<Connection> connection = database_.connect();
    if (!first_statement_.empty()) connection->execute(first_statement_);
    return connection;
  } catch (...) {
    database_.rethrow("UNCLASSIFIED");
  }

  std::string select(const std::string& list, const std::string& part) const {
    std::string text = str_cat(prefix_, "SELECT ", list, " FROM ", relation_, '\n');
    if (!filter_.empty()) text += str_cat("WHERE (", filter_, ')');
    if (!part.empty()) text += str_cat(filter_.empty() ? "WHERE (" : " AND (", part, ')');
    return text;
  }

  Database database_;
  SourceOptions options_;
  std::string relation_;
  std::string prefix_;
  std::string first_statement_;
  size_t connections_;
  bool pushes_filters_;
  bool pushes_limits_;
  std::vector<std::string> partitions_;  ///< Their conditions, if the user has asked for several.
  std::vector<ResultColumn> columns_;
  Schema schema_;
  double rows_ = 0;
  std::string filter_;
  std::string limit_;
};
}  // namespace

TablePtr open_database_table(const Options& options, const std::vector<std::string>& predicates,
                             const std::optional<Schema>& given) {
  TablePtr table = std::make_shared<DatabaseTable>(options, predicates);
  if (!given || Type::structure(*given).same_shape(Type::structure(table->schema()))) return table;
  throw SparkError(ErrorKind::kAnalysis, "DATA_SOURCE_TABLE_SCHEMA_MISMATCH",
                   "A database's table has its own schema. The option customSchema changes its types.");
}
}  // namespace skiff::database
