#pragma once
#include "formats/options.h"
#include "plan/save_mode.h"
#include "plan/table.h"

namespace skiff::database {
/// Writes to the table that Spark's JDBC options name, in one transaction. Null if the mode says to write
/// nothing.
std::unique_ptr<Writer> open_database_writer(const Schema& schema, SaveMode mode, const Options& options);
}  // namespace skiff::database
