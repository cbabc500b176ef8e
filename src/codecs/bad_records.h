#pragma once
#include "codecs/record_options.h"
#include "types/type.h"

namespace skiff {
/// The place of the struct's field that takes the text of bad records. Throws if it is not a string.
std::optional<size_t> find_corrupt_column(const Type& type, const RecordOptions& options);
/// Throws unless the schema suits the option `singleVariantColumn`.
void check_single_variant_column(const Schema& schema, const std::string& name);
/// MALFORMED_RECORD_IN_PARSING, for the mode FAILFAST. `format` is like "JSON".
[[noreturn]] void throw_malformed_record(std::string_view format, std::string_view record,
                                         std::string_view sub_condition = "WITHOUT_SUGGESTION");
}  // namespace skiff
