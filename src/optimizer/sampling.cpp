#include "optimizer/sampling.h"

#include <algorithm>

#include "errors/spark_error.h"
#include "eval/evaluator.h"
#include "plan/sql_table.h"

namespace skiff {
std::optional<double> sample_selectivity(const Scan& scan, const ExprPtr& condition) {
  constexpr RowIndex kWindowRows = 8192;
  if (dynamic_cast<const SqlTable*>(scan.table.get()) != nullptr) return std::nullopt;
  const Attributes read = free_columns(condition);
  std::vector<ScanColumn> columns;
  for (const Attribute& column : read) {
    const auto position = std::ranges::find(scan.columns, column.id, &Attribute::id) - scan.columns.begin();
    columns.push_back({scan.ordinals[static_cast<size_t>(position)], column.type});
  }
  const bool whole = scan.table->row_count() <= kWholeSampleRows;
  const double enough = whole ? kWholeSampleRows : kWindowRows;
  double rows = 0;
  double kept = 0;
  try {
    const auto pass = scan.table->scan(std::move(columns));
    Evaluator evaluator({condition}, read);
    for (size_t split = whole ? 0 : pass->split_count() / 2; split < pass->split_count() && rows < enough;
         ++split) {
      const auto reader = pass->open(split);
      for (Batch batch; rows < enough && (batch.rows = reader->next_window(kWindowRows)) > 0;
           batch.columns.clear()) {
        for (size_t column = 0; column < read.size(); ++column)
          batch.columns.push_back(reader->read(column, {batch.rows}));
        kept += evaluator.select(batch).size;
        rows += batch.rows;
      }
    }
  } catch (const SparkError&) {
    // If the query needs that row, running it raises the error again.
    return std::nullopt;
  }
  return rows == 0 ? std::nullopt : std::optional(std::max(kept, 0.5) / rows);
}
}  // namespace skiff
