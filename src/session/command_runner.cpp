#include "session/command_runner.h"

#include <algorithm>
#include <set>

#include "catalog/sql_view.h"
#include "errors/spark_error.h"
#include "plan/plans.h"
#include "plan/unresolved_expressions.h"
#include "plan/unresolved_plans.h"
#include "session/local_rows.h"
#include "sources/memory_table.h"
#include "types/json_string.h"

namespace skiff {
namespace {
using Rows = std::vector<std::vector<Value>>;

Field text_column(std::string name) { return {std::move(name), TypeId::kString, false}; }

/// Checks the query, and fixes its columns: a `*` does not grow with the view that it reads.
PlanPtr sql_view(const Statement& statement, const CreateView& view) {
  const SqlSettings& settings = statement.settings();
  const auto as_view = [&](PlanPtr query) {
    return make_plan(SqlView{(view.global ? "global_temp." : "") + ascii_lower(view.name), std::move(query),
                             settings.ansi, settings.case_sensitive, settings.time_zone});
  };
  const Attributes found = statement.analyze(as_view(view.query))->output;
  if (!view.columns.empty() && view.columns.size() != found.size()) {
    throw SparkError(ErrorKind::kAnalysis,
                     view.columns.size() > found.size()
                         ? "CREATE_VIEW_COLUMN_ARITY_MISMATCH.NOT_ENOUGH_DATA_COLUMNS"
                         : "CREATE_VIEW_COLUMN_ARITY_MISMATCH.TOO_MANY_DATA_COLUMNS",
                     str_cat("The view ", view.name, " names ", view.columns.size(),
                             " columns, but its query has ", found.size(), "."));
  }
  Exprs columns;
  std::set<std::string> names;
  for (const Attribute& column : found) {
    columns.push_back(make_expr(UnresolvedAlias{make_expr(UnresolvedName{{column.name}}), {column.name}}));
    names.insert(ascii_lower(column.name));
  }
  // Columns that share a name can only be taken by position.
  const PlanPtr query =
      names.size() < found.size() ? view.query : make_plan(UnresolvedSelect{view.query, columns});
  return as_view(make_plan(UnresolvedRename{query, "", view.columns}));
}

void create_view(Statement& statement, const CreateView& view) {
  FileRead read{.format = view.format, .options = source_options(view.options)};
  if (view.schema.is(TypeId::kStruct)) read.schema = view.schema.fields();
  const PlanPtr plan = view.query ? sql_view(statement, view) : scan_files(statement, std::move(read));
  Catalog& catalog = statement.session().catalog;
  (view.global ? catalog.global_views() : catalog.temp_views()).create(view.name, plan, view.replace);
}

void drop_view(Catalog& catalog, const DropView& drop) {
  const bool global = drop.parts.size() == 2 && ascii_lower(drop.parts[0]) == "global_temp";
  const bool dropped = global ? catalog.global_views().drop(drop.parts[1])
                              : drop.parts.size() == 1 && catalog.temp_views().drop(drop.parts[0]);
  if (dropped || drop.if_exists) return;
  throw SparkError(ErrorKind::kAnalysis, "TABLE_OR_VIEW_NOT_FOUND",
                   str_cat("There is no view ", str_join(drop.parts, ".", quote_if_needed), "."));
}

LocalData show_views(Catalog& catalog, const ShowViews& show) {
  Rows rows;
  for (const std::string& name : catalog.temp_views().names()) {
    rows.push_back({Value::of_string(""), Value::of_string(name), Value::of_boolean(true)});
  }
  return local_rows({text_column("namespace"),
                     text_column(show.as_tables ? "tableName" : "viewName"),
                     {"isTemporary", TypeId::kBoolean, false}},
                    rows);
}

LocalData set_setting(Settings& settings, const SetSetting& set) {
  if (set.value) settings.set(set.key, *set.value);
  SettingValues shown = settings.values();
  if (!set.key.empty())
    shown = {{set.key, set.value.value_or(setting_value(shown, set.key).value_or("<undefined>"))}};
  Rows rows;
  for (const auto& [key, value] : shown) rows.push_back({Value::of_string(key), Value::of_string(value)});
  return local_rows({text_column("key"), text_column("value")}, rows);
}

LocalData describe(const Plan& plan) {
  Rows rows;
  for (const Attribute& column : plan.output) {
    const auto comment = json_string_member(column.metadata, "comment");
    rows.push_back({Value::of_string(column.name), Value::of_string(column.type.name()),
                    comment ? Value::of_string(*comment) : Value(TypeId::kString)});
  }
  return local_rows({text_column("col_name"), text_column("data_type"), {"comment", TypeId::kString}}, rows);
}
}  // namespace

std::optional<LocalData> run_if_command(Statement& statement, const PlanPtr& parsed) {
  Session& session = statement.session();
  if (const auto* show = parsed->as<ShowViews>()) return show_views(session.catalog, *show);
  if (const auto* set = parsed->as<SetSetting>()) return set_setting(session.settings, *set);
  if (const auto* subject = parsed->as<Describe>()) return describe(*statement.analyze(subject->query));
  if (const auto* explain = parsed->as<Explain>()) {
    return local_value("plan",
                       Value::of_string(statement.explain(statement.analyze(explain->query), explain->mode)));
  }
  if (const auto* view = parsed->as<CreateView>()) {
    create_view(statement, *view);
  } else if (const auto* drop = parsed->as<DropView>()) {
    drop_view(session.catalog, *drop);
  } else if (const auto* reset = parsed->as<ResetSetting>()) {
    session.settings.unset(reset->key);
  } else {
    return std::nullopt;
  }
  return LocalData{};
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
