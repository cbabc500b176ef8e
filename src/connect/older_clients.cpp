#include "connect/older_clients.h"

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace skiff {
proto::Relation input_of(const proto::SqlCommand& command) {
  if (command.has_input()) return command.input();
  proto::Relation input;
  proto::SQL& sql = *input.mutable_sql();
  sql.set_query(command.sql());
  *sql.mutable_pos_arguments() = command.pos_arguments();
  *sql.mutable_named_arguments() = command.named_arguments();
  for (const auto& value : command.pos_args()) *sql.add_pos_arguments()->mutable_literal() = value;
  for (const auto& [name, value] : command.args())
    *(*sql.mutable_named_arguments())[name].mutable_literal() = value;
  return input;
}

std::vector<std::pair<std::string, std::string>> renames_of(const proto::WithColumnsRenamed& relation) {
  std::vector<std::pair<std::string, std::string>> renames;
  for (const auto& [from, to] : relation.rename_columns_map()) renames.emplace_back(from, to);
  for (const auto& rename : relation.renames())
    renames.emplace_back(rename.col_name(), rename.new_col_name());
  return renames;
}
}  // namespace skiff
