#pragma once
#include <cstdint>
#include <memory>
#include <string>

namespace skiff {
/// Where the user wrote something: a span of SQL text, or else a DataFrame call.
struct Origin {
  std::shared_ptr<const std::string> sql;  ///< The whole statement; null for a DataFrame call.
  int32_t begin = 0;                       ///< Byte offsets into `sql`, `end` exclusive.
  int32_t end = 0;
  std::string fragment;   ///< The DataFrame function's name.
  std::string call_site;  ///< Its file and line.
};
using OriginPtr = std::shared_ptr<const Origin>;
}  // namespace skiff
