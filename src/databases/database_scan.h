#pragma once
#include "databases/database.h"
#include "plan/table.h"

namespace skiff::database {
struct DatabaseQueries {
  struct Split {
    std::string query;
    int32_t partition;
  };
  std::vector<Split> splits;
  std::vector<DecodeCells> columns;
  std::string first_statement;  ///< For each connection.
  size_t connections;           ///< How many are worth having at once.
};

/// `leader` has run the first statement. It holds the snapshot that all splits read.
std::unique_ptr<TableScan> scan_database(const Database& database, std::unique_ptr<Connection> leader,
                                         DatabaseQueries queries);
}  // namespace skiff::database
