#include "analyzer/stored_relations.h"

#include <algorithm>

#include "analyzer/insertion.h"
#include "analyzer/store_assignment.h"
#include "analyzer/view_clock.h"
#include "catalog/table_files.h"
#include "catalog/text_context.h"
#include "plan/calls.h"
#include "plan/rewrite.h"
#include "sources/schema_merge.h"
#include "sql/char_types.h"
#include "sql/parser.h"
#include "types/field_metadata.h"

namespace skiff {
namespace {
constexpr size_t kMaxViewDepth = 100;

NamedExpr column_of(const Field& field, ExprPtr value) {
  NamedExpr column = name_expr(field.name, std::move(value));
  column.column.metadata = field.metadata;
  return column;
}

/// A column that was added with a default has, in the older files, the value that the default had then.
std::map<std::string, Value> first_defaults(const TableDefinition& table, const Analysis& analysis) {
  std::map<std::string, Value> values;
  for (Field column : table.schema) {
    if (!std::ranges::contains(table.backfilled_columns, column.name)) continue;
    set_metadata_text(column.metadata, kDefaultKey, metadata_text(column.metadata, kFirstDefaultKey));
    values[column.name] = default_value(column, analysis.catalog, SqlSettings{})->as<Literal>()->value;
  }
  return values;
}

PlanPtr table_rows(const TableDefinition& table, const Analysis& analysis) {
  const PlanPtr scan =
      make_scan(open_table(analysis.catalog, table, analysis.settings, first_defaults(table, analysis)));
  NamedExprs columns = pass_columns(scan->output);
  bool padded = false;
  for (size_t i = 0; i < columns.size() && analysis.settings.flag("spark.sql.readSideCharPadding", true);
       ++i) {
    const ExprPtr value = pad_chars(columns[i].expr, table.schema[i].type);
    if (value == columns[i].expr) continue;
    columns[i] = column_of(queried_field(table.schema[i]), value);
    padded = true;
  }
  return padded ? make_plan(Project{scan, std::move(columns)}) : scan;
}

/// A DataFrame's view is resolved once, but sees what has since been written to the tables in it.
PlanPtr with_current_files(const PlanPtr& view) {
  return transform_up(view, [](const PlanPtr& node) {
    if (const auto* scan = node->as<Scan>())
      return make_plan(Scan{current_files(scan->table), scan->columns, scan->ordinals}, node->origin);
    return map_exprs(node, [](const ExprPtr& root) {
      return transform_up(root, [](const ExprPtr& expr) { return map_plans(expr, &with_current_files); });
    });
  });
}

/// The column of the query that the view's column at `index` was made from.
const Attribute& source_column(const TableDefinition& view, size_t index, const Attributes& found,
                               const SqlSettings& settings) {
  const std::string& name = view.query_columns[index];
  const auto is_namesake = [&](const std::string& other) { return same_name(name, other, settings); };
  auto earlier = std::ranges::count_if(std::span(view.query_columns).first(index), is_namesake);
  if (std::ranges::count_if(found, is_namesake, &Attribute::name) ==
      std::ranges::count_if(view.query_columns, is_namesake)) {
    for (const Attribute& column : found) {
      if (is_namesake(column.name) && earlier-- == 0) return column;
    }
  }
  throw_analysis("INCOMPATIBLE_VIEW_SCHEMA_CHANGE",
                 str_cat("The query of the view ", quote_name(full_name(view)),
                         " no longer gives the column `", name, "` as it did. Replace the view."));
}

PlanPtr in_view_schema(const PlanPtr& query, const TableDefinition& view, const SqlSettings& settings) {
  SchemaMode mode = view.schema_mode;
  if (mode == SchemaMode::kUnbound && settings.flag("spark.sql.legacy.viewSchemaCompensation", true))
    mode = SchemaMode::kCompensation;
  if (mode == SchemaMode::kEvolution) {
    check_unique_names(schema_of(*query), settings.case_sensitive);
    return query;
  }
  NamedExprs columns;
  for (size_t i = 0; i < view.schema.size(); ++i) {
    const Field field = queried_field(view.schema[i]);
    ExprPtr value = make_column(source_column(view, i, query->output, settings));
    if (mode != SchemaMode::kTypeEvolution && !value->type.same_shape(field.type)) {
      if (mode != SchemaMode::kCompensation && !can_up_cast(value->type, field.type)) {
        throw_analysis("CANNOT_UP_CAST_DATATYPE",
                       str_cat("The column `", field.name, "` of the view is ", field.type.sql(),
                               ", but its query now gives ", value->type.sql(), '.'));
      }
      value = make_cast(value, field.type, CastMode::kAnsi, settings);
    } else if (mode != SchemaMode::kTypeEvolution && value->type.as_nullable() != field.type.as_nullable()) {
      value = make_cast(value, field.type.as_nullable(), CastMode::kAnsi, settings);
    }
    columns.push_back(column_of(field, value));
  }
  return make_plan(Project{query, std::move(columns)});
}

PlanPtr view_rows(const TableDefinition& view, Analysis& analysis) {
  const std::string name = str_join(full_name(view), ".", ascii_lower);
  if (std::ranges::contains(analysis.views, name) || name == analysis.names.defining)
    throw_analysis("RECURSIVE_VIEW",
                   str_cat("The view ", quote_name(full_name(view)), " would hold itself."));
  if (view.text.empty())
    return reuse(with_current_files(with_current_clock(view.plan, analysis.settings))).plan;
  if (analysis.views.size() >= kMaxViewDepth)
    throw_analysis("VIEW_EXCEED_MAX_NESTED_DEPTH",
                   str_cat("Views are nested more than ", kMaxViewDepth, " deep."));
  const SqlSettings settings = settings_within(view.context, view.collation, analysis.settings);
  Analysis inner{.catalog = analysis.catalog, .settings = settings, .views = analysis.views};
  inner.views.push_back(name);
  inner.names.defining = analysis.names.defining;
  if (!view.is_temporary()) inner.names.temporaries = Temporaries::kHidden;
  const PlanPtr query = view.is_temporary() ? view.plan : parse_statement(view.text, settings);
  return in_view_schema(resolve(query, inner).trimmed(), view, settings);
}
}  // namespace

std::optional<Relation> resolve_in_catalog(const NameParts& parts, Analysis& analysis,
                                           const std::map<std::string, std::string>& read_options) {
  const auto table = analysis.catalog.find_on_path(parts, analysis.settings, analysis.names.temporaries);
  if (!table) return std::nullopt;
  if (analysis.names.reads_data) *analysis.names.reads_data = true;
  const PlanPtr rows = table->is_view() ? view_rows(*table, analysis)
                                        : table_rows(with_read_options(*table, read_options), analysis);
  Scope scope{new_columns(rows->output)};
  const auto qualifier =
      std::make_shared<const NameParts>(table->database.empty() ? parts : full_name(*table));
  for (Column& column : scope.columns) column.qualifier = qualifier;
  return make_relation(rows, std::move(scope));
}
}  // namespace skiff
