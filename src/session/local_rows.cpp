#include "session/local_rows.h"

#include "vector/builder.h"

namespace skiff {
LocalData local_rows(Schema schema, const std::vector<std::vector<Value>>& rows) {
  LocalData data{std::move(schema)};
  if (rows.empty()) return data;
  Batch batch{.rows = static_cast<RowIndex>(rows.size())};
  for (const Field& field : data.schema) {
    VectorBuilder column(field.type);
    for (const auto& row : rows) column.append(row[batch.columns.size()]);
    batch.columns.push_back(column.finish());
  }
  data.batches.push_back(std::move(batch));
  return data;
}

LocalData local_value(std::string column, const Value& value) {
  return local_rows({{std::move(column), value.type(), value.is_null()}}, {{value}});
}
}  // namespace skiff
