#pragma once
#include <string_view>

#include "plan/table.h"

// What a ScanColumn may tell a scan beyond its own members. A scan is free to take no notice.
namespace skiff {
/// A `may_match`, found by `target`, that also knows the only values that a wanted row can have.
struct SoughtValues {
  std::function<bool(const ColumnStatistics&)> may_match;
  std::vector<Value> values;  ///< None is null.

  bool operator()(const ColumnStatistics& statistics) const { return may_match(statistics); }
};

/// As the metadata of a struct's field within `type`, says that nothing reads it, so it may as well be null.
inline constexpr std::string_view kUnreadField = R"({"skiff.unread":true})";
}  // namespace skiff
