#include "session/command_runner.h"

#include <algorithm>

#include "plan/plans.h"
#include "session/descriptions.h"
#include "session/local_rows.h"
#include "session/partitions.h"
#include "session/tables.h"
#include "sources/memory_table.h"

namespace skiff {
namespace {
LocalData run(Statement& statement, const SetSetting& set) {
  Settings& settings = statement.session().settings;
  if (set.value) settings.set(set.key, *set.value);
  SettingValues shown = settings.values();
  if (!set.key.empty())
    shown = {{set.key, set.value.value_or(setting_value(shown, set.key).value_or("<undefined>"))}};
  ResultRows rows;
  for (const auto& [key, value] : shown) rows.push_back({key, value});
  return text_rows({"key", "value"}, rows);
}

void run(Statement& statement, const ResetSetting& reset) { statement.session().settings.unset(reset.key); }

LocalData run(Statement& statement, const Explain& explain) {
  return text_rows({"plan"}, {{statement.explain(statement.analyze(explain.query), explain.mode)}});
}

template <class Command>
bool run_if(Statement& statement, const Plan& parsed, LocalData& result) {
  const auto* command = parsed.as<Command>();
  if (!command) return false;
  if constexpr (std::is_void_v<decltype(run(statement, *command))>) {
    run(statement, *command);
  } else {
    result = run(statement, *command);
  }
  return true;
}

template <class... Commands>
std::optional<LocalData> run_any(Statement& statement, const Plan& parsed) {
  LocalData result;
  if ((run_if<Commands>(statement, parsed, result) || ...)) return result;
  return std::nullopt;
}
}  // namespace

std::optional<LocalData> run_if_command(Statement& statement, const PlanPtr& parsed) try {
  return run_any<SetSetting, ResetSetting, Explain, CreateDatabase, AlterDatabase, DropDatabase, UseDatabase, SetCatalog,
                 CreateTable, CreateView, DropTable, TruncateTable, Insert, RefusedTableOperation, RenameTable, AlterTable,
                 AlterView, AddColumns, AlterColumn, AddPartitions, DropPartitions, RenamePartition, RepairTable,
                 RefreshTable, ShowObjects, Describe, DescribeTable, ShowTable, DescribeDatabase, AnalyzeTable>(statement, *parsed);
} catch (SparkError& error) {
  error.at(parsed->origin);
  throw;
}

PlanPtr scan_files(const Statement& statement, FileRead read) {
  if (read.format.empty()) read.format = statement.setting("spark.sql.sources.default");
  if (const auto path = read.options.extract("path")) read.paths.push_back(path.mapped());
  return make_scan(open_files(read, statement.settings()));
}

PlanPtr scan_local(const Statement& statement, LocalData data) {
  int64_t rows = 0;
  for (const Batch& batch : data.batches) rows += batch.rows;
  const auto partitions =
      static_cast<int32_t>(std::clamp<int64_t>(rows, 1, statement.settings().default_parallelism));
  return make_scan(make_memory_table(std::move(data.schema), std::move(data.batches), partitions));
}
}  // namespace skiff
