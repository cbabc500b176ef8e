#include "session/command_runner.h"

#include <algorithm>
#include <system_error>

#include "plan/plans.h"
#include "session/cache_commands.h"
#include "session/descriptions.h"
#include "session/known_settings.h"
#include "session/local_rows.h"
#include "session/partitions.h"
#include "session/routine_commands.h"
#include "session/script_runner.h"
#include "session/table_details.h"
#include "session/tables.h"
#include "session/variable_commands.h"
#include "sources/memory_table.h"

namespace skiff {
namespace {
bool names_variable(const Statement& statement, const std::string& key) try {
  return find_variable(parse_identifier(key), statement.catalog(), statement.settings(), {}).has_value();
} catch (const SparkError&) {
  return false;  // A setting's key need not be a name.
}

LocalData run(Statement& statement, const SetSetting& set) {
  Settings& settings = statement.session().settings;
  if (set.value && names_variable(statement, set.key))
    throw analysis_error("UNSUPPORTED_FEATURE.SET_VARIABLE_USING_SET",
                         str_cat(set.key, " is a variable. Use SET VARIABLE."));
  if (set.value) settings.set(set.key, *set.value);
  SettingValues shown = settings.values();
  if (set.key == "-v") {
    ResultRows all;
    for (const KnownSetting& known : known_settings())
      all.push_back({std::string(known.key), setting_value(shown, known.key), "", ""});
    std::ranges::sort(all);
    return text_rows({"key", "value", "meaning", "Since version"}, all);
  }
  if (!set.key.empty())
    shown = {{set.key, set.value.value_or(setting_value(shown, set.key).value_or("<undefined>"))}};
  ResultRows rows;
  for (const auto& [key, value] : set.value ? shown : redacted(shown)) rows.push_back({key, value});
  return text_rows({"key", "value"}, rows);
}

void run(Statement& statement, const ResetSetting& reset) { statement.session().settings.unset(reset.key); }

LocalData run(Statement& statement, const Explain& explain) {
  if (is_command(*explain.query))
    return text_rows({"plan"}, {{str_cat("== Physical Plan ==\nExecute ", explain.query->kind(), "\n")}});
  return text_rows({"plan"}, {{statement.explain(explain.query, explain.mode)}});
}

template <class Command, class... Commands>
constexpr bool kIsAmong = (std::is_same_v<Command, Commands> || ...);
template <class Command>
constexpr bool kLeavesFiles =
    kIsAmong<Command, SetSetting, ResetSetting, Explain, UseDatabase, CreateView, ShowObjects, Describe,
             DescribeTable, ShowTable, CacheTable, UncacheTable>;

template <class Command>
bool run_if(Statement& statement, const Plan& parsed, LocalData& result) {
  const auto* command = parsed.as<Command>();
  if (!command) return false;
  const auto changing = kLeavesFiles<Command> ? nullptr : statement.changing_files();
  if constexpr (std::is_void_v<decltype(run(statement, *command))>) {
    run(statement, *command);
  } else {
    result = run(statement, *command);
  }
  return true;
}

template <class... Commands>
struct CommandList {
  static bool has(const Plan& parsed) { return (parsed.is<Commands>() || ...); }
  static std::optional<LocalData> run_any(Statement& statement, const Plan& parsed) {
    LocalData result;
    if ((run_if<Commands>(statement, parsed, result) || ...)) return result;
    return std::nullopt;
  }
};

using AllCommands =
    CommandList<SetSetting, ResetSetting, Explain, CreateDatabase, AlterDatabase, DropDatabase, UseDatabase,
                SetCatalog, CreateTable, CreateView, DropTable, TruncateTable, Insert, RefusedTableOperation,
                RenameTable, AlterTable, AlterView, AddColumns, AlterColumn, AddPartitions, DropPartitions,
                RenamePartition, RepairTable, RefreshTable, ShowObjects, Describe, DescribeTable, ShowTable,
                DescribeDatabase, AnalyzeTable, CreateFunction, DropFunction, RefreshFunction, ShowFunctions,
                DescribeFunction, SetPath, DeclareVariables, DropVariable, SetVariables, ExecuteImmediate,
                CursorCommand, CacheTable, UncacheTable, Script>;
}  // namespace

bool is_command(const Plan& parsed) { return AllCommands::has(parsed); }

std::optional<LocalData> run_if_command(Statement& statement, const PlanPtr& parsed) try {
  return AllCommands::run_any(statement, *parsed);
} catch (SparkError& error) {
  error.at(parsed->origin);
  throw;
} catch (const std::system_error& error) {
  throw SparkError(ErrorKind::kSpark, "TASK_WRITE_FAILED",
                   str_cat("The table's files cannot be reached: ", error.what(), '.'));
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
