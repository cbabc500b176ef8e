#include <algorithm>

#include "casts/coercion.h"
#include "plan/unresolved_builders.h"
#include "plan/unresolved_plans.h"
#include "session/frame_rewrites.h"
#include "session/local_rows.h"
#include "sources/memory_table.h"
#include "vector/builder.h"

// The part of FrameRewrites that turns rows into columns.
namespace skiff {
PlanPtr FrameRewrites::transpose(const Exprs& indexes) const {
  const auto fail = [](std::string_view condition, std::string_view message) {
    throw SparkError(ErrorKind::kAnalysis, str_cat("TRANSPOSE_", condition), message);
  };
  const ExprPtr index = indexes.empty() && !columns_.empty() ? column_named(columns_[0].name)
                        : indexes.size() == 1                ? indexes[0]
                                                             : nullptr;
  if (!index || !index->is<UnresolvedName>() || columns_of({index})[0].type.is_nested())
    fail("INVALID_INDEX_COLUMN", "The index of `transpose` must be one column of a simple type.");
  const std::string index_name = columns_of({index})[0].name;
  std::vector<std::vector<Value>> rows;
  std::vector<Type> types;
  for (const Attribute& column : columns_) {
    if (means(index_name, column)) continue;
    rows.push_back({Value::of_string(column.name)});
    types.push_back(column.type);
  }
  const auto type =
      types.empty() ? TypeId::kString : common_type_without_strings(types, statement_.settings().ansi);
  if (!type) fail("NO_LEAST_COMMON_TYPE", "The columns of `transpose` have no type in common.");

  Exprs cells{cast_to(TypeId::kString, index)};
  for (const auto& row : rows) cells.push_back(cast_to(*type, column_named(row[0].bytes())));
  const int32_t limit = std::stoi(statement_.setting("spark.sql.transposeMaxValues"));
  PlanPtr query = make_plan(UnresolvedFilter{input_, call_of("isnotnull", {index})});
  query = make_plan(UnresolvedSelect{make_plan(UnresolvedSort{query, {{index}}}), cells});
  query = make_plan(UnresolvedLimit{query, make_literal(Value::of_int(limit + 1))});
  Schema schema{{"key", TypeId::kString, false}};
  for (const Batch& batch : statement_.collect(statement_.analyze(query))) {
    for (RowIndex row = 0; row < batch.rows; ++row) {
      schema.push_back({value_at(*batch.columns[0], row).bytes(), *type});
      for (size_t i = 0; i < rows.size(); ++i) rows[i].push_back(value_at(*batch.columns[i + 1], row));
    }
  }
  if (std::ssize(schema) > limit + 1)
    fail("EXCEED_ROW_LIMIT",
         str_cat("`transpose` takes at most ", limit, " rows; see spark.sql.transposeMaxValues."));
  LocalData data = local_rows(std::move(schema), rows);
  return make_scan(make_memory_table(std::move(data.schema), std::move(data.batches)));
}
}  // namespace skiff
