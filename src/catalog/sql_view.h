#pragma once
#include "plan/node.h"

namespace skiff {
/// A view that was made in SQL. As in Spark, it is resolved at each use, so it follows the views and files
/// that it names, but under the settings of the time when it was made.
struct SqlView {
  std::string name;  ///< In lower case, with `global_temp.` if it is global.
  PlanPtr query;
  bool ansi;
  bool case_sensitive;
  std::string time_zone;
  SKIFF_FIELDS(name, query, ansi, case_sensitive, time_zone)
};
}  // namespace skiff
