#pragma once
#include "formats/options.h"

namespace skiff {
/// The JSON of the option `avroSchema`, or else of the file that `avroSchemaUrl` names.
std::optional<std::string> given_avro_schema(const Options& options);
}  // namespace skiff
