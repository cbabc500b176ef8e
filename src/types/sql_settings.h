#pragma once
#include <cstdint>
#include <map>
#include <string>

#include "types/type.h"

namespace skiff {
/// The session settings that decide what a query means, fixed when it is planned.
struct SqlSettings {
  bool ansi = true;
  bool case_sensitive = false;
  TypeId timestamp_type = TypeId::kTimestamp;
  std::string time_zone = "UTC";
  int64_t now_micros = 0;  ///< The query's clock.
  int32_t shuffle_partitions = 200;
  int32_t default_parallelism = 1;
  std::string user{};
  std::string current_catalog = "spark_catalog";
  std::string current_database = "default";
  /// Of string literals and of STRING without COLLATE: a view's or function's DEFAULT COLLATION.
  CollationId default_collation = kBinaryCollation;
  /// Every setting that the user has set, by Spark's key, for the rarer ones.
  std::map<std::string, std::string, std::less<>> overrides;

  /// One of the rarer settings, in lower case.
  std::string text(std::string_view key, std::string_view by_default = "") const;
  bool flag(std::string_view key, bool by_default = false) const;
};
}  // namespace skiff
