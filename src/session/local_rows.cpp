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

LocalData text_rows(const std::vector<std::string>& columns, const ResultRows& rows, size_t nullable) {
  Schema schema;
  for (const std::string& name : columns)
    schema.push_back({name, TypeId::kString, schema.size() + nullable >= columns.size()});
  std::vector<std::vector<Value>> values;
  for (const ResultRow& row : rows) {
    values.emplace_back();
    for (const auto& text : row) values.back().push_back(text_value(text));
  }
  return local_rows(std::move(schema), values);
}
}  // namespace skiff
