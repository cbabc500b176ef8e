#pragma once
#include "codecs/csv/options.h"
#include "functions/json/given_options.h"

namespace skiff {
class FunctionRegistry;

void register_csv_functions(FunctionRegistry& registry);

/// An option that Spark does not know is ignored, as it is there; one that only Spark implements is refused.
CsvOptions read_csv_options(const OptionMap& given, RecordUse use, const SqlSettings& settings);
}  // namespace skiff
