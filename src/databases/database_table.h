#pragma once
#include "formats/options.h"
#include "plan/table.h"

namespace skiff::database {
/// The table or query that Spark's JDBC options name. Each of `predicates` makes a partition.
TablePtr open_database_table(const Options& options, const std::vector<std::string>& predicates,
                             const std::optional<Schema>& given);
}  // namespace skiff::database
