#pragma once
#include <map>

#include "plan/table.h"

namespace skiff {
/// The same table. If it is of Parquet files, its scans ask for the columns at these ordinals as these types,
/// which have a `kUnreadField`.
TablePtr with_unread_fields(const TablePtr& table, std::map<size_t, Type> types);
}  // namespace skiff
