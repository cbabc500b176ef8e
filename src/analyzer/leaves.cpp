#include <algorithm>

#include "analyzer/generators.h"
#include "analyzer/operators.h"
#include "analyzer/pending.h"
#include "analyzer/stored_relations.h"
#include "catalog/catalog.h"
#include "eval/fold.h"
#include "functions/scalar.h"
#include "plan/rewrite.h"
#include "sources/file_source.h"
#include "sources/memory_table.h"
#include "sources/range_table.h"
#include "vector/builder.h"

namespace skiff {
namespace {
Relation qualified(const Relation& relation, const NameParts& name) {
  Scope scope{relation.columns()};
  const auto qualifier = std::make_shared<const NameParts>(name);
  for (Column& column : scope.columns) column.qualifier = qualifier;
  return make_relation(relation.plan, std::move(scope));
}

Value evaluate_cell(const ExprPtr& cell) try {
  return evaluate_constant(cell);
} catch (const SparkError& error) {
  throw_analysis("INVALID_INLINE_TABLE.FAILED_SQL_EXPRESSION_EVALUATION",
                 str_cat("A value of VALUES fails with ", error.condition(), ". ", error.message()));
}

Field values_column(const std::vector<Exprs>& rows, size_t index, const SqlSettings& settings) {
  Field field{str_cat("col", index + 1), {}, false};
  std::vector<Type> types;
  for (const Exprs& row : rows) {
    types.push_back(row[index]->type);
    field.nullable = field.nullable || row[index]->nullable;
  }
  const auto type = common_type_without_strings(types, settings.ansi);
  if (!type) {
    throw_analysis("INVALID_INLINE_TABLE.INCOMPATIBLE_TYPES_IN_INLINE_TABLE",
                   str_cat("The values of column ", index + 1, " have no type in common."));
  }
  field.type = *type;
  return field;
}
}  // namespace

Relation reuse(const PlanPtr& plan) {
  ColumnMap renamed;
  return make_relation(renumber(plan, renamed));
}

Relation single_row() { return make_relation(make_plan(Scan{make_range_table(0, 1, 1, 1), {}, {}})); }

Relation resolve(const UnresolvedRelation& node, Analysis& analysis) {
  const NameParts& parts = node.parts;
  if (const auto table = parts.size() == 1 ? find_common_table(parts[0], analysis) : std::nullopt)
    return qualified(*table, parts);
  if (auto stored = resolve_in_catalog(parts, analysis)) return std::move(*stored);
  constexpr std::string_view kFormats[] = {"parquet", "csv", "json",       "text", "orc",
                                           "avro",    "xml", "binaryfile", "delta"};
  if (parts.size() == 2 && std::ranges::contains(kFormats, ascii_lower(parts[0])))
    return make_relation(make_scan(open_files({ascii_lower(parts[0]), {parts[1]}}, analysis.settings)));
  throw table_not_found(parts);
}

Relation resolve(const UnresolvedValues& node, Analysis& analysis) {
  ExpressionResolver resolver(analysis, std::make_shared<const Scope>());
  std::vector<Exprs> rows;
  for (const Exprs& row : node.rows) {
    rows.push_back(resolver.resolve_all(row));
    if (rows.back().size() != rows[0].size())
      throw_analysis("INVALID_INLINE_TABLE.NUM_COLUMNS_MISMATCH",
                     str_cat("Row ", rows.size(), " of VALUES does not have ", rows[0].size(), " columns."));
  }
  Schema schema;
  Batch batch{{}, static_cast<RowIndex>(rows.size())};
  for (size_t i = 0; i < rows[0].size(); ++i) {
    schema.push_back(values_column(rows, i, analysis.settings));
    VectorBuilder column(schema[i].type, batch.rows);
    for (const Exprs& row : rows) {
      if (any_expr(row[i], [](const Expr& expr) { return expr.is<Subquery>(); }))
        throw_analysis("UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.SCALAR_SUBQUERY_IN_VALUES",
                       "VALUES cannot hold a subquery.");
      if (has_pending(row[i]) || !is_foldable(row[i]))
        throw_analysis("INVALID_INLINE_TABLE.CANNOT_EVALUATE_EXPRESSION_IN_INLINE_TABLE",
                       "VALUES can only hold constants.");
      const ExprPtr value = coerce(row[i], schema[i].type, analysis.settings);
      column.append(value->is<Literal>() ? value->as<Literal>()->value : evaluate_cell(value));
    }
    batch.columns.push_back(column.finish());
  }
  const auto partitions =
      static_cast<int32_t>(std::min<int64_t>(batch.rows, analysis.settings.default_parallelism));
  return make_relation(make_scan(make_memory_table(std::move(schema), {std::move(batch)}, partitions)));
}
}  // namespace skiff
