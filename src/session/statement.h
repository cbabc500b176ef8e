#pragma once
#include <atomic>
#include <functional>
#include <mutex>

#include "errors/function_ref.h"
#include "errors/spark_error.h"
#include "optimizer/optimizer.h"
#include "session/session.h"
#include "sources/file_source.h"
#include "sql/commands.h"
#include "sql/parser.h"
#include "types/sql_settings.h"
#include "vector/vector.h"

namespace skiff {
struct Observation;
class QueryRecord;

struct ObservedMetrics {
  std::string name;
  int64_t frame;
  Schema schema;
  std::vector<Value> values{};
};

/// One request's work in a session, under the settings and the clock of the moment it began: the way from
/// a plan through the analyzer and the optimizer to the engine. Only `cancel` and `record` may come from
/// another thread. The session must outlive it.
class Statement {
 public:
  explicit Statement(Session& session);

  Session& session() const { return session_; }
  Catalog& catalog() const { return session_.catalog; }
  const SqlSettings& settings() const { return settings_; }
  const NameRules& names() const { return names_; }
  /// For the next statement of a script: takes the settings and the clock of now, and its variables.
  void restart(NameRules names);
  /// Requires: the setting has a default.
  std::string setting(std::string_view key) const;

  PlanPtr parse(std::string_view sql, SqlParameters parameters = {}) const;
  PlanPtr analyze(const PlanPtr& unresolved) const;

  // These take an analyzed plan.
  void run(const PlanPtr& plan, const std::function<void(Batch)>& consume);
  /// Runs it and keeps its rows, in their order and partitions, where they may spill.
  TablePtr keep(const PlanPtr& plan);
  std::vector<Batch> collect(const PlanPtr& plan);
  /// Fills in the schema of `target`.
  void write(const PlanPtr& plan, FileWrite target);

  /// While it lives files may change. A cached table then checks its own, and once more afterwards.
  std::shared_ptr<void> changing_files();

  /// The text is free of secrets.
  std::string explain(const PlanPtr& unresolved, ExplainMode mode);

  /// What the plans that have run so far have observed.
  const std::vector<ObservedMetrics>& observed() const { return observed_; }

  /// The query that is running, and any later one, throws OPERATION_CANCELED.
  void cancel();
  void throw_if_cancelled() const;
  /// What its queries have done, and the secrets to keep out of what is said of it.
  const std::shared_ptr<QueryRecord>& record() const { return record_; }

 private:
  // kept_rows.cpp
  enum class Running : uint8_t { kNo, kYes };
  /// The plan with tables in place of what is cached or observed. With kNo, nothing is computed for that.
  PlanPtr with_kept_rows(const PlanPtr& plan, Running running = Running::kYes);
  PlanPtr read_cache(const PlanPtr& mark, Running running);
  PlanPtr observe(const Observation& node);

  PlanPtr optimized(const PlanPtr& plan, bool partitions_observed = false, Running running = Running::kYes);
  void with_query(const PlanPtr& plan, FunctionRef<void(Query&)> use);

  Session& session_;
  SqlSettings settings_;
  NameRules names_;
  std::mutex mutex_;
  Query* running_ = nullptr;
  std::atomic<bool> cancelled_{false};
  const std::shared_ptr<QueryRecord> record_;
  std::vector<int64_t> filling_;  ///< The cache entries that are being computed.
  std::vector<ObservedMetrics> observed_;
};

SparkError operation_cancelled();
}  // namespace skiff
