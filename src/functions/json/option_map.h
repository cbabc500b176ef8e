#pragma once

#include "codecs/json/options.h"
#include "functions/json/given_options.h"

namespace skiff {

/// Reads options, whose keys are in lower case, over the session's settings. One that Spark does not know is
/// ignored, as it is there; one that only Spark implements is refused.
JsonOptions read_json_options(const OptionMap& given, RecordUse use, const SqlSettings& settings);
}  // namespace skiff
