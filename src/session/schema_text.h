#pragma once
#include <string>

#include "types/type.h"

namespace skiff {
/// What `printSchema` prints, down to `levels` levels of nesting.
std::string schema_tree(const Schema& schema, int levels);
/// "a INT NOT NULL,b STRING"
std::string schema_ddl(const Schema& schema);
}  // namespace skiff
