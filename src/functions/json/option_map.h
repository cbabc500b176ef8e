#pragma once
#include <map>

#include "codecs/json/options.h"
#include "types/sql_settings.h"

namespace skiff {
enum class JsonUse : uint8_t { kRead, kWrite, kInfer };

/// Reads options, whose keys are in lower case, over the session's settings. One that Spark does not know is
/// ignored, as it is there; one that only Spark implements is refused.
JsonOptions read_json_options(const std::map<std::string, std::string, std::less<>>& given, JsonUse use,
                              const SqlSettings& settings);
}  // namespace skiff
