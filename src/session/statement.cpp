#include "session/statement.h"

#include <algorithm>
#include <chrono>

#include "analyzer/analyzer.h"
#include "catalog/search_path.h"
#include "catalog/text_context.h"
#include "errors/spark_error.h"
#include "memory/memory_manager.h"
#include "monitor/query_record.h"
#include "plan/plans.h"
#include "plan/rewrite.h"
#include "session/early_fetch.h"
#include "session/known_settings.h"
#include "session/planning_watch.h"
#include "session/python_sources.h"
#include "sources/write_buffer.h"

namespace skiff {
namespace {
constexpr int kMaxBatchRows = 1 << 16;
/// Above what one request can bring. Views of views are deeper than any request.
constexpr int kMaxPlanDepth = 20'000;

void require_depth(const PlanPtr& plan, int levels_left) {
  if (levels_left == 0) {
    throw SparkError(ErrorKind::kAnalysis, "LIMIT_EXCEEDED.PLAN_DEPTH",
                     str_cat("With its views, the plan is more than ", kMaxPlanDepth,
                             " operators deep. checkpoint() cuts a long chain."));
  }
  for_each_plan(*plan, [&](const PlanPtr& input) { require_depth(input, levels_left - 1); });
}
}  // namespace

SparkError operation_cancelled() {
  return {ErrorKind::kSpark, "OPERATION_CANCELED", "The operation was interrupted."};
}

Statement::Statement(Session& session) : session_(session), record_(std::make_shared<QueryRecord>()) {
  restart({});
}

void Statement::restart(NameRules names) {
  throw_if_cancelled();
  names_ = std::move(names);
  settings_.overrides = session_.settings.values();
  Secrets secrets;
  for (const auto& [key, value] : settings_.overrides) secrets.note(key, value);
  record_->note_secrets(secrets);
  derive_from_overrides(settings_);
  settings_.current_database = catalog().current_database();
  if (const auto path = catalog().chosen_path(); path && settings_.flag("spark.sql.path.enabled"))
    settings_.overrides[kChosenPathKey] = *path;
  settings_.overrides["skiff.currentPath"] = path_text(search_path(settings_));
  settings_.user = session_.runtime.user;
  settings_.shuffle_partitions = std::stoi(setting("spark.sql.shuffle.partitions"));
  settings_.default_parallelism = session_.runtime.options.threads;
  for (const char* key : {"spark.default.parallelism", "spark.sql.leafNodeDefaultParallelism"}) {
    if (settings_.overrides.contains(key)) settings_.default_parallelism = std::stoi(setting(key));
  }
  settings_.now_micros = std::chrono::system_clock::now().time_since_epoch() / std::chrono::microseconds(1);
}

std::string Statement::setting(std::string_view key) const {
  return setting_value(settings_.overrides, key).value_or("");
}

PlanPtr Statement::parse(std::string_view sql, SqlParameters parameters) const {
  parameters.evaluate = [&](const ExprPtr& expr) {
    return analyze_constant(expr, session_.catalog, settings_, names_);
  };
  const InterruptibleWalks walks = watch_planning(*this);
  return parse_statement(sql, settings_, parameters);
}

PlanPtr Statement::analyze(const PlanPtr& unresolved) const {
  const InterruptibleWalks walks = watch_planning(*this);
  PlanPtr plan = skiff::analyze(unresolved, session_.catalog, settings_, names_);
  require_depth(plan, kMaxPlanDepth);
  return plan;
}

PlanPtr Statement::optimized(const PlanPtr& plan, bool partitions_observed, Running running) {
  const PlanPtr ready = plan_python_reads(*this, with_kept_rows(plan, running));
  const InterruptibleWalks walks = watch_planning(*this);
  // What is fetched early is held for as long as the plan is.
  const auto held = std::make_shared<std::pair<PlanPtr, std::shared_ptr<void>>>();
  const auto reach_files = [&](const PlanPtr& pruned) {
    if (running == Running::kYes) held->second = fetch_early(pruned, session_.runtime.engine.memory());
    check_remote_files(pruned, settings_);
  };
  held->first =
      optimize(ready, settings_, {setting("skiff.optimizer") == "true", partitions_observed, reach_files});
  return {held, held->first.get()};
}

void Statement::with_query(const PlanPtr& plan, FunctionRef<void(Query&)> use) {
  Query query(
      session_.runtime.engine, plan,
      {.batch_rows = static_cast<RowIndex>(std::min(std::stoi(setting("skiff.batchRows")), kMaxBatchRows)),
       .force_spill = setting("skiff.forceSpill") == "true",
       .failing_allocation = std::atoll(setting("skiff.failAllocation").c_str()),
       .python = &session_.python,
       .settings = &settings_});
  {
    const std::scoped_lock lock(mutex_);
    if (cancelled_) throw operation_cancelled();
    running_ = &query;
  }
  const auto forget = [](Statement* statement) {
    const std::scoped_lock lock(statement->mutex_);
    statement->running_ = nullptr;
  };
  const std::unique_ptr<Statement, decltype(forget)> until_done(this);
  const QueryRecord::Run shown(*record_, query);
  use(query);
}

void Statement::throw_if_cancelled() const {
  if (cancelled_) throw operation_cancelled();
}

void Statement::cancel() {
  const std::scoped_lock lock(mutex_);
  cancelled_ = true;
  if (running_) running_->cancel();
}

void Statement::run(const PlanPtr& plan, const std::function<void(Batch)>& consume) {
  with_query(optimized(plan), [&](Query& query) { query.run(consume); });
}

std::vector<Batch> Statement::collect(const PlanPtr& plan) {
  std::vector<Batch> batches;
  run(plan, [&](Batch batch) { batches.push_back(std::move(batch)); });
  return batches;
}

std::shared_ptr<void> Statement::changing_files() {
  std::atomic<int64_t>& changes = session_.runtime.file_changes;
  ++changes;
  return {nullptr, [&changes](void*) { ++changes; }};
}

void Statement::write(const PlanPtr& plan, FileWrite target) {
  const auto changing = changing_files();
  target.schema = schema_of(*plan);
  target.options.emplace(kWriteBufferOption, std::to_string(session_.runtime.engine.memory().limit() / 8));
  const std::unique_ptr<Writer> writer = open_file_writer(target, settings_);
  if (writer) with_query(optimized(plan, true), [&](Query& query) { query.write(*writer); });
}
}  // namespace skiff
